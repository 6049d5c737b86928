"""Design as a set cover, where the conditions fall into few enough kinds to list."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import compress, groupby, islice, product
from operator import xor
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.compiling.program import Builder, Program, Solution, Sum
from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition
from logicfit.workflows.design.needs import Need
from logicfit.workflows.design.space import Space

MAX_KINDS = 20_000


class Kind(NamedTuple):
    """Conditions that meet the same needs. The cheapest of `region` are equally good.

    Attributes:
        cost: Minus the differences, the stimuli and the inhibitors of each of those.
        meets: The needs, as bits.
    """

    cost: tuple[int, int, int]
    meets: int
    region: BDDFunction


def kinds_of(space: Space, needs: Sequence[Need], check: Callable[[], None]) -> list[Kind] | None:
    """The kinds of condition that an optimal design can have. None where they are too many."""
    # A readout meets the needs that have exactly one of their two behaviors on: an XOR of these.
    touched = [0] * space.behaviors
    for number, need in enumerate(needs):
        for behavior in need.pair:
            touched[behavior] |= 1 << number
    cells = {(0, 0): space.allowed}
    for column in space.readouts:
        # To the needs met and the differences so far, add this readout's needs and behaviors on.
        parts = {(*key, 0, 0): region for key, region in cells.items()}
        for function, behaviors in column.items():
            check()
            flips, complement = reduce(xor, map(touched.__getitem__, behaviors)), ~function
            split: dict[tuple[int, int, int, int], BDDFunction] = {}
            for key, region in parts.items():
                if (inside := region & function) != space.false:
                    moved = *key[:2], key[2] ^ flips, key[3] + len(behaviors)
                    split[moved] = split[moved] | inside if moved in split else inside
                if inside != region:
                    outside = region & complement
                    split[key] = split[key] | outside if key in split else outside
            if len(parts := split) > MAX_KINDS:
                return None
        cells = {}
        for (meets, differences, more, on), region in parts.items():
            cell = meets | more, differences + on * (space.behaviors - on)
            cells[cell] = cells[cell] | region if cell in cells else region
    best = {meets: differences for meets, differences in sorted(cells) if meets}
    kinds = [
        Kind((-differences, *space.price(region := cells[meets, differences])), meets, region)
        for meets, differences in best.items()
    ]
    return _undominated(kinds, check)


def _undominated(kinds: list[Kind], check: Callable[[], None]) -> list[Kind]:
    """Drop each kind for which a strictly better one meets all the same needs. Ties stay.

    A design with the worse kind gains from a swap or, if it has both, from leaving the worse out.
    """
    kept: list[Kind] = []
    for _, tied in groupby(sorted(kinds, key=lambda kind: kind[:2]), lambda kind: kind.cost):
        check()
        better = [kind.meets for kind in kept]
        kept += [kind for kind in tied if kind.meets not in map(kind.meets.__and__, better)]
    return kept


class Cover:
    """Variable i + 1 chooses kind i. An optimal design never has two conditions of one kind."""

    def __init__(self, space: Space, needs: Sequence[Need], kinds: Sequence[Kind]) -> None:
        self._space, self._needs, self._kinds = space, needs, kinds

    def programs(self, nexp: int, relax: bool) -> Iterator[Program]:
        """The one program, whose optima are the optimal designs."""
        builder = Builder()
        chosen = {builder.variable(): kind for kind in self._kinds}
        flags = zip(*(unpack(kind.meets, len(self._needs)) for kind in self._kinds), strict=True)
        meeting = {tuple(compress(chosen, row)): pairs for row, pairs in Counter(flags).items()}
        experiments = Sum(tuple((1, variable) for variable in chosen))
        builder.at_most(experiments.terms, nexp)
        if relax:
            # Every optimum spends the whole budget, or the needs would not have been relaxed.
            builder.at_most(((-1, variable) for variable in chosen), -nexp)
            first, _ = Sum.of((n, -builder.any_of(some)) for some, n in meeting.items() if some)
        else:
            builder.clauses += meeting
            first = experiments
        # With the number of experiments settled, the most differences are the least shortfall.
        most = min(kind.cost[0] for kind in self._kinds)
        later = [
            Sum.of((kind.cost[rank] - base, variable) for variable, kind in chosen.items())[0]
            for rank, base in enumerate([most, 0, 0])
        ]
        yield builder.build([first, *later], chosen)

    def designs(self, solution: Solution, most: int | None) -> Iterator[Sequence[Condition]]:
        """The designs that a solution stands for: all of them, or at least `most`."""
        regions = [kind.region for at, kind in enumerate(self._kinds, 1) if at in solution]
        return product(*(islice(self._space.cheapest(region), most) for region in regions))

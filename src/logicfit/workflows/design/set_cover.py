"""Design as the set cover problem, where the points fall into few enough kinds to list.

The kinds come from partition refinement: the allowed points start as one block, and each function
that a behavior gives a readout splits every block into the points where it is on and the others.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import compress, groupby, product, zip_longest
from operator import xor
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.compiling.program import Builder, Program, Solution, Sum
from logicfit.values.bits import unpack
from logicfit.workflows.design.needs import Need
from logicfit.workflows.design.points import Point
from logicfit.workflows.design.space import Space

MAX_KINDS = 20_000


class Kind(NamedTuple):
    """Points that meet the same needs. The cheapest of `region` are equally good.

    Attributes:
        cost: Minus the differences of each of those, and then its price.
        meets: The needs, as bits.
    """

    cost: tuple[int, ...]
    meets: int
    region: BDDFunction


class _Block(NamedTuple):
    """What the points of one block of the partition have in common.

    Attributes:
        meets: The needs, as bits, that the earlier readouts meet.
        differences: The pairs of behaviors that differ on the earlier readouts, summed.
        meets_here: The needs that have exactly one behavior on, so far, for the present readout.
        on_here: The number of behaviors that are on, so far, for the present readout.
    """

    meets: int
    differences: int
    meets_here: int = 0
    on_here: int = 0


_Partition = dict[_Block, BDDFunction]


def kinds_of(space: Space, needs: Sequence[Need], check: Callable[[], None]) -> list[Kind] | None:
    """The kinds of point that an optimal design can have. None where they are too many."""
    needs_with = [0] * space.behaviors
    for number, need in enumerate(needs):
        for behavior in need.pair:
            needs_with[behavior] |= 1 << number
    blocks = {_Block(0, 0): space.allowed}
    for column in space.readouts:
        for function, behaviors in column.items():
            check()
            # A need with both of its behaviors on is not met, so XOR cancels it.
            flipped = reduce(xor, map(needs_with.__getitem__, behaviors))
            blocks = _refined(blocks, function, flipped, len(behaviors), space.false)
            if len(blocks) > MAX_KINDS:
                return None
        refined, blocks = blocks, {}
        for (meets, differences, meets_here, on), region in refined.items():
            block = _Block(meets | meets_here, differences + on * (space.behaviors - on))
            blocks[block] = blocks[block] | region if block in blocks else region
    most_differences = {block.meets: block for block in sorted(blocks) if block.meets}
    kinds = [
        Kind((-block.differences, *space.price(blocks[block])), block.meets, blocks[block])
        for block in most_differences.values()
    ]
    return _undominated(kinds, check)


def _refined(
    blocks: _Partition, function: BDDFunction, flipped: int, behaviors: int, empty: BDDFunction
) -> _Partition:
    """Split each block by a function that this many behaviors give the present readout."""
    refined: _Partition = {}
    complement = ~function
    for block, region in blocks.items():
        if (inside := region & function) != empty:
            meets, differences, meets_here, on_here = block
            moved = _Block(meets, differences, meets_here ^ flipped, on_here + behaviors)
            refined[moved] = refined[moved] | inside if moved in refined else inside
        if inside != region:
            outside = region & complement
            refined[block] = refined[block] | outside if block in refined else outside
    return refined


def _undominated(kinds: list[Kind], check: Callable[[], None]) -> list[Kind]:
    """Drop each kind for which a strictly better one meets all the same needs.

    A design with the worse kind gains from a swap or, if it has both, from leaving the worse out.
    """
    kept: list[Kind] = []
    ranked = sorted(kinds, key=lambda kind: (kind.cost, kind.meets))
    for _, as_good in groupby(ranked, lambda kind: kind.cost):
        check()
        better = [kind.meets for kind in kept]
        kept += [kind for kind in as_good if kind.meets not in map(kind.meets.__and__, better)]
    return kept


class SetCover:
    """Variable i + 1 chooses kind i. An optimal design never has two points of one kind."""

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
            for rank, base in enumerate([most, *[0] * len(self._space.priced)])
        ]
        yield builder.build([first, *later], chosen)

    def designs(self, solution: Solution) -> Iterator[Sequence[Point]]:
        """The designs that a solution stands for: one cheapest point of each chosen kind.

        The kinds take turns to add a point, so that many designs need few points to be simulated.
        """
        regions = [kind.region for at, kind in enumerate(self._kinds, 1) if at in solution]
        streams = [self._space.cheapest(region) for region in regions]
        taken = [[next(stream)] for stream in streams]
        yield from product(*taken)
        for points in zip_longest(*streams):
            for at, point in enumerate(points):
                if point is not None:
                    yield from product(*taken[:at], [point], *taken[at + 1 :])
                    taken[at].append(point)

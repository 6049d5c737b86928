"""*Regions*: sets of points held as BDDs, so that none of them has to be listed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import add, or_
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.family.functions import Functions, gates_in_order, neighbourly
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.workflows.design.designs import Classes, alike
from logicfit.workflows.design.points import Point, Price, priced_variables

Pair = tuple[int, int]


class _Branch(NamedTuple):
    """One side of a BDD's top variable, with the least price of a point on that side."""

    price: Price
    set_to_one: tuple[int, ...]
    rest: BDDFunction


class Space:
    """The allowed points, and what the behaviors do at them.

    Attributes:
        width: The number of variables in a point.
        priced: The positions of the variables that each part of a price counts.
        limits: The most stimuli and the most inhibitors in a condition. None sets no limit.
        listed: The points of the user's list of conditions, or all where there is none.
        allowed: Those of them within the limits.
        readouts: For each readout that behaviors can differ on, its different functions, each with
            the behaviors that have it. Of functions that agree where allowed, one stands for all.
        regions: The regions that `differences` has met, each with its number.
        inseparable: The classes of behaviors that agree at all allowed points.
    """

    def __init__(
        self,
        models: Sequence[Model],
        setup: Setup,
        limits: tuple[int | None, int | None],
        listed: Iterable[Condition] | None,
        check: Callable[[], None],
    ) -> None:
        self.setup, self.behaviors, self.limits = setup, len(models), limits
        functions = Functions(setup, neighbourly(gates_in_order(models)))
        self.false, self.true = functions.false, functions.true
        self._cues, self._variables = functions.cues, [*functions.cues, *functions.later]
        self.width, self.priced = len(self._variables), priced_variables(setup)
        self._position = {one.node_var(): at for at, one in enumerate(self._variables)}
        self._price_of = [tuple(int(at in s) for s in self.priced) for at in range(self.width)]
        self._prices = {self.true: (0,) * len(self.priced)}
        self._cheapest_branches = cache(self._find_cheapest_branches)
        self.listed = functions.any_step
        if listed is not None:
            self.listed &= reduce(or_, map(self._only, listed))
        self.allowed = self.listed
        for positions, limit in zip(self.priced, limits, strict=False):
            self.allowed &= self._at_most([self._cues[at] for at in positions], limit)
        # The functions stay whole, since their parts within the limits have far larger BDDs.
        whole: dict[BDDFunction, BDDFunction] = {}
        columns: list[dict[BDDFunction, list[int]]] = [{} for _ in setup.readouts]
        for number, model in enumerate(models):
            check()
            for column, function in zip(columns, functions.readouts(model), strict=True):
                column.setdefault(whole.setdefault(function & self.allowed, function), []).append(
                    number
                )
        self.readouts = [column for column in columns if len(column) > 1]
        self._functions: list[BDDFunction] = []
        self._rows: list[list[int]] = [[] for _ in models]
        for column in self.readouts:
            for function, behaviors in column.items():
                for number in behaviors:
                    self._rows[number].append(len(self._functions))
                self._functions.append(function)
        self.regions: dict[BDDFunction, int] = {}
        self._difference = cache(self._number_difference)
        self.inseparable = alike(map(tuple, self._rows))

    def differences(self, pair: Pair) -> tuple[int, ...]:
        """The numbers of the `regions` in which two behaviors differ on some readout."""
        both = zip(self._rows[pair[0]], self._rows[pair[1]], strict=True)
        return tuple(sorted({self._difference(one, other) for one, other in both if one != other}))

    def confused_after(self, point: Point, confused: Classes) -> Classes:
        """The parts of these classes that also agree at an allowed point."""
        only = self._only(point)
        on = [(function & only).satisfiable() for function in self._functions]
        parts: list[tuple[int, ...]] = []
        for members in confused:
            readouts = (tuple(map(on.__getitem__, self._rows[member])) for member in members)
            parts += (tuple(members[at] for at in part) for part in alike(readouts))
        return tuple(sorted(parts))

    def _number_difference(self, one: int, other: int) -> int:
        region = self._functions[one] ^ self._functions[other]
        return self.regions.setdefault(region, len(self.regions))

    def branches(self, region: BDDFunction) -> tuple[int, BDDFunction, BDDFunction]:
        """The first variable that a region depends on, and the region with it 1 and with it 0."""
        both = region.cofactors()
        assert both is not None
        return self._position[region.node_var()], *both

    def price(self, region: BDDFunction) -> Price:
        """The least price of any point in a region that is not empty."""
        pending = [region]
        while region not in self._prices:
            _, *both = self.branches(pending[-1])
            if new := [part for part in both if part not in self._prices and part != self.false]:
                pending += new
            else:
                last = pending.pop()
                self._prices[last] = min(branch.price for branch in self._priced_branches(last))
        return self._prices[region]

    def cheapest(self, region: BDDFunction) -> Iterator[Point]:
        """Each point of a region that has the region's price."""
        pending: list[tuple[BDDFunction, tuple[int, ...]]] = [(region, ())]
        while pending:
            rest, ones = pending.pop()
            if rest == self.true:
                point = bytearray(self.width)
                for at in ones:
                    point[at] = 1
                yield tuple(point)
                continue
            for branch in self._cheapest_branches(rest):
                pending.append((branch.rest, ones + branch.set_to_one))

    def _find_cheapest_branches(self, region: BDDFunction) -> list[_Branch]:
        return [one for one in self._priced_branches(region) if one.price == self.price(region)]

    def _priced_branches(self, region: BDDFunction) -> Iterator[_Branch]:
        """The branches that are not empty."""
        at, one, zero = self.branches(region)
        if one != self.false:
            yield _Branch(tuple(map(add, self.price(one), self._price_of[at])), (at,), one)
        if zero != self.false:
            yield _Branch(self.price(zero), (), zero)

    def _at_most(self, cues: Sequence[BDDFunction], limit: int | None) -> BDDFunction:
        if limit is None or limit >= len(cues):
            return self.true
        within = [self.true] * (limit + 1)
        for cue in cues:
            within = list(map(cue.ite, [self.false, *within], within))
        return within[limit]

    def _only(self, values: Point | Condition) -> BDDFunction:
        """The region of one point, or of one condition at any time."""
        region = self.true
        for variable, value in zip(self._variables, values, strict=False):
            region &= variable if value else ~variable
        return region

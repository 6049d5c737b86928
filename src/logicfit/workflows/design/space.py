"""Sets of conditions as BDDs, so that none of them has to be listed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from operator import or_

from oxidd.bdd import BDDFunction

from logicfit.family.functions import Functions, neighbourly
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.workflows.design.designs import alike

Pair = tuple[int, int]


class Space:
    """The allowed conditions, and what the behaviors do under them.

    Attributes:
        limits: The most stimuli and the most inhibitors in a condition. None sets no limit.
        listed: The conditions of the user's list, or all where there is none.
        allowed: Those of them within the limits.
        readouts: For each readout that behaviors can differ on, its different functions, each with
            the behaviors that have it. Of functions that agree where allowed, one stands for all.
        regions: The sets of conditions that `differences` has met, each with its number.
        inseparable: The groups of behaviors that agree under all allowed conditions.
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
        gates = (gate for model in models for rule in model.rules.values() for gate in rule)
        functions = Functions(setup, neighbourly(gates))
        self.false, self.true = functions.false, functions.true
        self._cues = [*functions.stimuli.values(), *functions.inhibitors.values()]
        self._cue_of = {cue.node_var(): at for at, cue in enumerate(self._cues)}
        self._prices = {self.true: (0, 0)}
        self.listed = self.true if listed is None else reduce(or_, map(self._only, listed))
        self.allowed = self.listed & self._at_most(functions.stimuli.values(), limits[0])
        self.allowed &= self._at_most(functions.inhibitors.values(), limits[1])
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

    def _number_difference(self, one: int, other: int) -> int:
        region = self._functions[one] ^ self._functions[other]
        return self.regions.setdefault(region, len(self.regions))

    def branches(self, region: BDDFunction) -> tuple[int, BDDFunction, BDDFunction]:
        """The first cue that a set depends on, and the set with that cue applied and not."""
        both = region.cofactors()
        assert both is not None
        return self._cue_of[region.node_var()], *both

    def price(self, region: BDDFunction) -> tuple[int, int]:
        """The fewest stimuli, and then inhibitors, of any condition in a set that is not empty."""
        pending = [region]
        while region not in self._prices:
            _, *both = self.branches(pending[-1])
            if new := [part for part in both if part not in self._prices and part != self.false]:
                pending += new
            else:
                last = pending.pop()
                self._prices[last] = min(price for price, _, _ in self._steps(last))
        return self._prices[region]

    def cheapest(self, region: BDDFunction) -> Iterator[Condition]:
        """Each condition of a set that has the set's price."""
        pending: list[tuple[BDDFunction, tuple[int, ...]]] = [(region, ())]
        while pending:
            rest, applied = pending.pop()
            if rest == self.true:
                yield tuple(int(cue in applied) for cue in range(len(self._cues)))
                continue
            for price, cues, branch in self._steps(rest):
                if price == self.price(rest):
                    pending.append((branch, applied + cues))

    def _steps(
        self, region: BDDFunction
    ) -> Iterator[tuple[tuple[int, int], tuple[int, ...], BDDFunction]]:
        """Each branch that is not empty, after its least price and the cue that it applies."""
        cue, applied, unapplied = self.branches(region)
        if applied != self.false:
            stimuli, inhibitors = self.price(applied)
            stimulus = cue < len(self.setup.stimuli)
            yield (stimuli + stimulus, inhibitors + (not stimulus)), (cue,), applied
        if unapplied != self.false:
            yield self.price(unapplied), (), unapplied

    def _at_most(self, cues: Iterable[BDDFunction], limit: int | None) -> BDDFunction:
        cues = list(cues)
        if limit is None or limit >= len(cues):
            return self.true
        within = [self.true] * (limit + 1)
        for cue in cues:
            within = list(map(cue.ite, [self.false, *within], within))
        return within[limit]

    def _only(self, condition: Condition) -> BDDFunction:
        region = self.true
        for cue, applied in zip(self._cues, condition, strict=True):
            region &= cue if applied else ~cue
        return region

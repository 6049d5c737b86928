"""What a model is and how it scores, written straight from the definitions in exact fractions.

This repeats the core on purpose. It shares no candidate generation, discretization, presolve or
simulation with it, so a fault there cannot hide here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, permutations, product
from math import ceil, floor
from typing import NamedTuple

from logicfit.problem.settings import Settings
from logicfit.values.dataset import Condition, Dataset
from logicfit.values.model import Gate, Input
from logicfit.values.network import Network

Gates = frozenset[Gate]
Table = tuple[frozenset[int], ...]
"""For each readout, the numbers of the conditions in which it is 1."""

_DISCRETIZE: dict[str, Callable[[Fraction], Fraction | int]] = {
    "round": round,
    "floor": floor,
    "ceil": ceil,
    "binary": lambda value: int(2 * value >= 1),
    "exact": lambda value: value,
}


class Score(NamedTuple):
    """A model's error and size, which compare in that order."""

    error: Fraction
    size: int

    def __str__(self) -> str:
        return f"error {as_number(self.error)}, size {self.size}"


def as_number(error: Fraction) -> int | Decimal:
    """An error as results give it. Values and tolerances are decimals, so this is exact."""
    if error.denominator == 1:
        return error.numerator
    return Context(MAX_PREC).divide(error.numerator, error.denominator)


class Judge:
    """Judges sets of gates on a network as it is given, which is never compressed here."""

    def __init__(self, network: Network, dataset: Dataset, settings: Settings) -> None:
        self.network, self.dataset, self.settings = network, dataset, settings
        self.setup = dataset.setup
        self._numbers = {c: n for n, c in enumerate(dict.fromkeys(dataset.conditions))}
        self._tested = _Conditions(dataset, list(self._numbers))
        self._errors: dict[Table, Fraction] = {}

    def inputs(self, target: str) -> list[Input]:
        """The signed inputs that gates on a target may draw on."""
        if target in self.setup.stimuli:
            return []
        return [Input(s, sign) for s, sign, t in self.network.edges if t == target and s != target]

    def allows(self, gate: Gate) -> bool:
        """Whether a gate is a candidate."""
        length = len(gate.inputs)
        return (
            0 < length == len({source for source, _ in gate.inputs})
            and set(gate.inputs) <= set(self.inputs(gate.target))
            and (length <= (self.settings.length or length) or gate in self.network.gates)
        )

    def candidates(self, target: str) -> list[Gate]:
        """The candidates on one target."""
        inputs = self.inputs(target)
        subsets = (c for length in range(len(inputs)) for c in combinations(inputs, length + 1))
        return [gate for subset in subsets if self.allows(gate := Gate(target, subset))]

    def flaw(self, gates: Gates) -> str | None:
        """Why these gates are no model, or None if they are one."""
        for gate in sorted(gates):
            if not self.allows(gate):
                return f"{gate} is no candidate"
        for small, large in permutations(sorted(gates), 2):
            if redundant(small, large):
                return f"{small} makes {large} redundant"
        if in_order(gates) is None:
            return "it has a cycle"
        return f"{min(loose)} is not connected" if (loose := self.loose(gates)) else None

    def loose(self, gates: Gates) -> set[str]:
        """The nodes for which `connected` turns these gates down."""
        if not self.settings.connected:
            return set()
        used = {source for gate in gates for source, _ in gate.inputs}
        driven = {gate.target for gate in gates}
        return (used - driven - set(self.setup.stimuli)) | (driven - used - {*self.setup.readouts})

    def score(self, gates: Gates) -> Score:
        """A model's error and size."""
        table = self._tested.simulate(gates)
        if table not in self._errors:
            self._errors[table] = self._squares(self.settings.discretization, table)
        return Score(self._errors[table], sum(len(gate.inputs) for gate in gates))

    def mse(self, gates: Gates) -> Fraction:
        """A model's mean squared error, on the values as written."""
        total = self._squares("exact", self._tested.simulate(gates))
        return total / max(sum(map(len, self._observed.values())), 1)

    def behavior(self, gates: Gates) -> Table:
        """A model's truth table: its readouts under every combination of cues."""
        return self._combinations.simulate(gates)

    def limits(self, optimum: Score) -> Score:
        """The greatest error and the greatest size in the family around an optimum."""
        fit, fit_abs = Fraction(self.settings.fit), Fraction(self.settings.fit_abs)
        return Score(optimum.error * (1 + fit) + fit_abs, optimum.size + self.settings.size)

    @cached_property
    def _combinations(self) -> _Conditions:
        return _Conditions(self.dataset, list(product((0, 1), repeat=len(self.setup.cues))))

    @cached_property
    def _observed(self) -> dict[tuple[int, int], list[Decimal]]:
        """The values seen in each condition for each readout."""
        observed = defaultdict(list)
        for condition, values in zip(self.dataset.conditions, self.dataset.values, strict=True):
            number = self._numbers[condition]
            for readout, value in enumerate(values):
                if value is not None:
                    observed[number, readout].append(value)
        return observed

    def _squares(self, method: str, table: Table) -> Fraction:
        factor = 1 if method in ("binary", "exact") else self.settings.factor
        seen: tuple[Counter[Decimal], ...] = Counter(), Counter()
        for (condition, readout), values in self._observed.items():
            seen[condition in table[readout]].update(values)
        return Fraction(
            sum(
                times * (_discretized(value, method, factor) - factor * prediction) ** 2
                for prediction in (0, 1)
                for value, times in seen[prediction].items()
            )
        )


@lru_cache(maxsize=2**14)
def _discretized(value: Decimal, method: str, factor: int) -> Fraction | int:
    return _DISCRETIZE[method](Fraction(value) * factor)


def redundant(small: Gate, large: Gate) -> bool:
    """Whether the first gate's inputs are a proper subset of the second's, on one target."""
    return small.target == large.target and set(small.inputs) < set(large.inputs)


def in_order(gates: Iterable[Gate]) -> list[Gate] | None:
    """The gates, each after all those that feed it. None if they have a cycle."""
    waiting, ordered = list(gates), []
    while waiting:
        unsettled = {gate.target for gate in waiting}
        ready = [gate for gate in waiting if unsettled.isdisjoint(dict(gate.inputs))]
        if not ready:
            return None
        ordered += ready
        waiting = [gate for gate in waiting if gate not in ready]
    return ordered


class _Conditions:
    """Simulation in numbered conditions. A node's value is the set of those in which it is 1."""

    def __init__(self, dataset: Dataset, conditions: Sequence[Condition]) -> None:
        setup = dataset.setup
        applied = [
            frozenset(number for number, condition in enumerate(conditions) if condition[cue])
            for cue in range(len(setup.cues))
        ]
        self.readouts = setup.readouts
        self.everywhere = frozenset(range(len(conditions)))
        self.inhibited = dict(zip(setup.inhibitors, applied[len(setup.stimuli) :], strict=True))
        self.stimulated = {
            name: on.difference(self.inhibited.get(name, ()))
            for name, on in zip(setup.stimuli, applied, strict=False)
        }

    def simulate(self, gates: Gates) -> Table:
        if (ordered := in_order(gates)) is None:
            raise ValueError("gates with a cycle predict nothing")
        on, nowhere = dict(self.stimulated), frozenset[int]()
        for target, inputs in ordered:
            fires = self.everywhere - self.inhibited.get(target, nowhere)
            for source, sign in inputs:
                seen = on.get(source, nowhere)
                fires = fires & seen if sign > 0 else fires - seen
            on[target] = on.get(target, nowhere) | fires
        return tuple(on.get(readout, nowhere) for readout in self.readouts)

"""What a model is and how it scores, written straight from the definitions in exact fractions.

This repeats the engine on purpose. It shares no candidate generation, discretization, presolve or
simulation with it, so a fault there cannot hide here.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable
from decimal import MAX_PREC, Context, Decimal
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, permutations, product
from math import ceil, floor
from typing import NamedTuple

from logicfit.problem.settings import Settings
from logicfit.testing.demands import Part, Value, demands_of
from logicfit.testing.experiments import Experiments, Gates, Table, in_order
from logicfit.values.dataset import Dataset
from logicfit.values.memories import memory
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network

_DISCRETIZE: dict[str, Callable[[Fraction], Fraction | int]] = {
    "round": round,
    "floor": floor,
    "ceil": ceil,
    "binary": lambda value: int(2 * value >= 1),
    "exact": lambda value: value,
}


class Score(NamedTuple):
    """A model's error and size."""

    error: Fraction
    size: Fraction | int

    def __str__(self) -> str:
        return f"error {as_number(self.error)}, size {as_number(self.size)}"


def as_number(number: Fraction | int) -> int | Decimal:
    """An error or a size as results give it. Values and costs are decimals, so this is exact."""
    if number.denominator == 1:
        return number.numerator
    return Context(MAX_PREC).divide(number.numerator, number.denominator)


def longest_delay(dataset: Dataset, settings: Settings) -> int:
    """The setting, but below the number of times."""
    return min(settings.delay, max(len(dataset.setup.times) - 1, 0))


class Judge:
    """Judges sets of gates on a network as it is given, which is never compressed here."""

    def __init__(self, network: Network, dataset: Dataset, settings: Settings) -> None:
        self.network, self.dataset, self.settings = network, dataset, settings
        self.setup = dataset.setup
        self._numbers = {c: n for n, c in enumerate(dict.fromkeys(dataset.conditions))}
        self._tested = Experiments(self.setup, list(self._numbers))
        self._errors: dict[Table, Fraction] = {}
        self._sizes: dict[Gate, Fraction | int] = {}
        self.demands = demands_of(settings, self.setup, network.nodes)

    def inputs(self, target: str) -> list[Input]:
        """The signed inputs that gates on a target may draw on, at each delay."""
        if target in self._tested.stimulated:
            return []
        return sorted(
            Input(memory(edge.source, delay), edge.sign)
            for edge in self.network.edges
            if edge.target == target
            for delay in range(longest_delay(self.dataset, self.settings) + 1)
            # A self-loop with no delay is a cycle.
            if delay or edge.source != target
        )

    def allows(self, gate: Gate) -> bool:
        """Whether a gate is a candidate."""
        return set(gate.inputs) <= set(self.inputs(gate.target)) and self._well_formed(gate)

    def candidates(self, target: str) -> list[Gate]:
        """The candidates on one target."""
        inputs = self.inputs(target)
        subsets = (c for length in range(len(inputs)) for c in combinations(inputs, length + 1))
        return [gate for subset in subsets if self._well_formed(gate := Gate(target, subset))]

    def _well_formed(self, gate: Gate) -> bool:
        """Whether it has no node twice, and is short enough or else declared."""
        length, signs = len(gate.inputs), {one.node: one.sign for one in gate.inputs}
        return 0 < length == len(signs) and (
            length <= (self.settings.length or length)
            or any((g.target, dict(g.inputs)) == (gate.target, signs) for g in self.network.gates)
        )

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
        if loose := self.loose(gates):
            return f"{min(loose)} is not connected"
        return f"it breaks {min(broken)}" if (broken := self.broken(gates)) else None

    def broken(self, gates: Gates) -> frozenset[str]:
        """The demands that a model fails to meet, as messages name them."""
        broken = {
            text
            for text, terms, limit in self.demands
            if sum(weight for weight, part in terms if self.has(gates, part)) > limit
        }
        if (most := self.settings.max_size) is not None and self.size(gates) > Fraction(most):
            broken.add(f"--max-size {most}")
        return frozenset(broken)

    def has(self, gates: Gates, part: Part) -> bool:
        """Whether a model has this gate, a gate with this edge at any delay, or this value at 1."""
        if isinstance(part, Value):
            course = Experiments(self.setup, [part.condition]).course(gates)
            return bool(course[part.time][part.node])
        if isinstance(part, Gate):
            return part in gates
        return any((one.node, one.sign, g.target) == part for g in gates for one in g.inputs)

    def loose(self, gates: Gates) -> set[str]:
        """The nodes for which `connected` turns these gates down.

        Each node that is read must be reached from a stimulus or an activated node, and each node
        with a gate must reach a readout.
        """
        if not self.settings.connected:
            return set()
        arcs = {(one.node, gate.target) for gate in gates for one in gate.inputs}
        sources = {*self._tested.stimulated, *self._tested.activated}
        unfed = {source for source, _ in arcs} - _reached(sources, arcs)
        backward = {(target, source) for source, target in arcs}
        return unfed | {gate.target for gate in gates} - _reached({*self.setup.readouts}, backward)

    def size(self, gates: Gates) -> Fraction | int:
        """The sum of the inputs' costs, and 1 more for each delayed input."""
        for gate in gates - self._sizes.keys():
            edges = (Edge(one.node, one.sign, gate.target) for one in gate.inputs)
            costs = (
                Fraction(self.network.costs[e]) if e in self.network.costs else 1 for e in edges
            )
            self._sizes[gate] = sum(costs) + sum(one.delay > 0 for one in gate.inputs)
        return sum(map(self._sizes.__getitem__, gates))

    def score(self, gates: Gates) -> Score:
        """A model's error and size."""
        table = self._tested.simulate(gates)
        if table not in self._errors:
            self._errors[table] = self._squares(self.settings.discretization, table)
        return Score(self._errors[table], self.size(gates))

    def rank(self, score: Score) -> tuple[Fraction, Fraction | int]:
        """What the optimum has least of: error + penalty * F^2 * size, and then size."""
        price = Fraction(self.settings.penalty) * self._factor(self.settings.discretization) ** 2
        return score.error + price * score.size, score.size

    def predictions(self, gates: Gates) -> tuple[bool, ...]:
        """What a model predicts for each condition, time and readout that has an observation."""
        table = self._tested.simulate(gates)
        return tuple(condition in table[column] for condition, column in self._observed)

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
        size = optimum.size + Fraction(self.settings.size)
        return Score(optimum.error * (1 + fit) + fit_abs, size)

    @cached_property
    def _combinations(self) -> Experiments:
        return Experiments(self.setup, list(product((0, 1), repeat=len(self.setup.cues))))

    @cached_property
    def _observed(self) -> dict[tuple[int, int], list[Decimal]]:
        """The values seen in each condition, for each column of a `Table`."""
        data, observed = self.dataset, defaultdict(list)
        for condition, step, values in zip(
            data.conditions, data.row_steps, data.values, strict=True
        ):
            for column, value in enumerate(values, step * len(values)):
                if value is not None:
                    observed[self._numbers[condition], column].append(value)
        return observed

    def _factor(self, method: str) -> int:
        return 1 if method in ("binary", "exact") else self.settings.factor

    def _squares(self, method: str, table: Table) -> Fraction:
        factor = self._factor(method)
        seen: tuple[Counter[Decimal], ...] = Counter(), Counter()
        for (condition, column), values in self._observed.items():
            seen[condition in table[column]].update(values)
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


def _reached(starts: set[str], arcs: set[tuple[str, str]]) -> set[str]:
    while further := {head for tail, head in arcs if tail in starts} - starts:
        starts = starts | further
    return starts

"""Simulation in Kleene's three-valued logic, on ints with one bit for each of many models.

A *fact* is a node with a sign: known to be on, or known to be off. A node with neither is unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import chain, islice
from typing import NamedTuple

from logicfit.formats.scenarios import Scenario
from logicfit.values.bits import pack
from logicfit.values.graphs import strong_components
from logicfit.values.model import Gate
from logicfit.workflows.control.circuits import Circuit, real_node

Fact = tuple[str, int]
_BATCH = 1 << 14


def facts(values: Mapping[str, int]) -> list[Fact]:
    """The nodes that are on or off, with their signs."""
    return [(node, sign) for node, sign in values.items() if sign]


def upstream(gates: Iterable[Gate], scenarios: Iterable[Scenario]) -> set[Fact]:
    """The facts that can help to decide a goal. No minimal strategy forces any other."""
    inputs: dict[str, set[Fact]] = {}
    for gate in gates:
        inputs.setdefault(gate.target, set()).update(gate.inputs)
    found: set[Fact] = set()
    fresh = {fact for scenario in scenarios for fact in facts(scenario.goals)}
    while fresh:
        found |= fresh
        fresh = {(u, s * sign) for node, sign in fresh for u, s in inputs.get(node, ())} - found
    return found


def stages(gates: Sequence[Gate]) -> list[tuple[list[str], bool]]:
    """The nodes by strongly connected component, inputs first, and whether each has a cycle."""
    sources: dict[str, set[str]] = {source: set() for gate in gates for source, _ in gate.inputs}
    for gate in gates:
        sources.setdefault(gate.target, set()).update(dict(gate.inputs))
    names = sorted(sources)
    number = {name: at for at, name in enumerate(names)}
    components = strong_components([sorted(number[u] for u in sources[name]) for name in names])
    return [([names[at] for at in some], len(some) > 1) for some in components]


def distinct(
    circuits: Sequence[Circuit],
    selections: Iterable[int],
    scenarios: Sequence[Scenario],
    check: Callable[[], None],
) -> dict[int, int]:
    """The different models that remain without the gates that have no path to a goal.

    Each comes with the position of the first model that it stands for.
    """
    nodes = {node for node, _ in upstream(chain.from_iterable(circuits), scenarios)}
    relevant = pack([any(gate.target in nodes for gate in circuit) for circuit in circuits])
    first: dict[int, int] = {}
    numbered = enumerate(selections)
    while batch := list(islice(numbered, _BATCH)):
        check()
        for position, selection in batch:
            first.setdefault(selection & relevant, position)
    return first


class _Use(NamedTuple):
    """A gate, with the models that have it and those that lack it."""

    gate: Gate
    having: int
    lacking: int


class Ensemble:
    """Models side by side. Model i is bit i of every int here.

    Attributes:
        all: All the models.
        having: For each gate that some model has, those models.
    """

    def __init__(
        self, circuits: Sequence[Circuit], selections: Sequence[int], scenarios: Sequence[Scenario]
    ) -> None:
        self.scenarios = scenarios
        self.all = (1 << len(selections)) - 1
        self.having: dict[Gate, int] = {}
        for circuit, models in zip(circuits, _transposed(selections, len(circuits)), strict=True):
            for gate in circuit if models else ():
                self.having[gate] = self.having.get(gate, 0) | models
        self._rules: dict[str, list[_Use]] = {}
        self._driven: dict[str, int] = {}
        self._copies: dict[str, set[str]] = {}
        for gate, models in self.having.items():
            self._rules.setdefault(gate.target, []).append(_Use(gate, models, self.all ^ models))
            self._driven[gate.target] = self._driven.get(gate.target, 0) | models
            for name in gate.target, *dict(gate.inputs):
                self._copies.setdefault(node := real_node(name), {node}).add(name)
        useful = upstream(self.having, scenarios)
        self._stages = [
            ([(n, s) for n in nodes if n in self._rules for s in (1, -1) if (n, s) in useful], loop)
            for nodes, loop in stages(list(self.having))
        ]

    def failures(
        self, scenario: Scenario, forced: Iterable[Fact], optional: Iterable[Fact] = ()
    ) -> int:
        """The models in which a goal is missed or undecided.

        An `optional` fact holds but overrides nothing, so it does all that forcing it could do
        and all that leaving it out could do.
        """
        held = dict(self._at_every_time([*facts(scenario.constraints), *forced]))
        known = dict.fromkeys([*held.items(), *self._at_every_time(optional)], self.all)
        for stage, loop in self._stages:
            changed = True
            while changed:
                changed = False
                for fact in stage:
                    if fact[0] not in held and (before := known.get(fact, 0)) != self.all:
                        known[fact] = models = self._derived(fact, known)
                        changed |= loop and models != before
        reached = self.all
        for goal in facts(scenario.goals):
            reached &= known.get(goal, 0)
        return self.all ^ reached

    def undriven_goals(self) -> list[str]:
        """The goals that some model has no rule for, in a scenario that does not constrain them."""
        goals = {
            node
            for scenario in self.scenarios
            for node, _ in facts(scenario.goals)
            if not scenario.constraints.get(node)
        }
        return sorted(node for node in goals if self._driven.get(node, 0) != self.all)

    def _at_every_time(self, values: Iterable[Fact]) -> list[Fact]:
        return [(name, sign) for node, sign in values for name in self._copies.get(node, (node,))]

    def _derived(self, fact: Fact, known: Mapping[Fact, int]) -> int:
        node, sign = fact
        if sign > 0:
            on = 0
            for gate, fires, _ in self._rules[node]:
                for given in gate.inputs:
                    fires &= known.get(given, 0)
                on |= fires
            return on
        off = self._driven[node]
        for gate, _, silent in self._rules[node]:
            for source, wanted in gate.inputs:
                silent |= known.get((source, -wanted), 0)
            off &= silent
        return off


def smaller(
    strategy: Collection[Fact], samples: Sequence[Ensemble], needed: int
) -> list[Fact] | None:
    """A proper subset of the strategy that works in all models of so many samples, if there is one.

    Dropping one value at a time would not settle this, since a forced value can also do harm that
    a second one repairs.
    """
    listed = list(strategy)
    pending = [(listed[:at], listed[at + 1 :]) for at in range(len(listed))]
    while pending:
        forced, optional = pending.pop()
        failing = (any(s.failures(one, forced, optional) for one in s.scenarios) for s in samples)
        if len(samples) - sum(failing) >= needed:
            if not optional:
                return forced
            pending += [([*forced, optional[0]], optional[1:]), (forced, optional[1:])]
    return None


def _transposed(selections: Sequence[int], width: int) -> list[int]:
    """For each candidate, the models that have it."""
    columns = [0] * width
    for start in range(0, len(selections), _BATCH):
        rows = [bin(selection | 1 << width)[3:] for selection in selections[start : start + _BATCH]]
        digits = "".join(reversed(rows))
        for at in range(width):
            columns[at] |= int(digits[width - 1 - at :: width], 2) << start
    return columns

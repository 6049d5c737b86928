"""What the walk over a family's diagrams knows about each node.

A node's *signal* is its value as a function of the cues and the time. Each distinct signal gets a
number, so that the walk compares and hashes small ints and computes each BDD only once.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.family.diagram import Options
from logicfit.family.functions import Functions, neighbourly
from logicfit.family.layout import Layout
from logicfit.values.bits import members
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Model, any_fires, nodes_of

Frontier = tuple[int, ...]
"""For each node, the number of its signal, or minus its rule while that is *pending*.

A rule is pending until every node that it depends on has had its rule chosen. The number 0 is the
signal that is always off. It also replaces a signal that no later layer needs.
"""


class Outcome(NamedTuple):
    """The rules among some options that give their node the same entry in the frontier."""

    entry: int
    rules: int
    least_rule: int


class Signals:
    """Computes and numbers the signals of one family's nodes. Node i has layer i, if any.

    Attributes:
        start: The frontier before any rule is chosen.
        last_used: For each layer, the nodes that no later layer reads and that are no readouts.
    """

    def __init__(self, candidates: Sequence[Gate], setup: Setup, layout: Layout) -> None:
        self._candidates, self._layers = candidates, len(layout.owned)
        targets = layout.names[: self._layers]
        self._names = names = [*targets, *sorted(nodes_of(candidates).difference(targets))]
        self._nodes = {name: number for number, name in enumerate(names)}
        self._reads = [sum({1 << self._nodes[i.node] for i in gate.inputs}) for gate in candidates]
        self._sources = cache(self._find_sources)
        ordered = (candidates[number] for owned in layout.owned for number in members(owned))
        self._space = space = Functions(setup, neighbourly(ordered))
        self._functions, self._numbers = [space.false], {space.false: 0}
        self.start = tuple(self._number(space.clamps.value(name, space.false)) for name in names)
        last_layer = {
            node: layer
            for layer, owned in enumerate(layout.owned)
            for node in members(self._sources(owned) | 1 << layer)
        }
        self.last_used: list[list[int]] = [[] for _ in targets]
        for node, layer in last_layer.items():
            if names[node] not in setup.readouts:
                self.last_used[layer].append(node)
        self._read_by: dict[Options, list[int]] = {}
        self._outcomes: dict[tuple[object, ...], list[Outcome]] = {}
        self._models: dict[int, Model] = {}
        self._simulated: dict[tuple[int, ...], dict[int, int]] = {}

    def outcomes(self, layer: int, options: Options, frontier: Frontier) -> list[Outcome]:
        """What these rules of a layer's node make of its entry."""
        if options.idle or self._names[layer] in self._space.clamps.stimulated:
            return [Outcome(frontier[layer], len(options.rules), min(options.rules))]
        if options not in self._read_by:
            read = {node for rule in options.rules for node in members(self._sources(rule))}
            self._read_by[options] = sorted(read)
        key = (options, *[frontier[node] for node in self._read_by[options]])
        if key not in self._outcomes:
            rules: dict[int, list[int]] = {}
            for rule in options.rules:
                rules.setdefault(self._entry(layer, rule, frontier), []).append(rule)
            self._outcomes[key] = [Outcome(e, len(some), min(some)) for e, some in rules.items()]
        return self._outcomes[key]

    def resolve(self, layer: int, frontier: list[int]) -> None:
        """Simulate the pending rules that no longer wait for a later layer, in place.

        Then forget the signals that neither a later layer nor a pending rule reads.
        """
        pending = {node: self._sources(-entry) for node, entry in enumerate(frontier) if entry < 0}
        blocked = (1 << self._layers) - (2 << layer)
        ready = list(pending)
        while waiting := [node for node in ready if pending[node] & blocked]:
            blocked |= sum(1 << node for node in waiting)
            ready = [node for node in ready if node not in waiting]
        if ready:
            rules = sum(-frontier[node] for node in ready)
            for node, number in self._simulate(rules, frontier).items():
                frontier[node] = number
        needed = reduce(or_, (pending[node] for node in pending if frontier[node] < 0), 0)
        for nodes in self.last_used[: layer + 1]:
            for node in nodes:
                if frontier[node] > 0 and not needed >> node & 1:
                    frontier[node] = 0

    def _entry(self, layer: int, rule: int, frontier: Frontier) -> int:
        if not rule:
            return self.start[layer]
        if any(frontier[u] < 0 or layer <= u < self._layers for u in members(self._sources(rule))):
            return -rule
        return self._simulate(rule, frontier)[layer]

    def _simulate(self, gates: int, frontier: Sequence[int]) -> dict[int, int]:
        """The signals of these gates' targets. The frontier has those of their other sources."""
        known = [node for node in members(self._sources(gates)) if frontier[node] >= 0]
        key = (gates, *[frontier[node] for node in known])
        if key not in self._simulated:
            if gates not in self._models:
                self._models[gates] = Model(frozenset(self._candidates[n] for n in members(gates)))
            model = self._models[gates]
            values = {self._names[node]: self._functions[frontier[node]] for node in known}
            self._settle(model, values)
            self._simulated[key] = {
                self._nodes[target]: self._number(values[target]) for target in model.rules
            }
        return self._simulated[key]

    def _settle(self, model: Model, values: dict[str, BDDFunction]) -> None:
        """Add the model's nodes to `values`. With feedback, each pass gets one more time right."""
        space = self._space
        feedback = any(node in model.rules for node, _ in model.memories.values())
        for _ in range(space.setup.steps if feedback else 1):
            for name, (node, delay) in model.memories.items():
                values[name] = space.memory(values.get(node, space.false), delay)
            for target, rule in model.rules.items():
                fires = any_fires(rule, values, space.false, space.true)
                values[target] = space.clamps.value(target, fires)

    def _find_sources(self, gates: int) -> int:
        """The nodes that these gates read, with or without a delay, as bits."""
        nodes = 0
        for number in members(gates):
            nodes |= self._reads[number]
        return nodes

    def _number(self, function: BDDFunction) -> int:
        if function not in self._numbers:
            self._numbers[function] = len(self._functions)
            self._functions.append(function)
        return self._numbers[function]

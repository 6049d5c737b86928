"""Choosing a *neighbourhood* of a model: a small part of the network that holds the model.

It has the model's own edges, detours that could mend a misfit or replace a part of the model, and
some shortcuts: further edges between the nodes that it has by then.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from random import Random

from logicfit.family.detours import Detours, Step
from logicfit.problem.checking import simulate
from logicfit.problem.connectedness import links_in_use
from logicfit.problem.problem import Problem
from logicfit.values.bits import pack
from logicfit.values.graphs import reached
from logicfit.values.network import Edge

_MENDING = 0.3
"""The share of the proposals that go to a readout that misfits, if any does."""
_LEFT_OUT = 0.15
"""The share of a model's nodes that a proposal takes for unused, so that proposals differ."""
_SHORTCUTS = 3
"""How many go with each proposal."""
_LONGEST_MENDING, _LONGEST = 8, 3
"""The most edges of a detour to a readout that misfits, and to any other node."""

Arc = tuple[int, int]
"""A source and a target."""


class Neighbourhoods:
    """Draws random neighbourhoods in one problem's network."""

    def __init__(self, problem: Problem, random: Random, demanded: Collection[Edge] = ()) -> None:
        """Each neighbourhood has paths to the `demanded` edges, and from them to a readout."""
        self._problem, self._random, self._detours = problem, random, Detours(problem, random)
        self._sources = {number for number, node in enumerate(problem.nodes) if node.is_source}
        numbers = {name: number for number, name in enumerate(problem.network.nodes)}
        self._demanded = [(numbers[edge.source], numbers[edge.target]) for edge in demanded]
        # For each readout, the conditions in which the data would have it on, and off.
        self._wishes = {
            number: (pack(w < 0 for w in weights), pack(w > 0 for w in weights))
            for number, weights in problem.costs.weights.items()
        }

    def around(self, selection: int, proposals: int) -> set[Edge]:
        """The edges to add to a model's own. A *proposal* is the detours for a few nodes."""
        problem, random = self._problem, self._random
        links = links_in_use(problem, problem.inputs_used(selection))
        arcs, vectors = [(link.source, link.target) for link in links], simulate(problem, selection)
        steps: set[Step] = set()
        for _ in range(proposals):
            steps.update(self._proposal(arcs, vectors))
        for source, target in sorted(set(self._demanded).difference(arcs)):
            steps.update(self._detours.path(self._sources, {source}))
            steps.update(self._detours.path({target}, self._wishes.keys()))
        inside = {end for arc in arcs for end in arc} | {step.source for step in steps}
        shortcuts = [s for n in sorted(inside) for s in self._detours.into[n] if s.source in inside]
        steps.update(random.sample(shortcuts, min(len(shortcuts), _SHORTCUTS * proposals)))
        names = problem.network.nodes
        return {Edge(names[step.source], step.sign, names[step.target]) for step in steps}

    def _proposal(self, arcs: Sequence[Arc], vectors: Sequence[int]) -> Iterator[Step]:
        """New ways to feed a few nodes. Each may start on those before it, and so share a path."""
        random, detours = self._random, self._detours
        targets, avoided = self._targets(arcs, vectors)
        # What feeds only these targets would go with their rules, so it is not there for free.
        staying = reached(self._wishes, ((t, s) for s, t in arcs if t not in targets))
        used = sorted(staying.intersection(target for _, target in arcs) - avoided)
        carriers = {node: vectors[node] for node in used if random.random() > _LEFT_OUT}
        carriers.update((node, vectors[node]) for node in self._sources)
        for target in targets:
            on, off = self._wanted(target, vectors[target])
            wrong = self._misfit(target, vectors[target])
            longest = _LONGEST_MENDING if wrong else _LONGEST + random.randint(0, 1)
            offers = detours.offers(target, carriers, reached([target], arcs) | avoided, longest)
            for detour in detours.covering(offers, on, off, wrong):
                carriers.update(detours.carried(detour, carriers[detour[0].source]))
                yield from detour

    def _targets(self, arcs: Sequence[Arc], vectors: Sequence[int]) -> tuple[list[int], set[int]]:
        """The nodes to feed anew, and any node that they are to do without."""
        random = self._random
        misfits = [node for node in self._wishes if self._misfit(node, vectors[node])]
        if misfits and (not arcs or random.random() < _MENDING):
            return [random.choice(misfits)], set()
        if arcs and random.random() < 0.5:
            source = random.choice(arcs)[0]
            users = [target for other, target in arcs if other == source]
            return random.sample(users, len(users)), {source} - self._sources
        ruled = sorted({target for _, target in arcs})
        return random.sample(ruled, min(len(ruled), 2)), set()

    def _wanted(self, number: int, vector: int) -> tuple[int, int]:
        """Where a node's rule should fire, and where not. Any node but a readout stays as it is."""
        node = self._problem.nodes[number]
        on, off = self._wishes.get(number, (vector, ~vector))
        decided = node.allowed & ~node.activated if node.inputs else 0
        return on & decided, off & decided

    def _misfit(self, number: int, vector: int) -> int:
        """The conditions in which a node's rule does not do as wanted."""
        on, off = self._wanted(number, vector)
        return on & ~vector | off & vector

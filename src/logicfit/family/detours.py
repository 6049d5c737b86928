"""Guessing which paths of a large network could improve a model.

A *detour* is a path into a node. It starts at a *carrier*, which is a stimulus or a node that the
model uses, and each node on the way copies the one before. So the vector that it delivers is known
without a solver. Detours are chosen by sequential covering, as in rule learning: take a condition
in which the node should be on, and add detours until their AND is off where the node should be off.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from random import Random
from typing import NamedTuple

from logicfit.problem.problem import Problem
from logicfit.values.bits import members

_VISITS = 4
"""How many paths a search follows through one node. They differ in sign or in their inhibitors."""
_MOST_DETOURS = 6
"""The most that are chosen for one node."""
_NOISE = 2.0
"""The merit of each detour is multiplied by a random factor up to this."""


class Step(NamedTuple):
    """An edge between numbered nodes, with the size of an input along it."""

    source: int
    sign: int
    target: int
    size: int


Detour = tuple[Step, ...]


class _End(NamedTuple):
    """The start of a path so far, and what the path delivers where that node is on, and off."""

    node: int
    if_on: int
    if_off: int


class Detours:
    """Finds detours in one problem's network. They take no delays and no forbidden edges.

    Attributes:
        into: The steps into each node.
    """

    def __init__(self, problem: Problem, random: Random) -> None:
        self._nodes, self._everywhere = problem.nodes, problem.plate.everywhere
        self._random = random
        banned = set(members(problem.knowledge.forbidden))
        self.into = [
            [
                Step(source, sign, target, problem.sizes[node.gates[1 << at]])
                for at, (source, sign) in enumerate(node.inputs)
                if not (problem.nodes[source].memory or node.gates[1 << at] in banned)
            ]
            for target, node in enumerate(problem.nodes)
        ]

    def offers(
        self, target: int, carriers: Mapping[int, int], barred: Collection[int], longest: int
    ) -> dict[int, Detour]:
        """For each vector that a detour can deliver, a shortest one, by breadth-first search.

        Args:
            carriers: The vector of each carrier.
            barred: Nodes that no detour may touch.
            longest: The most edges of a detour.
        """
        offers: dict[int, Detour] = {}
        seen: set[_End] = set()
        room = [_VISITS] * len(self._nodes)
        for node in target, *barred:
            room[node] = 0
        level: list[tuple[_End, Detour]] = [(_End(target, self._everywhere, 0), ())]
        for _ in range(longest):
            self._random.shuffle(level)
            earlier, level = level, []
            for (node, if_on, if_off), path in earlier:
                if path:
                    own = self._nodes[node]
                    if_on, if_off = (_mix(v, if_on, if_off) for v in (own.allowed, own.activated))
                for step in self.into[node]:
                    if not room[source := step.source]:
                        continue
                    end = _End(source, *(if_on, if_off)[:: step.sign])
                    if end in seen:
                        continue
                    seen.add(end)
                    room[source] -= 1
                    if source in carriers:
                        vector = _mix(carriers[source], end.if_on, end.if_off)
                        offers.setdefault(vector, (step, *path))
                    else:
                        level.append((end, (step, *path)))
        return offers

    def covering(
        self, offers: Mapping[int, Detour], on: int, off: int, urgent: int
    ) -> Iterator[Detour]:
        """Some of the offers, from which a rule might be on and off in these conditions.

        The `urgent` conditions are dealt with first.
        """
        left = _MOST_DETOURS
        sizes = {vector: sum(step.size for step in path) for vector, path in offers.items()}
        while on and left:
            seed, fires = self._one_of(on & urgent or on), self._everywhere
            while left:
                wrong = self._one_of(fires & off & urgent or fires & off)
                merits = {
                    vector: (vector & fires & on).bit_count()
                    * ((~vector & fires & off).bit_count() or 1)
                    * self._random.uniform(1, _NOISE)
                    / size**0.5
                    for vector, size in sizes.items()
                    if vector & seed and not vector & wrong
                }
                if not merits:
                    break
                best = max(merits, key=merits.__getitem__)
                yield offers[best]
                fires, left = fires & best, left - 1
                if not fires & off:
                    break
            on &= ~fires

    def carried(self, detour: Sequence[Step], vector: int) -> Iterator[tuple[int, int]]:
        """Each node inside a detour with its vector, given that of the detour's start."""
        for step in detour[:-1]:
            node = self._nodes[step.target]
            vector = (vector if step.sign > 0 else ~vector) & node.allowed | node.activated
            yield step.target, vector

    def path(self, starts: Collection[int], ends: Collection[int]) -> Detour:
        """A random short path from any of some nodes to any of others. Empty if there is none."""
        paths: dict[int, Detour] = dict.fromkeys(self._random.sample(sorted(ends), len(ends)), ())
        for node in (pending := list(paths)):
            if node in starts:
                return paths[node]
            for step in self._random.sample(self.into[node], len(self.into[node])):
                if step.source not in paths:
                    paths[step.source] = (step, *paths[node])
                    pending.append(step.source)
        return ()

    def _one_of(self, bits: int) -> int:
        """One of these bits at random, or 0 if there is none."""
        return bits and 1 << self._random.choice(list(members(bits)))


def _mix(choice: int, if_on: int, if_off: int) -> int:
    """The bits of `if_on` where `choice` is set, and those of `if_off` elsewhere."""
    return choice & if_on | ~choice & if_off

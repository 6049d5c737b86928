"""The rules of one node that give it a wanted vector. A *rule* is a set of the node's gates.

This is a set-cover problem. No gate of the rule may fire where the node is to be off, and some gate
must fire wherever it is to be on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import accumulate
from math import inf
from typing import NamedTuple

from logicfit.problem.nodes import Node
from logicfit.problem.redundancy import clashing
from logicfit.values.bits import members, pack


class Requirement(NamedTuple):
    """A rule meets this if it stays within `usable` and has a gate from each of `needs`."""

    usable: int
    needs: tuple[int, ...] = ()


class Rules:
    """Searches a node's rules. A set of gates is an int with a bit for each, shortest first.

    Attributes:
        every: The set of all the node's gates.
        having: For each of its inputs, the set of the gates that have it.
    """

    def __init__(self, node: Node, sizes: Sequence[int]) -> None:
        self._node, self._gates, self._sizes = node, list(node.gates), sizes
        # Edge costs and delays can make a longer gate the smaller one.
        self._smallest_from = list(accumulate(reversed(sizes), min))[::-1]
        self.every = (1 << len(sizes)) - 1
        self.having = [pack([g >> at & 1 for g in self._gates]) for at in range(len(node.inputs))]

    def inputs(self, rule: int) -> int:
        """The inputs that a rule's gates have, as bits."""
        inputs = 0
        for gate in members(rule):
            inputs |= self._gates[gate]
        return inputs

    def requirement(
        self, vectors: Sequence[int], wanted: int, usable: int, needs: Iterable[int]
    ) -> Requirement:
        """What it takes to get the wanted vector, where the nodes have these vectors.

        `usable` and `needs` are required of the rule in any case.
        """
        # Split the conditions that no cue decides by the inputs' values. In each part, the same
        # gates would fire.
        parts = [(self._node.allowed & ~self._node.activated, self.every)]
        for (source, sign), having in zip(self._node.inputs, self.having, strict=True):
            true = vectors[source] if sign > 0 else ~vectors[source]
            parts = [(part & true, firing) for part, firing in parts if part & true] + [
                (part & ~true, firing & ~having) for part, firing in parts if part & ~true
            ]
        for part, firing in parts:
            if part & ~wanted:
                usable &= ~firing
        on = (firing for part, firing in parts if part & wanted)
        distinct = {gates & usable for gates in (*on, *needs)}
        return Requirement(usable, tuple(sorted(distinct, key=lambda n: (n.bit_count(), n))))

    def least(self, requirement: Requirement, check: Callable[[], None]) -> int:
        """The size of the smallest rule that meets a requirement. There must be one."""
        size, _ = next(self.within(requirement, inf, check))
        while size and (smaller := next(self.within(requirement, size - 1, check), None)):
            size, _ = smaller
        return size

    def within(
        self, requirement: Requirement, most: float, check: Callable[[], None]
    ) -> Iterator[tuple[int, int]]:
        """The (size, gates) of each rule that meets a requirement with a size of at most `most`."""
        sizes = self._sizes
        stack: list[tuple[int, int, int, Sequence[int]]] = [(0, 0, *requirement)]
        steps = 0
        while stack:
            size, chosen, usable, needs = stack.pop()
            if not (steps := steps + 1) % 1024:
                check()
            if not needs:
                yield size, chosen
            elif (rest := self._at_least(usable, needs)) is None or size + rest > most:
                continue
            # Each rule is reached once: by its first gate among those that we branch on.
            branches = []
            for gate in members(needs[0] & usable if needs else usable):
                if size + self._smallest_from[gate] > most:
                    break
                bit = 1 << gate
                usable ^= bit
                if size + sizes[gate] <= most:
                    compatible = usable & ~clashing(self._gates[gate], self.having, self.every)
                    unmet = [need for need in needs if not need & bit]
                    branches.append((size + sizes[gate], chosen | bit, compatible, unmet))
            stack += reversed(branches)

    def _at_least(self, usable: int, needs: Sequence[int]) -> int | None:
        """A lower bound on the size still to come, or None if a need cannot be met.

        Needs that share no gate each take a gate of their own.
        """
        total, taken = 0, 0
        for need in needs:
            if not (need := need & usable):
                return None
            if not need & taken:
                taken |= need
                total += self._smallest_from[(need & -need).bit_length() - 1]
        return total

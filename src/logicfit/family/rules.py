"""The rules of one node that give it a wanted vector. A *rule* is a set of the node's gates."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from logicfit.problem.problem import Node
from logicfit.values.bits import members, pack


class Demand(NamedTuple):
    """A rule meets this if it stays within `usable` and has a gate from each of `needs`."""

    usable: int
    needs: tuple[int, ...] = ()


class Rules:
    """Searches a node's rules. A set of gates is an int with a bit for each, smallest first."""

    def __init__(self, node: Node) -> None:
        self.node = node
        self.gates = list(node.gates)
        self.sizes = [gate.bit_count() for gate in self.gates]
        self.every = (1 << len(self.gates)) - 1
        self.having = [pack([g >> at & 1 for g in self.gates]) for at in range(len(node.inputs))]

    def demand(self, vectors: Sequence[int], wanted: int) -> Demand:
        """What it takes to get the wanted vector, where the nodes have these vectors."""
        # Split the conditions by the inputs' values. In each part the same gates would fire.
        parts = [(self.node.allowed, self.every)]
        for (source, sign), having in zip(self.node.inputs, self.having, strict=True):
            true = vectors[source] if sign > 0 else ~vectors[source]
            parts = [(part & true, firing) for part, firing in parts if part & true] + [
                (part & ~true, firing & ~having) for part, firing in parts if part & ~true
            ]
        usable = self.every
        for part, firing in parts:
            if part & ~wanted:
                usable &= ~firing
        needs = {firing & usable for part, firing in parts if part & wanted}
        return Demand(usable, tuple(sorted(needs, key=lambda need: (need.bit_count(), need))))

    def within(
        self, demand: Demand, most: int, check: Callable[[], None]
    ) -> Iterator[tuple[int, int]]:
        """The (size, gates) of each rule that meets the demand with a size of at most `most`."""
        sizes = self.sizes
        stack: list[tuple[int, int, int, Sequence[int]]] = [(0, 0, *demand)]
        steps = 0
        while stack:
            size, chosen, usable, needs = stack.pop()
            if not (steps := steps + 1) % 1024:
                check()
            if not needs:
                yield size, chosen
            elif size + self._at_least(usable, needs) > most:
                continue
            # Each rule is reached once: by its first gate among those that we branch on.
            for gate in members(needs[0] & usable if needs else usable):
                if size + sizes[gate] > most:
                    break
                bit = 1 << gate
                usable ^= bit
                left = [need for need in needs if not need & bit]
                stack.append((size + sizes[gate], chosen | bit, usable & ~self._akin(gate), left))

    def _at_least(self, usable: int, needs: Sequence[int]) -> float:
        """A lower bound on the size still to come: needs that share no gate each take their own."""
        total, taken = 0, 0
        for need in needs:
            if not (need := need & usable):
                return float("inf")
            if not need & taken:
                taken |= need
                total += self.sizes[(need & -need).bit_length() - 1]
        return total

    def _akin(self, gate: int) -> int:
        """The gates that contain this one or lie inside it, and so cannot stand beside it."""
        around = inside = self.every
        for at, having in enumerate(self.having):
            if self.gates[gate] >> at & 1:
                around &= having
            else:
                inside &= ~having
        return around | inside

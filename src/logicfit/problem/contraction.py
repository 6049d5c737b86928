"""A network that nodes can be taken out of, keeping track of paths, costs and declared gates."""

from __future__ import annotations

from collections.abc import Iterable
from decimal import Decimal
from functools import reduce
from typing import NamedTuple, TypeAlias

from logicfit.errors import InputError
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network

Side: TypeAlias = int
UP, DOWN = -1, 1

MAX_PATHS = 8
"""How many chains of original edges are kept for an edge: the shortest. There can be 2^n."""

MAX_GATES = 100_000


class _Chain(NamedTuple):
    """An original edge, or two chains end to end. Joining two copies neither."""

    length: int
    parts: Edge | tuple[_Chain, _Chain]

    def then(self, other: _Chain) -> _Chain:
        return _Chain(self.length + other.length, (self, other))

    def edges(self) -> tuple[Edge, ...]:
        edges, stack = [], [self]
        while stack:
            parts = stack.pop().parts
            if isinstance(parts, Edge):
                edges.append(parts)
            else:
                stack += reversed(parts)
        return tuple(edges)


class Contraction:
    """A network being compressed.

    Attributes:
        neighbours: For UP, each node's predecessors, and for DOWN its successors, with the signs.
    """

    def __init__(self, network: Network) -> None:
        self.neighbours: dict[Side, dict[str, dict[str, set[int]]]] = {
            side: {node: {} for node in network.nodes} for side in (UP, DOWN)
        }
        self._chains: dict[Edge, list[_Chain]] = {}
        self._costs: dict[Edge, Decimal] = {}
        self._gates: dict[str, set[frozenset[Input]]] = {}
        for edge in network.edges:
            paths = network.paths.get(edge, ((edge,),))
            chains = [reduce(_Chain.then, (_Chain(1, e) for e in path)) for path in paths]
            self._add(edge, chains, network.cost(edge))
        for gate in network.gates:
            self._gates.setdefault(gate.target, set()).add(frozenset(gate.inputs))

    def is_dead_end(self, node: str) -> bool:
        return not (self.neighbours[UP][node] and self.neighbours[DOWN][node])

    def anchor(self, node: str, side: Side) -> str | None:
        """The node's single neighbour on one side, unless that is on the other side too."""
        if len(self.neighbours[side][node]) != 1:
            return None
        (neighbour,) = self.neighbours[side][node]
        return None if neighbour in self.neighbours[-side][node] else neighbour

    def bypass(self, node: str) -> None:
        """Remove a node, joining each of its predecessors to each of its successors.

        A path costs what its dearest edge does, and a new edge what its cheapest path does.
        """
        inputs = self._ends(node, UP)
        if not inputs:
            self._drop(node)
            return
        for target, outward in self._ends(node, DOWN):
            after = Edge(node, outward, target)
            for source, inward in inputs:
                before = Edge(source, inward, node)
                chains = [a.then(b) for a in self._chains[before] for b in self._chains[after]]
                cost = max(self._costs[before], self._costs[after])
                self._add(Edge(source, inward * outward, target), chains, cost)
        if self._gates:
            self._pass_gates_on(node, inputs)
        self._unlink(node)

    def _drop(self, node: str) -> None:
        """Remove a node and its edges. A gate that it fed keeps its other inputs."""
        for target in self.neighbours[DOWN][node]:
            self._substitute(node, target, {1: [frozenset()], -1: [frozenset()]})
        self._unlink(node)

    def network(self, nodes: Iterable[str]) -> Network:
        """What is left, with these nodes too."""
        paths = {edge: tuple(c.edges() for c in chains) for edge, chains in self._chains.items()}
        return Network(
            tuple(paths),
            (*self.neighbours[UP], *nodes),
            tuple(Gate(t, tuple(sorted(g))) for t, gates in self._gates.items() for g in gates),
            {edge: some for edge, some in sorted(paths.items()) if some != ((edge,),)},
            {edge: self._costs[edge] for edge in paths if self._costs[edge] != 1},
        )

    def _ends(self, node: str, side: Side) -> list[Input]:
        return sorted(
            Input(n, s) for n, signs in self.neighbours[side][node].items() for s in signs
        )

    def _add(self, edge: Edge, chains: list[_Chain], cost: Decimal) -> None:
        source, sign, target = edge
        signs = self.neighbours[DOWN][source].setdefault(target, set())
        self.neighbours[UP][target][source] = signs
        signs.add(sign)
        self._costs[edge] = min(cost, self._costs.get(edge, cost))
        chains = self._chains.get(edge, []) + chains
        self._chains[edge] = sorted(chains, key=lambda chain: chain.length)[:MAX_PATHS]

    def _unlink(self, node: str) -> None:
        self._gates.pop(node, None)
        for side in (UP, DOWN):
            for other, signs in self.neighbours[side].pop(node).items():
                del self.neighbours[-side][other][node]
                source, target = (other, node) if side == UP else (node, other)
                for sign in signs:
                    del self._chains[Edge(source, sign, target)]

    def _pass_gates_on(self, node: str, inputs: list[Input]) -> None:
        """Put each input and each gate of the node in its place in the gates that it feeds."""
        own = self._gates.get(node, set())
        terms = {
            1: [*(frozenset([one]) for one in inputs), *own],
            # A negated AND is an OR, so here the single inputs are enough.
            -1: [frozenset([Input(source, -sign)]) for source, sign in inputs],
        }
        for target, signs in self.neighbours[DOWN][node].items():
            self._substitute(node, target, terms)
            if own and 1 in signs:
                self._gates.setdefault(target, set()).update(own)

    def _substitute(self, node: str, target: str, terms: dict[int, list[frozenset[Input]]]) -> None:
        gates = self._gates.get(target, set())
        for sign, replacements in terms.items():
            old = Input(node, sign)
            for gate in [gate for gate in gates if old in gate]:
                gates.remove(gate)
                for term in replacements:
                    new = gate - {old} | term
                    if len({source for source, _ in new}) == len(new) > 1:
                        gates.add(new)
                if len(gates) > MAX_GATES:
                    raise InputError(
                        f"compression turns the AND gates of {target} into more than"
                        f" {MAX_GATES:,}. Use --compress none"
                    )

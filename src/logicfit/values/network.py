"""The prior knowledge network."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

from logicfit.arguments import amount
from logicfit.errors import InputError
from logicfit.values.memories import as_node, spelled_as_memory
from logicfit.values.model import Gate


class Edge(NamedTuple):
    """A source that may activate (sign 1) or inhibit (sign -1) a target."""

    source: str
    sign: int
    target: str

    def __str__(self) -> str:
        """`A->B` where A activates B, and `A-|B` where it inhibits B."""
        return f"{self.source}{'->' if self.sign > 0 else '-|'}{self.target}"


def parse_edge(text: str, nodes: Container[str] = ()) -> Edge:
    """The edge that is written `A->B` or `A-|B`. `nodes` decides where a name holds an arrow."""
    readings = [
        Edge(text[: arrow.start()].strip(), 1 if arrow[0] == "->" else -1, rest)
        for arrow in re.finditer(r"->|-\|", text)
        if text[: arrow.start()].strip() and (rest := text[arrow.end() :].strip())
    ]
    if len(readings) > 1:
        readings = [edge for edge in readings if edge.source in nodes and edge.target in nodes]
    if len(readings) != 1:
        raise InputError(f"{text!r} is not an edge such as A->B or A-|B")
    return readings[0]


def edges_of(gate: Gate) -> tuple[Edge, ...]:
    """The edge of each of a gate's inputs, whatever its delay."""
    return tuple(Edge(one.node, one.sign, gate.target) for one in gate.inputs)


@dataclass(frozen=True)
class Network:
    """A signed, directed graph. Two nodes may be joined by an edge of each sign.

    Every name in it is that of a real node, even one that is spelled like a memory.

    Attributes:
        edges: Any iterable of (source, sign, target). Kept sorted, each once.
        nodes: The ends of the edges and any further names given. Kept sorted.
        gates: AND gates that the file declared. They are candidates at any `length`, and each
            of their inputs is among the edges.
        paths: For an edge that compression made, the chains of original edges that it stands for.
        costs: Positive numbers that say what edges add to a model's size. An edge that is not
            listed costs 1, and only the costs other than 1 are kept.
    """

    edges: tuple[Edge, ...]
    nodes: tuple[str, ...] = ()
    gates: tuple[Gate, ...] = ()
    paths: Mapping[Edge, tuple[tuple[Edge, ...], ...]] = field(default_factory=dict, compare=False)
    costs: Mapping[Edge, Decimal] = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        edges, gates = {Edge(*edge) for edge in self.edges}, set(self.gates)
        nodes = {*self.nodes, *(e.source for e in edges), *(e.target for e in edges)}
        if any(map(spelled_as_memory, nodes)):
            edges = {Edge(as_node(source), sign, as_node(to)) for source, sign, to in edges}
            nodes, gates = set(map(as_node, nodes)), {gate.without_memories() for gate in gates}
        object.__setattr__(self, "edges", tuple(sorted(edges)))
        object.__setattr__(self, "nodes", tuple(sorted(nodes)))
        object.__setattr__(self, "gates", tuple(sorted(gates)))
        object.__setattr__(self, "costs", _valid_costs(self.costs, edges))

    def cost(self, edge: Edge) -> Decimal:
        """What an input along this edge adds to a model's size."""
        return self.costs.get(edge, Decimal(1))


def _valid_costs(given: Mapping[Edge, Decimal], edges: Container[Edge]) -> dict[Edge, Decimal]:
    costs = {}
    for edge, number in sorted((Edge(*edge), number) for edge, number in given.items()):
        if edge not in edges:
            raise InputError(f"{edge} has a cost, but it is not an edge of the network")
        if not (cost := amount("an edge's cost", number)):
            raise InputError(f"the cost of {edge} must be above 0")
        if cost != 1:
            costs[edge] = cost
    return costs

"""The prior knowledge network."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from logicfit.values.model import Gate


class Edge(NamedTuple):
    """A source that may activate (sign 1) or inhibit (sign -1) a target."""

    source: str
    sign: int
    target: str


@dataclass(frozen=True)
class Network:
    """A signed, directed graph. Two nodes may be joined by an edge of each sign.

    Attributes:
        edges: Any iterable of (source, sign, target). Kept sorted, each once.
        nodes: The ends of the edges and any further names given. Kept sorted.
        gates: AND gates that the file declared. They are candidates at any `length`, and each
            of their inputs is among the edges.
        paths: For an edge that compression made, the chains of original edges that it stands for.
    """

    edges: tuple[Edge, ...]
    nodes: tuple[str, ...] = ()
    gates: tuple[Gate, ...] = ()
    paths: Mapping[Edge, tuple[tuple[Edge, ...], ...]] = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        edges = tuple(sorted({Edge(*edge) for edge in self.edges}))
        nodes = {*self.nodes, *(e.source for e in edges), *(e.target for e in edges)}
        object.__setattr__(self, "edges", edges)
        object.__setattr__(self, "nodes", tuple(sorted(nodes)))
        object.__setattr__(self, "gates", tuple(sorted(set(self.gates))))

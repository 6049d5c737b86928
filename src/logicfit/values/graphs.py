"""Reachability and strongly connected components."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

import rustworkx

N = TypeVar("N", bound=Hashable)


def reached(starts: Iterable[N], arcs: Iterable[tuple[N, N]]) -> set[N]:
    """The starts, and each node to which these (tail, head) pairs lead from them."""
    following: dict[N, list[N]] = {}
    for tail, head in arcs:
        following.setdefault(tail, []).append(head)
    pending = list(starts)
    for node in pending:
        pending += following.pop(node, ())
    return set(pending)


def strong_components(sources: Sequence[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
    """The components of the graph in which node i has `sources[i]`, each after its sources."""
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(sources)))
    graph.add_edges_from_no_data([(v, u) for v, inputs in enumerate(sources) for u in inputs])
    # They come in reverse topological order, and the arcs above run from target to source.
    return tuple(tuple(sorted(nodes)) for nodes in rustworkx.strongly_connected_components(graph))

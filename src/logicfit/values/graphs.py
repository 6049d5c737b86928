"""Strongly connected components."""

from __future__ import annotations

from collections.abc import Sequence

import rustworkx


def strong_components(sources: Sequence[Sequence[int]]) -> tuple[tuple[int, ...], ...]:
    """The components of the graph in which node i has `sources[i]`, each after its sources."""
    graph: rustworkx.PyDiGraph[int, None] = rustworkx.PyDiGraph()
    graph.add_nodes_from(range(len(sources)))
    graph.add_edges_from_no_data([(v, u) for v, inputs in enumerate(sources) for u in inputs])
    # They come in reverse topological order, and the arcs above run from target to source.
    return tuple(tuple(sorted(nodes)) for nodes in rustworkx.strongly_connected_components(graph))

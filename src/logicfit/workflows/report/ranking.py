"""The row of each node in a drawing of a network, with signals running down the page."""

from __future__ import annotations

from collections.abc import Collection, Mapping

import rustworkx

Arcs = Mapping[tuple[str, str], float]
"""For each (source, target), how much it matters that the arc is short and points down."""


def rank(arcs: Arcs, top: Collection[str]) -> dict[str, int]:
    """Rows from 0, with the nodes of `top` in the first. Only a loop stays within a row."""
    graph = _without_feedback(arcs, top)
    order = list(rustworkx.topological_sort(graph))
    rows: dict[int, int] = {}
    for node in order:
        rows[node] = max((rows[up] + 1 for up in graph.predecessor_indices(node)), default=0)
    # Each node is now as high as it can be. Lower those that are pulled down more than up.
    for node in reversed(order):
        up, down = graph.in_edges(node), graph.out_edges(node)
        if graph[node] not in top and sum(arc[2] for arc in down) > sum(arc[2] for arc in up):
            rows[node] = min(rows[target] for _, target, _ in down) - 1
    return {graph[node]: row for node, row in rows.items()}


def _without_feedback(arcs: Arcs, top: Collection[str]) -> rustworkx.PyDiGraph[str, float]:
    """The arcs with each cycle's lightest reversed, or else the one that leads furthest back."""
    graph: rustworkx.PyDiGraph[str, float] = rustworkx.PyDiGraph(check_cycle=True)
    nodes = {name: graph.add_node(name) for name in sorted({n for arc in arcs for n in arc})}
    depth, reached = dict.fromkeys(nodes, len(nodes)), set(top)
    for steps in range(len(nodes)):
        depth |= dict.fromkeys(reached, steps)
        reached = {t for s, t in arcs if s in reached and depth[t] > steps}
    for source, target in sorted(arcs, key=lambda a: (-arcs[a], depth[a[0]] - depth[a[1]], a)):
        if source == target:
            continue
        try:
            graph.add_edge(nodes[source], nodes[target], arcs[source, target])
        except rustworkx.DAGWouldCycle:
            graph.add_edge(nodes[target], nodes[source], arcs[source, target])
    return graph

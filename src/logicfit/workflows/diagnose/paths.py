"""Which nodes a node can act on, and with which sign."""

from __future__ import annotations

import rustworkx

from logicfit.values.dataset import Setup
from logicfit.values.network import Network


class Paths:
    """The paths of a network. None passes through a stimulus, which has no rule."""

    def __init__(self, network: Network, setup: Setup) -> None:
        # Each node is in the graph twice, once for each sign of the paths that arrive at it.
        self._graph: rustworkx.PyDiGraph[tuple[str, int], None] = rustworkx.PyDiGraph()
        signed = [(node, sign) for node in network.nodes for sign in (1, -1)]
        self._numbers = dict(zip(signed, self._graph.add_nodes_from(signed), strict=True))
        stimuli = set(setup.stimulated)
        self._graph.add_edges_from_no_data(
            [
                (self._numbers[source, arriving], self._numbers[target, arriving * sign])
                for source, sign, target in network.edges
                if target not in stimuli
                for arriving in (1, -1)
            ]
        )

    def signed(self, node: str) -> set[tuple[str, int]]:
        """The end and the sign of each path from a node, the path with no edge included."""
        start = self._numbers[node, 1]
        return {self._graph[end] for end in (start, *rustworkx.descendants(self._graph, start))}

    def downstream(self, node: str) -> set[str]:
        """The node, and those to which it has a path."""
        return {end for end, _ in self.signed(node)}

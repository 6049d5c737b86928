"""Removing the nodes that are neither cue nor readout and that only pass a signal on."""

from __future__ import annotations

from collections.abc import Iterable

from logicfit.errors import InputError
from logicfit.problem.contraction import DOWN, UP, Contraction, Side
from logicfit.values.dataset import Setup
from logicfit.values.network import Network


def compress(network: Network, setup: Setup, method: str) -> Network:
    """The network without its dead ends and relays. Cues and readouts always stay.

    A dead end has no predecessor or no successor. A relay has a single predecessor that is not
    also a successor, or the reverse, and its neighbours are joined with the signs multiplied.

    Args:
        method: "structural" repeats the rules until none applies, in an order that depends on no
            name. "caspo" visits each node once, in the order of the names. "none" does nothing.
    """
    if method == "none":
        return network
    if method not in ("structural", "caspo"):
        raise InputError(f"the compression must be structural, caspo or none, not {method!r}")
    observed = {*setup.cues, *setup.readouts}
    graph = Contraction(network)
    hidden = [node for node in network.nodes if node not in observed]
    if method == "caspo":
        for node in hidden:
            if graph.is_dead_end(node) or graph.anchor(node, UP) or graph.anchor(node, DOWN):
                graph.bypass(node)
    else:
        _Rounds(graph, hidden).run()
    return graph.network(observed)


class _Rounds:
    """Apply one rule at a time, to all the nodes that it suits at once.

    A round takes the dead ends, or else the first relay of each chain of relays. Those relays are
    never neighbours, so removing one changes nothing for another, and their order cannot matter.
    """

    def __init__(self, graph: Contraction, hidden: Iterable[str]) -> None:
        self.graph = graph
        self.hidden = set(hidden)
        self.dead_ends: set[str] = set()
        self.relays: dict[Side, dict[str, str]] = {UP: {}, DOWN: {}}
        # The relays that may have become first of their chain. They spare a scan in each round.
        self.pending: dict[Side, set[str]] = {UP: set(), DOWN: set()}
        self._review(self.hidden)

    def run(self) -> None:
        while True:
            if nodes := set(self.dead_ends):
                remove = self.graph.drop
            elif nodes := self._first_relays(UP) or self._first_relays(DOWN):
                remove = self.graph.bypass
            elif nodes := self._rings(UP) | self._rings(DOWN):
                remove = self.graph.drop
            else:
                return
            self.hidden -= nodes
            touched = set(nodes)
            for node in sorted(nodes):
                touched.update(self.graph.neighbours[UP][node], self.graph.neighbours[DOWN][node])
                remove(node)
            self._review(touched)

    def _review(self, nodes: Iterable[str]) -> None:
        for node in nodes:
            present = node in self.hidden
            if present and self.graph.is_dead_end(node):
                self.dead_ends.add(node)
            else:
                self.dead_ends.discard(node)
            for side, relays in self.relays.items():
                if present and (anchor := self.graph.anchor(node, side)):
                    relays[node] = anchor
                    self.pending[side].add(node)
                elif relays.pop(node, None) and present:
                    self.pending[side].update(self.graph.neighbours[-side][node])

    def _first_relays(self, side: Side) -> set[str]:
        relays, pending = self.relays[side], self.pending[side]
        self.pending[side] = set()
        return {node for node in pending if node in relays and relays[node] not in relays}

    def _rings(self, side: Side) -> set[str]:
        """The relays on closed rings, where no chain has a first relay.

        No signal enters such a ring, or none leaves it. Only names could say which of its nodes
        to keep, so it goes whole, like a dead end.
        """
        relays = self.relays[side]
        rings: set[str] = set()
        walks: dict[str, str] = {}
        for start in relays:
            node = start
            while node not in walks:
                walks[node] = start
                node = relays[node]
            while walks[node] == start and node not in rings:
                rings.add(node)
                node = relays[node]
        return rings

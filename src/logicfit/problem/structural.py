"""Structural compression, which loses and invents nothing.

Each rule keeps the predictions that models can make for the nodes that stay, at any `length`.
No rule gives a node more sources than some node had, and none depends on a name.

A *hidden* node is one that need not stay. A rule is applied to all the nodes that it suits at
once, and the rules are repeated until none removes a node.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from logicfit.problem.contraction import Contraction
from logicfit.values.dataset import Setup
from logicfit.values.graphs import reached
from logicfit.values.network import Edge, Network, edges_of


class Space(NamedTuple):
    """What decides which models a network has.

    Attributes:
        connected: Whether only connected models count. If not, a node with no rule is always off,
            and so its negation is a constant that is always on.
        delayed: Whether inputs can be delayed.
        absorbing: The nodes at which a model may have to use an input without effect.
    """

    setup: Setup
    connected: bool
    delayed: bool
    absorbing: frozenset[str] = frozenset()


def reduced(network: Network, space: Space, kept: set[str]) -> Network:
    """The network after the rules, with each of the `kept` nodes."""
    stimuli = set(space.setup.stimulated)
    # No model uses an edge into a stimulus, or a self-loop with no delay, so the rules ignore them.
    idle = {
        edge
        for edge in network.edges
        if edge.target in stimuli or (edge.source == edge.target and not space.delayed)
    }
    rest = _part(network, {*network.nodes, *kept}, without=idle)
    while True:
        while useless := (graph := _Graph(rest, kept)).useless(space):
            rest = _part(rest, set(rest.nodes) - useless)
        # A relay that can be delayed does more than pass a signal on. Delays add up along a path,
        # and a gate can hold both a node and its delayed relay, but never one node twice.
        if space.delayed or not (nodes := graph.relays(space) or graph.junctions()):
            break
        contraction = Contraction(rest)
        for node in nodes:
            contraction.bypass(node)
        rest = contraction.network(kept)
        # A path back to its own start is a cycle, which no model has.
        rest = _part(rest, set(rest.nodes), without={e for e in rest.edges if e.source == e.target})
    costs = {**rest.costs, **{edge: network.cost(edge) for edge in idle}}
    whole = Network((*rest.edges, *idle), rest.nodes, rest.gates, rest.paths, costs)
    return _part(whole, set(rest.nodes))


class _Graph:
    """The edges into and out of each node, and the rules that choose nodes from them."""

    def __init__(self, network: Network, kept: set[str]) -> None:
        self.network, self.kept = network, kept
        self.hidden = [node for node in network.nodes if node not in kept]
        self.into: dict[str, list[Edge]] = {node: [] for node in network.nodes}
        self.out: dict[str, list[Edge]] = {node: [] for node in network.nodes}
        for edge in network.edges:
            self.into[edge.target].append(edge)
            self.out[edge.source].append(edge)

    def useless(self, space: Space) -> set[str]:
        """The hidden nodes that cannot help any model. They go with their edges and gates.

        A node with no path to a node that stays changes no prediction. A node with no path from
        a cue is in no connected model. In the other space, a node that is off in every model only
        keeps gates from firing, as leaving those gates out does, unless it is negated.
        """
        arcs = [(edge.source, edge.target) for edge in self.network.edges]
        starts = [*space.setup.stimulated, *space.setup.activated]
        if space.connected:
            live = reached(starts, arcs)
        else:
            negative = [edge for edge in self.network.edges if edge.sign < 0]
            live = reached([*starts, *(edge.target for edge in negative)], arcs)
            live.update(edge.source for edge in negative)
        live |= self.kept
        return set(self.hidden) - reached(self.kept, ((t, s) for s, t in arcs if s in live))

    def relays(self, space: Space) -> list[str]:
        """The hidden nodes with one input that can be bypassed together, upstream first.

        Such a node can only copy its input, so its targets can as well read that input. Where
        models need not be connected it can also be off, so it stays if some target negates it.
        """
        relays = {
            node
            for node in self.hidden
            if len(self.into[node]) == 1
            and (space.connected or all(edge.sign > 0 for edge in self.out[node]))
        }
        while clashing := relays & set(self._clashing(signals := self._signals(relays), space)):
            relays -= clashing
        return [node for node in signals if node in relays]

    def junctions(self) -> list[str]:
        """The hidden nodes with several inputs whose only edge is the only one into its target.

        If that edge is positive, the target can only copy the node or be off, so it can as well
        have the node's rule. With another input, the target could mix that into the rule's gates,
        and a negated rule may need gates that the network does not allow.
        """
        return [
            node
            for node in self.hidden
            if len(self.into[node]) > 1
            and len(edges := self.out[node]) == 1
            and edges[0].sign > 0
            and len(self.into[edges[0].target]) == 1
        ]

    def _signals(self, relays: set[str]) -> dict[str, tuple[str, int]]:
        """For each node, the node that it copies and the sign. Any but a relay copies itself."""
        order = [node for node in self.network.nodes if node not in relays]
        signals = {node: (node, 1) for node in order}
        for node in order:
            origin, sign = signals[node]
            for edge in self.out[node]:
                if edge.target in relays:
                    signals[edge.target] = origin, sign * edge.sign
                    order.append(edge.target)
        return signals

    def _clashing(self, signals: Mapping[str, tuple[str, int]], space: Space) -> Iterator[str]:
        """The sources that must stay apart, although they bring a target the same node's signal.

        Parallel paths become one edge only if they have the same sign, because a gate can hold
        two relays but not one source with both signs. They never join one of the user's own
        edges, so that forbidding that edge still leaves the paths, nor do they shorten a declared
        gate. At an absorbing node, only one of them is bypassed: with two copies of a signal,
        `x OR (copy AND y)` uses y without effect.
        """
        declaring = {gate.target for gate in self.network.gates}
        for target, edges in self.into.items():
            parallel: dict[str, list[Edge]] = {}
            for edge in edges:
                parallel.setdefault(signals[edge.source][0], []).append(edge)
            for origin, some in parallel.items():
                if len(sources := {edge.source for edge in some}) > 1 and (
                    len({signals[edge.source][1] * edge.sign for edge in some}) > 1
                    or any(e.source == origin and e not in self.network.paths for e in some)
                    or target in declaring
                ):
                    yield from sources - {origin}
                elif target in space.absorbing and len(parallel) > 1:
                    yield from sources - {origin if origin in sources else min(sources)}


def _part(network: Network, nodes: set[str], without: Collection[Edge] = ()) -> Network:
    """These nodes with the edges among them, and the gates, paths and costs of those edges."""
    edges = {e for e in network.edges if e.source in nodes and e.target in nodes}.difference(
        without
    )
    return Network(
        tuple(edges),
        tuple(nodes),
        tuple(gate for gate in network.gates if edges.issuperset(edges_of(gate))),
        {edge: paths for edge, paths in network.paths.items() if edge in edges},
        {edge: cost for edge, cost in network.costs.items() if edge in edges},
    )

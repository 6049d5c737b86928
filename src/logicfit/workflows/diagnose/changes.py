"""The changes of one edge that are tried on a network."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network, edges_of


class Change(NamedTuple):
    """A change to the user's network.

    Attributes:
        kind: `add` or `flip`.
        edge: The edge as it is after the change.
    """

    kind: str
    edge: Edge


def possible_changes(network: Network, setup: Setup, any_node: bool) -> list[Change]:
    """Each flip of a sign, and each new edge between two nodes that are perturbed or measured.

    With `any_node`, a new edge may join any two nodes. An edge into a stimulus is left out, as no
    model can use it.
    """
    edges, stimuli = set(network.edges), set(setup.stimulated)
    nodes = network.nodes if any_node else setup.nodes
    changes = [Change("flip", _opposite(edge)) for edge in network.edges]
    changes += [
        Change("add", Edge(source, sign, target))
        for target in nodes
        for source in nodes
        if source != target
        for sign in (1, -1)
    ]
    return [one for one in changes if one.edge not in edges and one.edge.target not in stimuli]


def changed(network: Network, changes: Iterable[Change]) -> Network:
    """The network after these changes. A flipped edge keeps its cost and its declared gates."""
    changes = list(changes)
    flips = {_opposite(edge): edge for kind, edge in changes if kind == "flip"}
    if absent := flips.keys() - network.edges:
        raise InputError(f"the network has no edge {min(absent)} to flip")
    return rewired(network, flips, [edge for kind, edge in changes if kind == "add"])


def rewired(network: Network, moved: dict[Edge, Edge], added: Iterable[Edge] = ()) -> Network:
    """The network with further edges, and with some replaced by others into the same target."""

    def now(edge: Edge) -> Edge:
        return moved.get(edge, edge)

    return Network(
        (*map(now, network.edges), *added),
        network.nodes,
        tuple(gate_along(map(now, edges_of(gate))) for gate in network.gates),
        costs={now(edge): cost for edge, cost in network.costs.items()},
    )


def gate_along(edges: Iterable[Edge]) -> Gate:
    """The gate with an undelayed input for each of these edges, which share their target."""
    edges = sorted(edges)
    return Gate(edges[0].target, tuple(Input(source, sign) for source, sign, _ in edges))


def _opposite(edge: Edge) -> Edge:
    return edge._replace(sign=-edge.sign)

"""Removing nodes that are neither cue nor readout, and putting them back into a model."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from logicfit.errors import InputError
from logicfit.problem.contraction import DOWN, UP, Contraction
from logicfit.problem.structural import Space, reduced
from logicfit.values.dataset import Setup
from logicfit.values.graphs import reached
from logicfit.values.memories import memory
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Edge, Network


def compress(
    network: Network,
    setup: Setup,
    method: str,
    *,
    connected: bool = False,
    delay: int = 0,
    keep: Iterable[str] = (),
    wanted: Collection[Edge | Gate | str] = (),
) -> Network:
    """The network without the nodes that a method removes. Cues and readouts always stay.

    Args:
        method: "structural" changes no prediction that a model can make. "caspo" is caspo's
            method, which can add some and lose others. "none" does nothing.
        connected: Whether only connected models count, which lets "structural" remove more.
        delay: The longest delay that an input can have.
        keep: Further nodes that stay.
        wanted: The edges and gates that a model may be required to have, and the nodes that it may
            be required to switch on. "structural" keeps the ways to do that without effect.
    """
    if method == "none":
        return network
    named = set(keep).intersection(network.nodes)
    if method == "caspo":
        return _as_caspo(network, {*setup.nodes, *named})
    if method != "structural":
        raise InputError(f"the compression must be structural, caspo or none, not {method!r}")
    space = Space(setup, connected, delay > 0)
    if connected:
        # What is wanted must reach a readout, if need be through gates that change nothing.
        starts = [part if isinstance(part, str) else part.target for part in wanted]
        arcs = [(u, v) for u, _, v in network.edges if u not in setup.readouts]
        space = space._replace(absorbing=frozenset(reached(starts, arcs)))
    else:
        # Any source may be left off, to silence the gate that has a wanted edge.
        targets = {edge.target for edge in network.edges if edge in wanted}
        named.update(source for source, _, target in network.edges if target in targets)
    # Naming nodes that stay anyway must not change the network. Otherwise, forbidding one edge
    # of a learned model could change the sizes of the models that do not use it.
    usual = reduced(network, space, set(setup.nodes))
    return usual if named <= set(usual.nodes) else reduced(network, space, {*setup.nodes, *named})


def _as_caspo(network: Network, kept: set[str]) -> Network:
    """Visit each node once, in the order of the names, and remove dead ends and relays."""
    graph = Contraction(network)
    for node in network.nodes:
        if node not in kept and (
            graph.is_dead_end(node) or graph.anchor(node, UP) or graph.anchor(node, DOWN)
        ):
            graph.bypass(node)
    return graph.network(kept)


def decompress(model: Model, network: Network) -> Model | None:
    """A model of the user's network that gives each node of this model the same values.

    Where an edge stands for several paths, it takes the shortest.

    Args:
        network: The compressed network that `model` belongs to.

    Returns:
        None where a bypassed node would have to carry two different signals. That happens only
        after `caspo` compression.
    """
    gates: set[Gate] = set()
    signals: dict[str, object] = {}
    for target, rule in model.rules.items():
        paths = {one: _path(one, target, network) for gate in rule for one in gate.inputs}
        # The rule belongs to the node at which its inputs meet, and the rest of the way relays it.
        shared = _shared_end(list(paths.values()))
        if sum(edge.sign < 0 for edge in shared) % 2:
            return None
        last = {one: path[-len(shared) - 1] for one, path in paths.items()}
        for gate in rule:
            edges = sorted(last[one] for one in gate.inputs)
            inputs = tuple(Input(source, sign) for source, sign, _ in edges)
            gates.add(Gate(edges[0].target, inputs))
        # Each remaining edge is a gate, with the bypassed node on it and the signal of that node.
        carried: list[tuple[Edge, str, object]] = [(edge, edge.source, target) for edge in shared]
        for one, path in paths.items():
            sign = 1
            for edge in path[: -len(shared) - 1]:
                sign *= edge.sign
                carried.append((edge, edge.target, Input(one.source, sign)))
        for edge, bypassed, signal in carried:
            if signals.setdefault(bypassed, signal) != signal:
                return None
            gates.add(Gate(edge.target, (Input(edge.source, edge.sign),)))
    return Model(frozenset(gates), model.error, model.mse, setup=model.setup)


def _path(one: Input, target: str, network: Network) -> list[Edge]:
    """The user's edges behind an input. The first of them takes the input's delay."""
    edge = Edge(one.node, one.sign, target)
    first, *others = network.paths.get(edge, ((edge,),))[0]
    return [first._replace(source=memory(first.source, one.delay)), *others]


def _shared_end(paths: Sequence[Sequence[Edge]]) -> Sequence[Edge]:
    """The last edges that several paths have in common. A single path shares none."""
    length = 0
    while paths[1:] and len({path[-length - 1] for path in paths}) == 1:
        length += 1
    return paths[0][len(paths[0]) - length :]

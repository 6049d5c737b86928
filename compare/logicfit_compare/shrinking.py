"""Making a failing problem as small and plain as it can be while it still fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal
from itertools import compress, product, takewhile
from typing import TypeVar

from logicfit import Dataset, Edge, Network, Settings, Setup
from logicfit.testing import Instance

T = TypeVar("T")

_PLAIN_VALUES = (None, Decimal(0), Decimal(1))


def shrink(instance: Instance, fails: Callable[[Instance], bool]) -> Instance:
    """A problem on which `fails` holds, and stops holding after any one further simplification."""
    steps = _fewer_rows, _plainer_settings, _fewer_nodes, _fewer_edges, _fewer_roles, _plainer_data
    before = None
    while instance != before:
        before = instance
        for step in steps:
            while simpler := next((i for i in step(instance) if _readable(i) and fails(i)), None):
                instance = simpler
    return instance


def _readable(instance: Instance) -> bool:
    """Whether its files would be read: there is a treatment column, and a value."""
    return bool(instance.dataset.setup.cues and instance.dataset.observations)


def _without(items: Sequence[T], at: int) -> tuple[T, ...]:
    return (*items[:at], *items[at + 1 :])


def _put(items: Sequence[T], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])


def _fewer_rows(instance: Instance) -> Iterator[Instance]:
    data = instance.dataset
    for row in range(len(data.values)):
        conditions, values = _without(data.conditions, row), _without(data.values, row)
        yield replace(instance, dataset=Dataset(data.setup, conditions, values))


def _plainer_settings(instance: Instance) -> Iterator[Instance]:
    settings, plain = instance.settings, Settings(compress=instance.settings.compress)
    if settings.compress != "none":
        yield replace(instance, settings=replace(settings, compress="none"))
    for name in (field.name for field in fields(Settings)):
        if getattr(settings, name) != getattr(plain, name):
            yield replace(instance, settings=replace(settings, **{name: getattr(plain, name)}))


def _fewer_nodes(instance: Instance) -> Iterator[Instance]:
    """Without a node, and then with its neighbours joined in its place."""
    network, setup = instance.network, instance.dataset.setup
    for node in network.nodes:
        nodes = [other for other in network.nodes if other != node]
        kept = [edge for edge in network.edges if node not in (edge.source, edge.target)]
        into = [edge for edge in network.edges if edge.target == node != edge.source]
        out = [edge for edge in network.edges if edge.source == node != edge.target]
        joined = [Edge(a.source, a.sign * b.sign, b.target) for a, b in product(into, out)]
        roles = setup.stimuli, setup.inhibitors, setup.readouts
        dataset = _columns(instance.dataset, *([name != node for name in r] for r in roles))
        for edges in [kept, kept + joined] if joined else [kept]:
            yield replace(instance, network=_network(network, edges, nodes), dataset=dataset)


def _fewer_edges(instance: Instance) -> Iterator[Instance]:
    network = instance.network
    for at in range(len(network.gates)):
        yield replace(instance, network=replace(network, gates=_without(network.gates, at)))
    for at, edge in enumerate(network.edges):
        yield replace(instance, network=_network(network, _without(network.edges, at)))
        if edge.sign < 0:
            edges = _put(network.edges, at, edge._replace(sign=1))
            yield replace(instance, network=_network(network, edges))


def _fewer_roles(instance: Instance) -> Iterator[Instance]:
    setup = instance.dataset.setup
    roles = [[True] * len(names) for names in (setup.stimuli, setup.inhibitors, setup.readouts)]
    for role, flags in enumerate(roles):
        for at in range(len(flags)):
            kept = _put(roles, role, list(_put(flags, at, False)))
            yield replace(instance, dataset=_columns(instance.dataset, *kept))


def _plainer_data(instance: Instance) -> Iterator[Instance]:
    data = instance.dataset
    for row, (condition, values) in enumerate(zip(data.conditions, data.values, strict=True)):
        for cue in compress(range(len(condition)), condition):
            conditions = _put(data.conditions, row, _put(condition, cue, 0))
            yield replace(instance, dataset=replace(data, conditions=conditions))
        for at, value in enumerate(values):
            for plainer in _plainer(value):
                changed = _put(data.values, row, _put(values, at, plainer))
                yield replace(instance, dataset=replace(data, values=changed))


def _plainer(value: Decimal | None) -> Sequence[Decimal | None]:
    if value is None or value in _PLAIN_VALUES:
        return _PLAIN_VALUES[: _PLAIN_VALUES.index(value)]
    rounded = round(value, 1), round(value, 2)
    return [*_PLAIN_VALUES, *takewhile(value.__ne__, rounded)]


def _network(like: Network, edges: Sequence[Edge], nodes: Iterable[str] | None = None) -> Network:
    """These edges, with the declared gates that they still support."""
    gates = (g for g in like.gates if all((*given, g.target) in edges for given in g.inputs))
    return Network(tuple(edges), like.nodes if nodes is None else tuple(nodes), tuple(gates))


def _columns(
    data: Dataset, stimuli: list[bool], inhibitors: list[bool], readouts: list[bool]
) -> Dataset:
    """The data with only the flagged cues and readouts."""
    setup = data.setup
    return Dataset(
        Setup(
            tuple(compress(setup.stimuli, stimuli)),
            tuple(compress(setup.inhibitors, inhibitors)),
            tuple(compress(setup.readouts, readouts)),
        ),
        tuple(tuple(compress(condition, stimuli + inhibitors)) for condition in data.conditions),
        tuple(tuple(compress(values, readouts)) for values in data.values),
    )

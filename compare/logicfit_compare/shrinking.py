"""Making a failing problem as small and plain as it can be while it still fails."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import fields, replace
from decimal import Decimal
from itertools import compress, product, takewhile
from typing import Any, NamedTuple, TypeVar

from logicfit import Dataset, Edge, InputError, Network, Settings, Setup
from logicfit.problem.problem import compile_problem
from logicfit.testing import Instance
from logicfit.values.treatments import EFFECTS, Treatment

T = TypeVar("T")

_PLAIN_ROLES = ("stimuli", "inhibitors", "readouts")
_PLAIN_VALUES = (None, Decimal(0), Decimal(1))


def shrink(instance: Instance, fails: Callable[[Instance], bool]) -> Instance:
    """A problem on which `fails` holds, and stops holding after any one further simplification."""
    steps = (
        *(_fewer_times, _fewer_rows, _plainer_settings, _fewer_nodes, _fewer_edges),
        *(_fewer_roles, _plainer_data),
    )
    before = None
    while instance != before:
        before = instance
        for step in steps:
            while simpler := next((i for i in step(instance) if _readable(i) and fails(i)), None):
                instance = simpler
    return instance


def _readable(instance: Instance) -> bool:
    """Whether its files and options would be read.

    There is a treatment column, and a value at each time. The network has what the demands name.
    """
    data = instance.dataset
    rows = zip(data.row_steps, data.values, strict=True)
    observed = {step for step, values in rows if any(value is not None for value in values)}
    if not data.setup.cues or len(observed) < data.setup.steps:
        return False
    try:
        compile_problem(instance.network, data, instance.settings)
    except InputError:
        return False
    return True


def _without(items: Sequence[T], at: int) -> tuple[T, ...]:
    return (*items[:at], *items[at + 1 :])


def _put(items: Sequence[T], at: int, item: T) -> tuple[T, ...]:
    return (*items[:at], item, *items[at + 1 :])


def _fewer_times(instance: Instance) -> Iterator[Instance]:
    times = instance.dataset.setup.times
    for gone in range(len(times)):
        data = instance.dataset
        data = data.take(row for row, step in enumerate(data.steps) if step != gone)
        if len(times) > 2:
            setup = replace(data.setup, times=_without(times, gone))
            data = replace(data, setup=setup, steps=tuple(s - (s > gone) for s in data.steps))
        else:
            data = replace(data, setup=replace(data.setup, times=()), steps=())
        yield replace(instance, dataset=data)


def _fewer_rows(instance: Instance) -> Iterator[Instance]:
    rows = range(len(instance.dataset.values))
    for row in rows:
        yield replace(instance, dataset=instance.dataset.take(_without(rows, row)))


def _plainer_settings(instance: Instance) -> Iterator[Instance]:
    settings, plain = instance.settings, Settings(compress=instance.settings.compress)
    if settings.compress != "none":
        yield replace(instance, settings=replace(settings, compress="none"))
    for name in (field.name for field in fields(Settings)):
        if getattr(settings, name) != getattr(plain, name):
            yield replace(instance, settings=replace(settings, **{name: getattr(plain, name)}))
    for name in "require", "forbid", "constraints":
        for at in range(len(demands := getattr(settings, name))):
            fewer: dict[str, Any] = {name: _without(demands, at)}
            yield replace(instance, settings=replace(settings, **fewer))


def _fewer_nodes(instance: Instance) -> Iterator[Instance]:
    """Without a node, and then with its neighbours joined in its place."""
    network, setup = instance.network, instance.dataset.setup
    for node in network.nodes:
        nodes = [other for other in network.nodes if other != node]
        kept = [edge for edge in network.edges if node not in (edge.source, edge.target)]
        into = [edge for edge in network.edges if edge.target == node != edge.source]
        out = [edge for edge in network.edges if edge.source == node != edge.target]
        joined = [Edge(a.source, a.sign * b.sign, b.target) for a, b in product(into, out)]
        dataset = _with_roles(instance.dataset, [r for r in _roles(setup) if r.node != node])
        for edges in [kept, kept + joined] if joined else [kept]:
            yield replace(instance, network=_network(network, edges, nodes), dataset=dataset)


def _fewer_edges(instance: Instance) -> Iterator[Instance]:
    network = instance.network
    for at in range(len(network.gates)):
        yield replace(instance, network=replace(network, gates=_without(network.gates, at)))
    for edge in network.costs:
        costs = {other: cost for other, cost in network.costs.items() if other != edge}
        yield replace(instance, network=replace(network, costs=costs))
    for at, edge in enumerate(network.edges):
        yield replace(instance, network=_network(network, _without(network.edges, at)))
        if edge.sign < 0:
            edges = _put(network.edges, at, edge._replace(sign=1))
            yield replace(instance, network=_network(network, edges))


def _fewer_roles(instance: Instance) -> Iterator[Instance]:
    roles = _roles(instance.dataset.setup)
    for at in range(len(roles)):
        yield replace(instance, dataset=_with_roles(instance.dataset, _without(roles, at)))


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
    """These edges, with their costs and the declared gates that they still support."""
    return Network(
        tuple(edges),
        like.nodes if nodes is None else tuple(nodes),
        tuple(g for g in like.gates if all((*given, g.target) in edges for given in g.inputs)),
        costs={edge: cost for edge, cost in like.costs.items() if edge in edges},
    )


class _Role(NamedTuple):
    """A node's place in a field of the setup, or of one of its treatments."""

    node: str
    field: str
    treatment: str | None = None


def _roles(setup: Setup) -> list[_Role]:
    return [
        *(_Role(node, field) for field in _PLAIN_ROLES for node in getattr(setup, field)),
        *(_Role(n, f, t.name) for t in setup.treatments for f in EFFECTS for n in getattr(t, f)),
    ]


def _with_roles(data: Dataset, roles: Sequence[_Role]) -> Dataset:
    """The data with only these roles, and only the columns that still have one."""

    def nodes(field: str, treatment: str | None = None) -> tuple[str, ...]:
        return tuple(role.node for role in roles if role[1:] == (field, treatment))

    setup = data.setup
    stimuli, inhibitors, readouts = map(nodes, _PLAIN_ROLES)
    treatments = [Treatment(t.name, *(nodes(f, t.name) for f in EFFECTS)) for t in setup.treatments]
    acting = [any(treatment[1:]) for treatment in treatments]
    cues = [*(n in stimuli for n in setup.stimuli), *(n in inhibitors for n in setup.inhibitors)]
    measured = [name in readouts for name in setup.readouts]
    return replace(
        data,
        setup=Setup(
            stimuli,
            inhibitors,
            readouts,
            treatments=tuple(compress(treatments, acting)),
            times=setup.times,
        ),
        conditions=tuple(tuple(compress(row, cues + acting)) for row in data.conditions),
        values=tuple(tuple(compress(row, measured)) for row in data.values),
    )

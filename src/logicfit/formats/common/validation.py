"""Checks on networks and data sets that were built in Python and not read from a file."""

from __future__ import annotations

from collections import Counter
from decimal import Decimal

from logicfit.errors import InputError
from logicfit.formats.common.numbers import to_decimal
from logicfit.messages import nearest, quoted
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.network import Edge, Network
from logicfit.values.treatments import Treatment

MAX_NAME_LENGTH = 500


def valid_name(name: object) -> str:
    """A node's name, which must survive being written on one line of a file."""
    if not (isinstance(name, str) and name and name.isprintable() and name == name.strip()):
        raise InputError(
            f"{quoted(name)} cannot name a node: a name is printable text with no space at its ends"
        )
    if len(name) > MAX_NAME_LENGTH:
        raise InputError(f"{quoted(name)} is past the limit of {MAX_NAME_LENGTH} characters")
    return name


def valid_network(network: Network) -> Network:
    """The network, if its names, signs and declared gates are sound."""
    for node in network.nodes:
        valid_name(node)
    for source, sign, target in network.edges:
        if sign not in (1, -1):
            raise InputError(f"the edge from {source} to {target} has sign {sign!r}, not 1 or -1")
    edges = set(network.edges)
    for gate in network.gates:
        sources = [source for source, _ in gate.inputs]
        if not sources or sources != sorted(set(sources)):
            raise InputError(f"the gate {gate} must have its inputs sorted, and each source once")
        if any(Edge(source, sign, gate.target) not in edges for source, sign in gate.inputs):
            raise InputError(f"the gate {gate} has an input that is not an edge of the network")
    return network


def valid_setup(given: Setup) -> Setup:
    """The setup in tuples and Decimals, if it has no name twice and its times are in order."""
    treatments = tuple(
        Treatment(valid_name(name), *((t,) if isinstance(t, str) else tuple(t) for t in targets))
        for name, *targets in given.treatments
    )
    lists = tuple(given.stimuli), tuple(given.inhibitors), tuple(given.readouts)
    roles = zip(("stimulus", "inhibitor", "readout"), lists, strict=True)
    for role, names in *roles, ("treatment", tuple(one.name for one in treatments)):
        for name, uses in Counter(names).items():
            if uses > 1:
                raise InputError(f"the setup has the {role} {name} {uses} times")
    times = tuple(time for time in map(to_decimal, given.times) if time is not None)
    if len(times) == 1 or len(set(times)) != len(given.times) or list(times) != sorted(times):
        raise InputError("the setup's times must be two or more different numbers, in order")
    return Setup(*lists, treatments=treatments, times=times)


def valid_dataset(dataset: Dataset, network: Network) -> Dataset:
    """The data set in tuples, ints and Decimals, if it suits the network."""
    setup = valid_setup(dataset.setup)
    nodes = set(network.nodes)
    roles = {
        "stimulus": setup.stimulated,
        "inhibitor": setup.inhibited,
        "activated node": setup.activated,
        "readout": setup.readouts,
    }
    for role, names in roles.items():
        for name in names:
            if name not in nodes:
                near = nearest(str(name), nodes)
                raise InputError(f"the network has no node for the {role} {name}{near}")
    if len(dataset.conditions) != len(dataset.values):
        raise InputError(
            f"the data set has {len(dataset.conditions)} conditions for {len(dataset.values)} rows"
            " of values"
        )
    conditions: list[Condition] = []
    values: list[tuple[Decimal | None, ...]] = []
    cues = len(setup.cues)
    for number, (doses, row) in enumerate(zip(dataset.conditions, dataset.values, strict=True), 1):
        try:
            if len(doses) != cues or not {0, 1}.issuperset(doses):
                raise InputError(f"the condition must be 0 or 1 for each of the {cues} cues")
            if len(row) != len(setup.readouts):
                raise InputError(
                    f"there must be a value for each of {len(setup.readouts)} readouts"
                )
            conditions.append(tuple(map(int, doses)))
            values.append(tuple(map(_valid_value, row)))
        except InputError as error:
            raise InputError(f"the data set, row {number}: {error}") from None
    steps = tuple(map(int, dataset.steps))
    return Dataset(setup, tuple(conditions), tuple(values), to_decimal(dataset.time), steps)


def _valid_value(value: object) -> Decimal | None:
    number = to_decimal(value)
    if number is not None and not 0 <= number <= 1:
        raise InputError(
            f"{quoted(str(number))} is outside [0, 1]. Raw data needs `logicfit.normalize`"
        )
    return number

"""Reading what a user demands of the models: the edges, gates and values that the settings name."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from logicfit.arguments import amount
from logicfit.errors import InputError
from logicfit.messages import listing, nearest
from logicfit.problem.constraints import Constraint, On, Statement
from logicfit.problem.settings import Settings
from logicfit.values.dataset import Condition, Setup
from logicfit.values.labels import parse_label
from logicfit.values.model import Gate, nodes_of
from logicfit.values.network import Edge, Network, edges_of, parse_edge

_LISTS = ("require", "forbid", "constraints")


class Reading(NamedTuple):
    """A node in one condition at one time."""

    node: str
    condition: Condition
    step: int


class Named(NamedTuple):
    """What each statement in the settings refers to."""

    parts: dict[Statement, Edge | Gate | Reading]

    @property
    def edges(self) -> list[Edge]:
        """The named edges, and those of the named gates."""
        edges = [part for part in self.parts.values() if isinstance(part, Edge)]
        gates = [part for part in self.parts.values() if isinstance(part, Gate)]
        return [*edges, *(edge for gate in gates for edge in edges_of(gate))]

    @property
    def readings(self) -> list[Reading]:
        return [part for part in self.parts.values() if isinstance(part, Reading)]

    @property
    def nodes(self) -> set[str]:
        ends = {node for source, _, target in self.edges for node in (source, target)}
        return ends | {reading.node for reading in self.readings}

    def wanted(self, settings: Settings) -> list[Edge | Gate | str]:
        """The edges and gates that help a model meet some demand, and such readings' nodes."""
        helpful = (one for given in settings.constraints for w, one in given.terms if w < 0)
        parts = (self.parts[statement] for statement in (*settings.require, *helpful))
        return [part.node if isinstance(part, Reading) else part for part in parts]


def read_statements(network: Network, setup: Setup, settings: Settings) -> Named:
    """Parse the statements of `require`, `forbid` and `constraints`.

    Raises:
        InputError: One is malformed, or names a node, a cue or a time that does not exist.
    """
    parts: dict[Statement, Edge | Gate | Reading] = {}
    known = set(network.nodes)
    for statement in _statements(settings):
        part: Edge | Gate | Reading
        if isinstance(statement, On):
            part, nodes = _reading(statement, setup), {statement.node}
        elif "<-" in statement:
            part = parse_label(statement)
            if setup.steps == 1 and {source for source, _ in part.inputs} <= known:
                part = part.without_memories()
            nodes = nodes_of([part])
        else:
            part = parse_edge(statement, known)
            nodes = {part.source, part.target}
        if unknown := nodes - known:
            name = min(unknown)
            raise InputError(f"{statement}: the network has no node {name}{nearest(name, known)}")
        parts[statement] = part
    return Named(parts)


def refuse_absent_edges(named: Named, network: Network) -> None:
    """A demand on an edge that the network lacks is a mistake, such as a wrong sign."""
    if absent := set(named.edges).difference(network.edges):
        edge = min(absent)
        others = [other for other in network.edges if other.target == edge.target]
        raise InputError(
            f"the network has no edge {edge}."
            f" Its edges into {edge.target}, after compression: {listing(others) or 'none'}"
        )


def _statements(settings: Settings) -> Iterator[Statement]:
    yield from settings.require
    yield from settings.forbid
    for constraint in settings.constraints:
        yield from (statement for _, statement in constraint.terms)


def _reading(statement: On, setup: Setup) -> Reading:
    roles = (
        ("stimulus", statement.stimuli, setup.stimuli),
        ("inhibitor", statement.inhibitors, setup.inhibitors),
        ("treatment", statement.treatments, [treatment.name for treatment in setup.treatments]),
    )
    condition: list[int] = []
    for role, applied, cues in roles:
        if unknown := set(applied).difference(cues):
            name = min(unknown)
            raise InputError(f"{statement}: the data has no {role} {name}{nearest(name, cues)}")
        condition += [int(cue in applied) for cue in cues]
    step = setup.steps - 1
    if statement.time is not None:
        if (time := amount("time", statement.time)) not in setup.times:
            raise InputError(f"{statement}: {time} is not one of the times of a time course")
        step = setup.times.index(time)
    return Reading(statement.node, tuple(condition), step)


class Demand(NamedTuple):
    """One thing that the settings ask of every model.

    Attributes:
        setting: `require`, `forbid`, `constraints` or `max_size`.
        item: Which of that setting's items it is. None for `max_size`.
    """

    setting: str
    item: str | Constraint | None

    def describe(self, settings: Settings) -> str:
        """The demand as the user gave it."""
        if self.setting == "constraints":
            return f"the constraint {self.item}"
        return f"--{self.setting} {self.item}" if self.item else f"--max-size {settings.max_size}"


MAX_SIZE = Demand("max_size", None)


def demands_of(settings: Settings) -> list[Demand]:
    """All that the settings ask."""
    listed = [Demand(name, item) for name in _LISTS for item in getattr(settings, name)]
    return listed if settings.max_size is None else [*listed, MAX_SIZE]


def with_only(settings: Settings, demands: Collection[Demand]) -> Settings:
    """The settings without their other demands."""
    kept: dict[str, Any] = {
        name: tuple(item for setting, item in demands if setting == name) for name in _LISTS
    }
    bounded = MAX_SIZE in demands
    return replace(settings, **kept, max_size=settings.max_size if bounded else None)

"""What `require`, `forbid` and `constraints` ask of a model, written from the definitions."""

from __future__ import annotations

from collections.abc import Container
from decimal import Decimal
from typing import NamedTuple

from logicfit.problem.constraints import On
from logicfit.problem.settings import Settings
from logicfit.values.dataset import Condition, Setup
from logicfit.values.labels import parse_label
from logicfit.values.model import Gate
from logicfit.values.network import Edge, parse_edge


class Value(NamedTuple):
    """A node in one condition, at the time with this number."""

    node: str
    condition: Condition
    time: int


Part = Edge | Gate | Value
"""What a model has or lacks: a gate, a gate with this edge at any delay, or a value that is 1."""


class Demand(NamedTuple):
    """The weights of the parts that a model has add up to at most `limit`.

    Attributes:
        text: The demand as a message names it.
    """

    text: str
    terms: tuple[tuple[int, Part], ...]
    limit: int

    @property
    def nodes(self) -> set[str]:
        """The nodes that it names."""
        nodes = set()
        for _, part in self.terms:
            if isinstance(part, Gate):
                nodes |= {part.target, *(one.node for one in part.inputs)}
            else:
                nodes |= {part.node} if isinstance(part, Value) else {part.source, part.target}
        return nodes

    @property
    def wanted(self) -> list[Edge | Gate | str]:
        """The edges and gates that help a model meet it, and the nodes of such values."""
        return [part.node if isinstance(part, Value) else part for w, part in self.terms if w < 0]


def demands_of(settings: Settings, setup: Setup, nodes: Container[str]) -> list[Demand]:
    """The demands that the settings make on a network with these nodes, apart from `max_size`."""

    def part(statement: str | On) -> Part:
        if isinstance(statement, On):
            return _value(statement, setup)
        if "<-" not in statement:
            return parse_edge(statement, nodes)
        gate = parse_label(statement)
        return gate.without_memories() if all(s in nodes for s, _ in gate.inputs) else gate

    return [
        *(Demand(f"--require {text}", ((-1, part(text)),), -1) for text in settings.require),
        *(Demand(f"--forbid {text}", ((1, part(text)),), 0) for text in settings.forbid),
        *(
            Demand(f"the constraint {one}", tuple((w, part(s)) for w, s in one.terms), one.limit)
            for one in settings.constraints
        ),
    ]


def _value(statement: On, setup: Setup) -> Value:
    condition = (
        *(int(name in statement.stimuli) for name in setup.stimuli),
        *(int(name in statement.inhibitors) for name in setup.inhibitors),
        *(int(one.name in statement.treatments) for one in setup.treatments),
    )
    if statement.time is None:
        return Value(statement.node, condition, max(len(setup.times) - 1, 0))
    return Value(statement.node, condition, setup.times.index(Decimal(str(statement.time))))

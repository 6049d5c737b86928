"""Treatments, and what applying cues does to the nodes."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, NamedTuple, Protocol, Self, TypeVar


class Boolean(Protocol):
    """Anything with the Boolean operators: 0 or 1, an int with a bit per condition, a BDD."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __invert__(self) -> Self: ...


B = TypeVar("B", bound=Boolean)

EFFECTS = ("stimulates", "inhibits", "activates")
"""What a treatment can do to a node. Each is a field of `Treatment`."""


class Treatment(NamedTuple):
    """A named cue, such as a drug or a mutation, and the nodes that it acts on.

    Attributes:
        stimulates: Nodes that it makes stimuli. They have no rule, and are off unless stimulated.
        inhibits: Nodes that are off where it is applied, whatever else is applied.
        activates: Nodes that are on where it is applied, and follow their rules elsewhere.
    """

    name: str
    stimulates: tuple[str, ...] = ()
    inhibits: tuple[str, ...] = ()
    activates: tuple[str, ...] = ()

    @property
    def targets(self) -> tuple[str, ...]:
        """All the nodes that it acts on."""
        return *self.stimulates, *self.inhibits, *self.activates


class Clamps(NamedTuple, Generic[B]):
    """For each node that some cue acts on, where it is stimulated, inhibited or activated."""

    stimulated: Mapping[str, B]
    inhibited: Mapping[str, B]
    activated: Mapping[str, B]

    def value(self, node: str, fires: B) -> B:
        """A node's value, where `fires` is the value of its rule."""
        value = self.stimulated.get(node, fires)
        if node in self.activated:
            value = value | self.activated[node]
        return value & ~self.inhibited[node] if node in self.inhibited else value

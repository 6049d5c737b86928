"""Sorting a family's models by behavior, without listing them.

This is dynamic programming over each diagram, in the style of frontier-based search. The walk takes
the layers in turn. For each path so far it keeps only the *frontier*: the signals of the readouts,
and of the nodes that later layers read. Paths that reach one vertex with the same frontier have the
same future, so they are counted and go on as one. After the last layer the frontier holds the
readouts' signals alone, and those are the behavior. docs/families.md has a worked example.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal

from logicfit.family.buckets import Bucket, Part
from logicfit.family.diagram import Layer
from logicfit.family.layout import Layout
from logicfit.family.signals import Frontier, Signals
from logicfit.solving.backend import Stopped
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate

MAX_BEHAVIORS = 1_000_000
"""The most behaviors, or frontiers in one layer, to hold."""

_CHECK_EVERY = 256


@dataclass(slots=True)
class _Paths:
    """The paths that reach one vertex with one frontier: how many, and the least selection."""

    count: int
    least: int


_States = dict[int, dict[Frontier, _Paths]]
"""The paths through the layers so far, by the vertex that they reach and then by frontier."""


@dataclass(slots=True)
class Tally:
    """The models of one behavior: how many, and the selection and the bucket of the smallest."""

    models: int
    selection: int
    bucket: Bucket

    @property
    def rank(self) -> tuple[int | float | Decimal, int | Decimal, int]:
        """Best first. Models from a file of caspo's have no error, and may have no mse."""
        return self.bucket.error or self.bucket.mse or 0, self.bucket.size, self.selection


class Walk:
    """Tallies the behaviors of a family, one part after another."""

    def __init__(
        self, candidates: Sequence[Gate], setup: Setup, layout: Layout, check: Callable[[], None]
    ) -> None:
        self._signals, self._check = Signals(candidates, setup, layout), check
        self.tallies: dict[Frontier, Tally] = {}

    def add(self, part: Part) -> None:
        """Count the models of one part. If `check` raises, none of them is counted."""
        if len(self.tallies) > MAX_BEHAVIORS:
            raise Stopped("max-behaviors")
        self._check()
        states = {0: {self._signals.start: _Paths(1, 0)}}
        for number, layer in enumerate(part.diagram.layers):
            states = self._advance(states, number, layer)
        for vertex, frontiers in states.items():
            if bucket := part.buckets.get(part.diagram.sizes[vertex]):
                for behavior, paths in frontiers.items():
                    tally = self.tallies.setdefault(behavior, Tally(0, paths.least, bucket))
                    tally.models += paths.count * bucket.weight
                    if (bucket.size, paths.least) < (tally.bucket.size, tally.selection):
                        tally.selection, tally.bucket = paths.least, bucket

    def _advance(self, states: _States, number: int, layer: Layer) -> _States:
        """Extend every path by each rule that the layer with this number offers it."""
        signals, following = self._signals, _States()
        last_used, extended = signals.last_used[number], 0
        for vertex, frontiers in states.items():
            for frontier, paths in frontiers.items():
                if not (extended := extended + 1) % _CHECK_EVERY:
                    self._check()
                    if sum(map(len, following.values())) > MAX_BEHAVIORS:
                        raise Stopped("max-behaviors")
                some_pending = min(frontier) < 0
                for options, next_vertex in layer[vertex]:
                    reached = following.setdefault(next_vertex, {})
                    for entry, rules, least_rule in signals.outcomes(number, options, frontier):
                        updated = list(frontier)
                        updated[number] = entry
                        if some_pending or entry < 0:
                            signals.resolve(number, updated)
                        else:
                            for node in last_used:
                                updated[node] = 0
                        count, least = paths.count * rules, paths.least | least_rule
                        if merged := reached.get(key := tuple(updated)):
                            merged.count += count
                            merged.least = min(merged.least, least)
                        else:
                            reached[key] = _Paths(count, least)
        return following

"""How good a run's models were, and how early: its rank, its gap and its primal integral."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction

from logicfit.problem.settings import Settings
from logicfit.workflows.learn.result import relative_gap
from logicfit_compare.benchmark.runs import Event, Row


def rank(found: Row | Event, settings: Settings) -> tuple[Fraction, Fraction]:
    """What a search minimizes: its objective (the error with any penalty), and then the size."""
    assert found.error is not None and found.size is not None
    factor = 1 if settings.discretization in ("binary", "exact") else settings.factor
    size = Fraction(found.size)
    return Fraction(found.error) + Fraction(settings.penalty) * factor**2 * size, size


def with_quality(row: Row, rivals: Sequence[Row], settings: Settings, time_limit: float) -> Row:
    """The row with its `gap`, and with its `primal_integral` against the best of its rivals."""
    gap = None
    if row.error is not None and row.bound is not None:
        gap = relative_gap(rank(row, settings)[0], row.bound)
    models = [other for other in rivals if other.error is not None]
    best = min((rank(other, settings)[0] for other in models), default=None)
    # Only a backend that has started reports its states, and from then on each of its models.
    # Where it has proved that there is no model, there was none to find early.
    if row.states is None or (row.proved and best is None):
        return replace(row, gap=gap)
    return replace(row, gap=gap, primal_integral=_integral(row.events, best, settings, time_limit))


def _integral(
    events: Sequence[Event], best: Fraction | None, settings: Settings, time_limit: float
) -> float:
    """The area under the relative gap to the best known model, which is 1 before any model."""
    area, since, gap = 0.0, 0.0, 1.0
    for event in events:
        if event.error is not None and best is not None and event.seconds < time_limit:
            area += gap * (event.seconds - since)
            since, gap = event.seconds, relative_gap(rank(event, settings)[0], best)
    return area + gap * (time_limit - since)

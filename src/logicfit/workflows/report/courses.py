"""Each readout's measured course beside the predicted one, as a grid of small charts."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import partial
from math import ceil

from logicfit.drawing.axes import Axis
from logicfit.drawing.canvas import BLUE, FAINT, INK, MUTED, ORANGE, Canvas
from logicfit.drawing.charts import Plot, Point, Series, draw_series, legend_entry
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import draw_legend
from logicfit.drawing.text import short
from logicfit.values.dataset import Condition
from logicfit.workflows.report.cues import cue_order, draw_cues, label_margin
from logicfit.workflows.report.fit import Column, Fit
from logicfit.workflows.report.heatmap import (
    MOST_READOUTS,
    PANEL_WIDTH,
    Panelled,
    part_shown,
    parts,
)
from logicfit.workflows.report.wording import applied, written

MOST_CONDITIONS, MOST_POINTS = 80, 10_000

_HEIGHT, _GAP, _SCALE = 40, 3, 14
_LEVELS = Axis("", 0, 1, {})


def courses(fit: Fit, notes: Iterable[str] = ()) -> Panelled:
    """A row for each readout and a column for each condition. Times are evenly spaced."""
    errors: dict[Condition, float] = {}
    for column in fit.observed:
        error = sum(row[column].error for row in fit.cells.values())
        errors[column.condition] = errors.get(column.condition, 0) + error
    readouts = fit.worst_readouts(MOST_READOUTS)
    most = min(MOST_CONDITIONS, ceil(MOST_POINTS / (len(readouts) * fit.setup.steps)))
    worst = sorted(errors, key=errors.__getitem__, reverse=True)[:most]
    conditions = sorted(worst or [fit.columns[0].condition], key=partial(cue_order, fit.setup))
    notes = [
        *notes,
        *part_shown(len(conditions), len(errors), "conditions"),
        *part_shown(len(readouts), len(fit.cells), "readouts"),
    ]
    left, width = label_margin(fit.setup, [*readouts, "time"]), min(96, 22 + 9 * fit.setup.steps)
    draw = partial(_figure, fit, readouts, left, width, notes)
    split = parts(len(conditions), int((PANEL_WIDTH - left - _SCALE) / width))
    return Panelled(draw(conditions), [draw(conditions[part]) for part in split if split[1:]])


def _figure(
    fit: Fit,
    readouts: Sequence[str],
    left: float,
    width: float,
    notes: Sequence[str],
    conditions: Sequence[Condition],
) -> Figure:
    canvas, times = Canvas(), list(map(written, fit.setup.times))
    steps = Axis("", 0, len(times) - 1, {})
    starts = {condition: left + at * width for at, condition in enumerate(conditions)}
    right = left + len(conditions) * width
    dots = [(x + (width - _GAP) / 2, condition) for condition, x in starts.items()]
    y = draw_cues(canvas, fit.setup, dots, (left, 0)) + 6
    for readout in readouts:
        canvas.text(left - 8, y + _HEIGHT / 2, short(readout), 11, "end")
        cells, lines = canvas.group(class_="cells"), canvas.group(pointer_events="none")
        for condition, x in starts.items():
            plot = Plot(steps, _LEVELS, x, y, width - _GAP, _HEIGHT - _GAP, padding=5)
            tip = _describe(fit, readout, condition)
            cells.box(x, y, plot.width, plot.height, "white", tip, stroke=FAINT)
            for series in _series(fit, readout, condition):
                draw_series(lines, plot, series)
        for level in 0, 1:
            canvas.text(right + 2, plot.at(0, level)[1], str(level), 9, fill=MUTED)
        y += _HEIGHT
    canvas.text(left - 8, y + 6, "time", 11, "end")
    span = f"{times[0]} to {times[-1]} in each chart, with the {len(times)} times at equal steps"
    end = canvas.label(left, y + 6, span)
    key = (
        Series("measured", [Point(0, 0, radius=2)], "line", INK, thickness=1),
        Series("misfit", [Point(0, 0)], "scatter", ORANGE),
        _predicted(f"predicted by {fit.predictor}", []),
    )
    edge = max(right + _SCALE, end)
    edge, y = draw_legend(canvas, map(legend_entry, key), left, y + 16, edge)
    return canvas.figure("Time courses", edge, y, notes)


def _series(fit: Fit, readout: str, condition: Condition) -> list[Series]:
    cells = [fit.cells[readout][Column(condition, step)] for step in range(fit.setup.steps)]
    measured = [
        Point(step, cell.measured, radius=1.3, interval=_spread(cell.values))
        for step, cell in enumerate(cells)
        if cell.values
    ]
    misfits = [Point(at, cell.measured, radius=2.2) for at, cell in enumerate(cells) if cell.misfit]
    return [
        _predicted("", [Point(step, cell.predicted, radius=0) for step, cell in enumerate(cells)]),
        Series("", measured, "line", INK, thickness=1),
        Series("", misfits, "scatter", ORANGE),
    ]


def _predicted(name: str, points: Sequence[Point]) -> Series:
    return Series(name, points, "line", BLUE, opacity=0.4, thickness=4)


def _spread(values: Sequence[float]) -> tuple[float, float] | None:
    return (min(values), max(values)) if values[1:] else None


def _describe(fit: Fit, readout: str, condition: Condition) -> str:
    lines = [f"{readout}, {applied(fit.setup, condition)}"]
    for step, time in enumerate(fit.setup.times):
        cell = fit.cells[readout][Column(condition, step)]
        lines.append(
            f"at {written(time)}: measured {cell.replicates}, predicted {cell.predicted:.2f}"
        )
    return "\n".join(lines)

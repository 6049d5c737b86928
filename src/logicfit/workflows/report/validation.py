"""Cross-validation and the bootstrap, from the rows of crossval.csv and bootstrap.csv."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicfit.drawing.canvas import BLUE, MUTED, ORANGE, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import text_width
from logicfit.workflows.report.charts import ticks

Row = Mapping[str, Any]
"""A row's cells: text if it comes from a file, and numbers if from Python."""

MOST_TRIALS = 24

_WIDTH, _ROW = 280, 22


class _Line(NamedTuple):
    label: str
    held_out: float
    colour: str
    spread: float = 0
    training: float | None = None


def flags(row: Row) -> str:
    """The settings that a row was tried with."""
    values = {name: float(row[name]) for name in ("length", "fit", "fit_abs", "size")}
    words = (f"--{name.replace('_', '-')} {value:g}" for name, value in values.items() if value)
    return " ".join(words) or "optimal models"


def crossval_figure(trials: Sequence[Row]) -> Figure:
    """The held-out error of the best settings tried, above that of the constant predictors."""
    canvas = Canvas()
    kept = sorted(trials, key=lambda row: (-int(row["best"]), float(row["mse"])))[:MOST_TRIALS]
    lines = [
        _Line(
            flags(row) + ("" if int(row["complete"]) else " (incomplete)"),
            float(row["mse"]),
            ORANGE if int(row["best"]) and trials[1:] else BLUE,
            float(row["standard_error"]),
            float(row["training_mse"]),
        )
        for row in trials
        if row in kept
    ]
    lines.append(_Line("a constant per readout", float(trials[0]["readout_mse"]), MUTED))
    lines.append(_Line("a constant", float(trials[0]["constant_mse"]), MUTED))
    left, bottom = max(text_width(line.label, 11) for line in lines) + 14, 20 + len(lines) * _ROW
    levels = ticks(0, max(max(a.held_out + a.spread, a.training or 0) for a in lines) or 1)

    def x_of(error: float) -> float:
        return left + _WIDTH * max(0, error) / levels[-1]

    for level in levels:
        canvas.line(x_of(level), 20, x_of(level), bottom)
        canvas.text(x_of(level), bottom + 10, f"{level:g}", 11, "middle", MUTED)
    canvas.text(left + _WIDTH / 2, bottom + 30, "Mean squared error", 12, "middle")
    for row, (label, held_out, colour, spread, training) in enumerate(lines):
        y = 20 + (row + 0.5) * _ROW
        canvas.text(left - 10, y, label, 11, "end")
        canvas.line(x_of(held_out - spread), y, x_of(held_out + spread), y, colour, stroke_width=2)
        canvas.dot(x_of(held_out), y, 4, colour)
        if training is not None:
            canvas.dot(x_of(training), y, 6, "none", f"training: {training:.4f}", stroke=MUTED)
        canvas.text(left + _WIDTH + 48, y, f"{held_out:.4f}", 11, "end", colour)
    canvas.dot(left + 4, 4, 4, BLUE)
    x = canvas.text(left + 14, 4, "held out, ± standard error", 11, fill=MUTED) + 22
    canvas.dot(x, 4, 6, "none", stroke=MUTED)
    canvas.text(x + 12, 4, "training", 11, fill=MUTED)
    return canvas.figure("Cross-validation", left + _WIDTH + 48, bottom + 38)

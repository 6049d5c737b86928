"""Cross-validation and the bootstrap, from the rows of crossval.csv and bootstrap.csv."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from logicfit.drawing.axes import linear_axis
from logicfit.drawing.canvas import BLUE, MUTED, ORANGE, RED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import text_width
from logicfit.messages import count
from logicfit.problem.settings import Settings
from logicfit.workflows.crossval.outcome import VARIED

Row = Mapping[str, Any]
"""A row's cells: text if it comes from a file, and numbers if from Python."""

MOST_TRIALS = 24

_WIDTH, _ROW = 220, 22


class _Line(NamedTuple):
    label: str
    held_out: float
    colour: str
    spread: float = 0
    training: float | None = None
    remark: str = ""


def flags(row: Row) -> str:
    """The settings that a row was tried with."""
    usual = Settings()
    words = (
        f"--{name.replace('_', '-')} {float(row[name]):g}"
        for name in VARIED
        if name in row and float(row[name]) != getattr(usual, name)
    )
    return " ".join(words) or "optimal models"


def loses(row: Row) -> bool:
    """Whether a constant, for all readouts or for each, predicted the held-out data as well."""
    return float(row["mse"]) >= min(float(row["constant_mse"]), float(row["readout_mse"]))


def crossval_figure(trials: Sequence[Row]) -> Figure:
    """The held-out error of the best settings tried, above that of the constant predictors."""
    canvas = Canvas()
    kept = sorted(trials, key=lambda row: (-int(row["best"]), float(row["mse"])))[:MOST_TRIALS]
    lines = [
        _Line(
            flags(row) + ("" if int(row["complete"]) else " (incomplete)"),
            float(row["mse"]),
            RED if loses(row) else ORANGE if int(row["best"]) and trials[1:] else BLUE,
            float(row["standard_error"] or 0),
            float(row["training_mse"]),
            "no better than a constant" * loses(row),
        )
        for row in trials
        if row in kept
    ]
    lines.append(_Line("a constant per readout", float(kept[0]["readout_mse"]), MUTED))
    lines.append(_Line("a constant", float(kept[0]["constant_mse"]), MUTED))
    left, bottom = max(text_width(line.label, 11) for line in lines) + 14, len(lines) * _ROW
    errors = (max(line.held_out + line.spread, line.training or 0) for line in lines)
    axis, right = linear_axis("Mean squared error", [0, *errors]), left + _WIDTH + 48

    def x_of(error: float) -> float:
        return left + _WIDTH * axis.share(error)

    for level, label in axis.ticks.items():
        canvas.line(x_of(level), 0, x_of(level), bottom)
        canvas.text(x_of(level), bottom + 10, label, 11, "middle", MUTED)
    canvas.text(left + _WIDTH / 2, bottom + 30, axis.title, 12, "middle")
    for row, (label, held_out, colour, spread, training, remark) in enumerate(lines):
        y = (row + 0.5) * _ROW
        canvas.text(left - 10, y, label, 11, "end")
        canvas.line(x_of(held_out - spread), y, x_of(held_out + spread), y, colour, stroke_width=2)
        canvas.dot(x_of(held_out), y, 4, colour)
        if training is not None:
            canvas.dot(x_of(training), y, 6, "none", f"training: {training:.4f}", stroke=MUTED)
        canvas.text(left + _WIDTH + 48, y, f"{held_out:.4f}", 11, "end", colour)
        if remark:
            right = canvas.label(left + _WIDTH + 56, y, remark, fill=colour)
    key = (
        Entry("held out, ± standard error", lambda on, x, y: on.dot(x + 4, y, 4, BLUE), 8),
        Entry("training", lambda on, x, y: on.dot(x + 6, y, 6, "none", stroke=MUTED), 12),
    )
    right, end = draw_legend(canvas, key, left, bottom + 40, right)
    worse = len(trials) - len(kept)
    notes = [f"{count(worse, 'worse setting')} not drawn."] if worse else []
    return canvas.figure("Cross-validation", right, end, notes)

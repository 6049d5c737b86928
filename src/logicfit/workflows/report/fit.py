"""Data against prediction, as a heat map with the misfits marked."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import fsum

from logicfit.drawing.canvas import FAINT, MUTED, ORANGE, Canvas, shade
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import short, text_width
from logicfit.values.colours import NODE_COLOURS
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.workflows.report.wording import cue_names, treatment

MOST_CONDITIONS, MOST_READOUTS = 100, 40

_ROW, _SPAN, _BAR, _GROUP_GAP = 15, 860, 70, 4


@dataclass(frozen=True)
class Cell:
    """One readout under one condition."""

    values: Sequence[float]
    predicted: float

    @property
    def measured(self) -> float:
        return fsum(self.values) / len(self.values)

    @property
    def misfit(self) -> bool:
        """Whether the replicates' mean is more than half the scale from the prediction."""
        return bool(self.values) and abs(self.measured - self.predicted) > 0.5

    @property
    def error(self) -> float:
        return sum((value - self.predicted) ** 2 for value in self.values)


@dataclass(frozen=True)
class Fit:
    """For each readout, its cell under each of the conditions."""

    setup: Setup
    conditions: Sequence[Condition]
    cells: Mapping[str, Sequence[Cell]]

    @property
    def measured(self) -> int:
        return sum(bool(cell.values) for row in self.cells.values() for cell in row)

    @property
    def misfits(self) -> int:
        return sum(cell.misfit for row in self.cells.values() for cell in row)


def compare(
    dataset: Dataset, conditions: Sequence[Condition], predicted: Mapping[str, Sequence[float]]
) -> Fit:
    """Set the replicates of each distinct condition beside its prediction."""
    rows: dict[Condition, list[int]] = {condition: [] for condition in conditions}
    for at, condition in enumerate(dataset.conditions):
        rows[condition].append(at)
    columns = zip(dataset.setup.readouts, zip(*dataset.values, strict=True), strict=True)
    cells = {
        name: [
            Cell([float(v) for at in some if (v := column[at]) is not None], share)
            for some, share in zip(rows.values(), predicted[name], strict=True)
        ]
        for name, column in columns
    }
    return Fit(dataset.setup, conditions, cells)


def fit_figure(fit: Fit, predictor: str) -> Figure:
    """Treatments, data and predictions, one above the other. A large study shows its worst part."""
    setup, canvas = fit.setup, Canvas()
    errors = {name: [cell.error for cell in row] for name, row in fit.cells.items()}
    worst = sorted(errors, key=lambda name: -sum(errors[name]))[:MOST_READOUTS]
    readouts = [name for name in errors if name in worst]
    totals = list(map(sum, zip(*errors.values(), strict=True)))
    chosen = sorted(range(len(totals)), key=lambda at: -totals[at])[:MOST_CONDITIONS]
    labels = [*cue_names(setup), *readouts]
    left = max(text_width(short(label), 11) for label in labels) + 8
    columns, width = _columns(fit, chosen, left)
    right = max(columns.values()) + width
    y = _draw_treatments(canvas, fit, columns, left, width)
    mse = {n: sum(errors[n]) / max(1, sum(len(c.values) for c in fit.cells[n])) for n in readouts}
    tips = {at: treatment(setup, fit.conditions[at]) for at in columns}
    for measured, heading in (True, "Measured"), (False, f"Predicted by {predictor}"):
        canvas.text(left, y + 18, heading, 13, font_weight="bold")
        if not measured:
            canvas.text(right + 12, y + 18, "Mean squared error", 11, fill=MUTED)
        y += 30
        for name in readouts:
            canvas.text(left - 8, y + _ROW / 2, short(name), 11, "end")
            for at, x in columns.items():
                _draw_cell(
                    canvas, x, y, width, fit.cells[name][at], measured, f"{name}, {tips[at]}"
                )
            if not measured and any(cell.values for cell in fit.cells[name]):
                bar = _BAR * mse[name] / (max(mse.values()) or 1)
                canvas.box(right + 12, y + 3, bar, _ROW - 7, "#9aa4ae")
                canvas.text(right + 16 + bar, y + _ROW / 2, f"{mse[name]:.3f}", 10, fill=MUTED)
            y += _ROW
    end = _draw_key(canvas, left, y + 22)
    return canvas.figure("Data against prediction", max(end, right + _BAR + 50), y + 30)


def _columns(fit: Fit, chosen: Sequence[int], left: float) -> tuple[dict[int, float], float]:
    """Where each condition's column starts, grouped by stimuli, and the columns' width."""
    split = len(fit.setup.stimuli)

    def order(at: int) -> list[tuple[int, list[int]]]:
        parts = fit.conditions[at][:split], fit.conditions[at][split:]
        return [(sum(part), [-on for on in part]) for part in parts]

    groups = [list(g) for _, g in groupby(sorted(chosen, key=order), lambda at: order(at)[0])]
    gap = _GROUP_GAP if 2 * len(groups) <= len(chosen) else 0
    width = min(34, (_SPAN - gap * len(groups)) / len(chosen))
    starts: dict[int, float] = {}
    for before, group in enumerate(groups):
        for at in group:
            starts[at] = left + len(starts) * width + before * gap
    return starts, width


def _draw_treatments(
    canvas: Canvas, fit: Fit, columns: Mapping[int, float], left: float, width: float
) -> float:
    canvas.text(left, 6, "Treatment", 13, font_weight="bold")
    y, row = 18, 13
    for cue, name in enumerate(cue_names(fit.setup)):
        if not any(fit.conditions[at][cue] for at in columns):
            continue
        colour = NODE_COLOURS["stimulus" if cue < len(fit.setup.stimuli) else "inhibitor"].line
        canvas.text(left - 8, y + row / 2, short(name), 11, "end")
        for at, x in columns.items():
            look = (min(4.2, width / 2 - 1), colour) if fit.conditions[at][cue] else (1.5, FAINT)
            canvas.dot(x + width / 2 - 0.5, y + row / 2, *look)
        y += row
    return y


def _draw_cell(
    canvas: Canvas, x: float, y: float, width: float, cell: Cell, measured: bool, where: str
) -> None:
    values = ", ".join(f"{value:.2f}" for value in cell.values[:6]) + ", …" * (len(cell.values) > 6)
    tip = f"{where}\nmeasured {values or 'nothing'}\npredicted {cell.predicted:.2f}"
    if measured and not cell.values:
        _draw_missing(canvas, x, y, width)
        return
    colour = shade(cell.measured if measured else cell.predicted)
    canvas.box(x, y, width - 1, _ROW - 1, colour, tip)
    if cell.misfit:
        _draw_mark(canvas, x + width / 2 - 0.5, y + _ROW / 2 - 0.5, cell.measured > cell.predicted)


def _draw_missing(canvas: Canvas, x: float, y: float, width: float) -> None:
    canvas.line(x + 2, y + _ROW - 3, x + width - 3, y + 2, "#b4bcc5")


def _draw_mark(canvas: Canvas, x: float, y: float, higher: bool) -> None:
    tip = -4.5 if higher else 4.5
    points = [(x - 4.8, y - tip), (x + 4.8, y - tip), (x, y + tip)]
    canvas.polygon(points, ORANGE, stroke="white", stroke_width=0.8, pointer_events="none")


def _draw_key(canvas: Canvas, x: float, y: float) -> float:
    x = canvas.text(x, y, "off", 11, fill=MUTED) + 5
    for step in range(11):
        canvas.box(x + 8 * step, y - 6, 8.3, 12, shade(step / 10))
    x = canvas.text(x + 94, y, "on", 11, fill=MUTED) + 24
    for higher in True, False:
        _draw_mark(canvas, x, y, higher)
        words = f"measured {'above' if higher else 'below'} the prediction by over 0.5"
        x = canvas.text(x + 10, y, words, 11, fill=MUTED) + 22
    _draw_missing(canvas, x - 8, y - _ROW / 2, 15)
    return canvas.text(x + 10, y, "missing", 11, fill=MUTED)

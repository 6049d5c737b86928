"""Data against prediction, as a heat map with the misfits marked."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import groupby
from math import ceil
from typing import NamedTuple

from logicfit.drawing.canvas import GREY, INK, MUTED, ORANGE, Canvas, shade
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import short, text_width
from logicfit.workflows.report.cues import cue_order, draw_cues, label_margin
from logicfit.workflows.report.fit import Column, Fit
from logicfit.workflows.report.wording import number, written

MOST_COLUMNS, MOST_READOUTS = 100, 40
PANEL_WIDTH = 560
"""What a window of 640 pixels, or a printed page, has room for."""

_WHOLE_WIDTH, _NARROWEST, _WIDEST = 1080, 12, 34
_ROW, _GROUP_GAP, _ERRORS = 15, 4, 66


class Panelled(NamedTuple):
    """A figure of many columns, whole and as panels that are each at most `PANEL_WIDTH` wide."""

    whole: Figure
    panels: Sequence[Figure]


def heat_map(fit: Fit, notes: Iterable[str] = ()) -> Panelled:
    """Cues, data and predictions, one above the other. A large study shows its worst part."""
    readouts = fit.worst_readouts(MOST_READOUTS)
    columns = sorted(
        fit.observed[:MOST_COLUMNS] or fit.columns[:1],
        key=lambda column: (cue_order(fit.setup, column.condition), column.step),
    )
    kind = "pairs of condition and time" if fit.setup.times else "conditions"
    notes = [
        *notes,
        *part_shown(len(columns), len(fit.observed), kind),
        *part_shown(len(readouts), len(fit.cells), "readouts"),
    ]
    left = label_margin(fit.setup, [*readouts, "time"])
    draw = partial(_figure, fit, readouts, left, notes)
    whole = draw(columns, _WHOLE_WIDTH)
    if whole.width <= PANEL_WIDTH + 30:
        return Panelled(whole, [])
    room = int((PANEL_WIDTH - left - _ERRORS) / (_NARROWEST + _GROUP_GAP / 2))
    return Panelled(whole, [draw(columns[part], PANEL_WIDTH) for part in parts(len(columns), room)])


def part_shown(shown: int, total: int, plural: str) -> list[str]:
    """The note that a figure shows only the worst of something, if that is so."""
    note = f"Shown are the {shown} of {number(total)} {plural} that fit worst."
    return [note] if shown < total else []


def parts(columns: int, room: int) -> list[slice]:
    """The fewest parts, of about equal length, of which none has more than `room` columns."""
    length = ceil(columns / ceil(columns / max(room, 1)))
    return [slice(start, start + length) for start in range(0, columns, length)]


def _figure(
    fit: Fit,
    readouts: Sequence[str],
    left: float,
    notes: Sequence[str],
    columns: Sequence[Column],
    room: float,
) -> Figure:
    canvas = Canvas()
    starts, width = _place(fit, columns, left, room - left - _ERRORS)
    right = max(starts.values()) + width
    middles = {column: x + width / 2 - 0.5 for column, x in starts.items()}
    canvas.text(left, 6, "Condition", 13, font_weight="bold")
    dots = [(x, column.condition) for column, x in middles.items()]
    y = draw_cues(canvas, fit.setup, dots, (left, 18), min(4.2, width / 2 - 1))
    if fit.setup.times:
        y = _draw_times(canvas, fit, middles, left, y)
    for measured, heading in (True, "Measured"), (False, f"Predicted by {fit.predictor}"):
        end = canvas.label(left, y + 18, heading, 13, INK, font_weight="bold")
        y += 30
        if not measured:
            _draw_errors(canvas, fit, readouts, max(right + 10, end + 10), y)
        for readout in readouts:
            canvas.text(left - 8, y + _ROW / 2, short(readout), 11, "end")
            _draw_row(canvas, fit, readout, measured, starts, (width, y))
            y += _ROW
    right, y = draw_legend(canvas, _KEY, 0, y + 12, max(right, end) + _ERRORS)
    return canvas.figure("Data against prediction", right, y, notes)


def _place(
    fit: Fit, columns: Sequence[Column], left: float, span: float
) -> tuple[dict[Column, float], float]:
    """Where each column starts, and their width. Gaps set related columns apart."""

    def kind(column: Column) -> object:
        return column.condition if fit.setup.times else cue_order(fit.setup, column.condition)[0]

    groups = [list(group) for _, group in groupby(columns, kind)]
    gap = _GROUP_GAP if 2 * len(groups) <= len(columns) else 0
    width = min(_WIDEST, (span - gap * len(groups)) / len(columns))
    starts: dict[Column, float] = {}
    for before, group in enumerate(groups):
        for column in group:
            starts[column] = left + len(starts) * width + before * gap
    return starts, width


def _draw_times(
    canvas: Canvas, fit: Fit, middles: Mapping[Column, float], left: float, y: float
) -> float:
    labels = list(map(written, fit.setup.times))
    height = max(text_width(label, 10) for label in labels) + 4
    canvas.text(left - 8, y + 2 + height / 2, "time", 11, "end")
    for column, x in middles.items():
        canvas.text(x, y + 4, labels[column.step], 10, "end", MUTED, turn=-90)
    return y + height


def _draw_errors(canvas: Canvas, fit: Fit, readouts: Sequence[str], x: float, y: float) -> None:
    """Each readout's mean squared error, over all of the data, as a number on a bar."""
    errors, bar = [fit.mse(readout) for readout in readouts], _ERRORS - 10
    most = max(error or 0 for error in errors) or 1
    canvas.group("Mean squared error").text(x, y - 12, "MSE", 11, fill=MUTED)
    for row, error in enumerate(errors):
        if error is not None:
            canvas.box(x, y + row * _ROW + 1, bar * error / most, _ROW - 3, GREY, opacity=0.45)
            canvas.text(x + 2, y + (row + 0.5) * _ROW - 0.5, f"{error:.3f}", 10)


def _draw_row(
    canvas: Canvas,
    fit: Fit,
    readout: str,
    measured: bool,
    starts: Mapping[Column, float],
    shape: tuple[float, float],
) -> None:
    """The page's script moves through the children of each group of the class `cells`."""
    width, y = shape
    cells, marks = canvas.group(class_="cells"), canvas.group(pointer_events="none")
    for column, x in starts.items():
        cell = fit.cells[readout][column]
        if measured and not cell.values:
            colour = "white"
            _draw_missing(marks, x, y + _ROW / 2, width)
        else:
            colour = shade(cell.measured if measured else cell.predicted)
        cells.box(x, y, width - 1, _ROW - 1, colour, fit.describe(readout, column))
        if cell.misfit:
            higher = cell.measured > cell.predicted
            _draw_mark(marks, x + width / 2 - 5.5, y + _ROW / 2 - 0.5, higher)


def _draw_missing(canvas: Canvas, x: float, y: float, width: float = 15) -> None:
    canvas.line(x + 2, y + 4.5, x + width - 3, y - 5.5, GREY)


def _draw_mark(canvas: Canvas, x: float, y: float, higher: bool) -> None:
    tip = -4.5 if higher else 4.5
    corners = [(x, y - tip), (x + 10, y - tip), (x + 5, y + tip)]
    canvas.polygon(corners, ORANGE, stroke="white", stroke_width=0.8)


def _draw_scale(canvas: Canvas, x: float, y: float) -> None:
    for step in range(11):
        canvas.box(x + 6 * step, y - 6, 6.3, 12, shade(step / 10))


_KEY = (
    Entry("from off (0) to on (1)", _draw_scale, 66),
    Entry("missing", _draw_missing, 15),
    Entry("measured over 0.5 above the prediction", partial(_draw_mark, higher=True), 10),
    Entry("over 0.5 below", partial(_draw_mark, higher=False), 10),
)

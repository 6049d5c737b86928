"""Where each readout's error comes from, as a figure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from logicfit.drawing.canvas import BLUE, FAINT, GREY, MUTED, ORANGE, RED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import short, text_width
from logicfit.workflows.report.heatmap import MOST_READOUTS, part_shown
from logicfit.workflows.report.wording import number

_ROW, _BAR = 18, 240
_PARTS = {
    "boolean": ("no Boolean model can fit", GREY),
    "network": ("no model of this network can fit", ORANGE),
    "other_readouts": ("lost to other readouts or a penalty", BLUE),
    "undecided": ("undecided", FAINT),
}


def split_figure(readouts: Sequence[Mapping[str, Any]], notes: Iterable[str]) -> Figure:
    """A bar for the error of each readout of a diagnosis, split into its parts."""
    canvas, measured = Canvas(), [row for row in readouts if row["observations"]]
    shown = sorted(measured, key=lambda row: -row["error"])[:MOST_READOUTS]
    left = max(text_width(short(row["readout"]), 11) for row in shown) + 8
    most, right = shown[0]["error"] or 1, left + _BAR
    for at, row in enumerate(shown):
        x, y = left, 8 + at * _ROW
        canvas.text(left - 8, y, short(row["readout"]), 11, "end")
        for part, (words, colour) in _PARTS.items():
            if length := _BAR * (row[part] / most):
                tip = f"{row['readout']}: {number(row[part])} {words}"
                canvas.box(x, y - 6, length, 12, colour, tip)
                x += length
        x = canvas.label(x + 6, y, number(row["error"]), fill=MUTED)
        if not row["beats_constant"]:
            x = canvas.label(x + 6, y, "no better than a constant", fill=RED)
        right = max(right, x)
    key = (
        Entry(words, partial(_draw_patch, colour), 12)
        for part, (words, colour) in _PARTS.items()
        if any(row[part] for row in shown)
    )
    right, bottom = draw_legend(canvas, key, 0, 4 + len(shown) * _ROW, right)
    notes = [*notes, *part_shown(len(shown), len(measured), "readouts")]
    return canvas.figure("Where the error comes from", right, bottom, notes)


def _draw_patch(colour: str, canvas: Canvas, x: float, y: float) -> None:
    canvas.box(x, y - 6, 12, 12, colour)

"""Legends: each marker with its words, in rows that wrap."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from logicfit.drawing.canvas import Canvas
from logicfit.drawing.text import text_width

_SIZE, _ROW, _MARKER_GAP, _ENTRY_GAP = 11, 20, 6, 18


class Entry(NamedTuple):
    """`draw(canvas, x, y)` draws the marker from x to x + `width`, with its middle at height y."""

    words: str
    draw: Callable[[Canvas, float, float], None]
    width: float = 24


def draw_legend(
    canvas: Canvas, entries: Iterable[Entry], left: float, top: float, right: float
) -> tuple[float, float]:
    """Set the entries between `left` and `right`, and return the right and bottom edges.

    The right edge is past `right` only where one entry is wider than a whole row.
    """
    x, bottom = left, top
    edge = right
    for words, draw, width in entries:
        if bottom == top or x + width + _MARKER_GAP + text_width(words, _SIZE) > right:
            x, bottom = left, bottom + _ROW
        entry = canvas.group(class_="legend")
        draw(entry.group(), x, bottom - _ROW / 2)
        x = entry.label(x + width + _MARKER_GAP, bottom - _ROW / 2, words, _SIZE)
        x, edge = x + _ENTRY_GAP, max(edge, x)
    return edge, bottom

"""A heat map with a column for each sample, under the samples' tree and groups."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import cycle
from typing import NamedTuple

from logicfit.drawing.canvas import GREY, INK, MUTED, RED, Canvas, shade
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import short, text_width
from logicfit.workflows.cohort.clustering import Tree

Mark = Callable[[Canvas, float, float], None]
"""Draws a small sign with its middle at a point."""

_GROUP_COLOURS = ("#009e73", "#cc3399", "#56b4e9", "#8c6d1f", "#6a3d9a", "#b5b800")
_SPAN, _NARROWEST, _WIDEST, _ROW, _TREE = 960, 9, 44, 14, 44


class Cell(NamedTuple):
    """A value from 0 to 1, or None where there is none, with what the reader is told of it."""

    value: float | None
    words: str
    mark: Mark | None = None


class Columns(NamedTuple):
    """The samples, in the order of their numbers in the tree.

    Attributes:
        group_of: The group of each sample that has one.
        unproved: The samples to mark as not proved.
    """

    names: Sequence[str]
    tree: Tree
    group_of: Mapping[str, str]
    unproved: Sequence[str]

    @property
    def colours(self) -> dict[str, str]:
        """The colour of each group."""
        return dict(zip(dict.fromkeys(self.group_of.values()), cycle(_GROUP_COLOURS)))


def grid_figure(
    title: str,
    columns: Columns,
    rows: Mapping[str, Sequence[Cell]],
    scale: str,
    marks: Mapping[str, Mark],
    notes: Iterable[str] = (),
) -> Figure:
    """Draw the rows, each of which has a cell for each sample.

    Args:
        scale: What the shades mean.
        marks: The legend's words for each mark.
    """
    canvas, order = Canvas(), columns.tree.order
    left = max((text_width(short(label, 40), 11) for label in rows), default=0) + 8
    width = min(_WIDEST, max(_NARROWEST, _SPAN / len(order)))
    middles = {number: left + (at + 0.5) * width - 0.5 for at, number in enumerate(order)}
    y = _draw_names(canvas, columns, middles, width, _draw_tree(canvas, columns.tree, middles))
    for label, cells in rows.items():
        canvas.text(left - 6, y + _ROW / 2, short(label, 40), 11, "end")
        boxes, signs = canvas.group(class_="cells"), canvas.group(pointer_events="none")
        for number, x in middles.items():
            value, words, mark = cells[number]
            fill = "white" if value is None else shade(value)
            tip = f"{label}, {columns.names[number]}\n{words}"
            boxes.box(x - width / 2 + 0.5, y, width - 1, _ROW - 1, fill, tip)
            if sign := _draw_missing if value is None else mark:
                sign(signs, x, y + _ROW / 2 - 0.5)
        y += _ROW
    missing = any(cell.value is None for cells in rows.values() for cell in cells)
    key = {**marks, **({"no value": _draw_missing} if missing else {})}
    key |= {group: partial(_draw_group, colour) for group, colour in columns.colours.items()}
    entries = [Entry(scale, _draw_scale, 66), *(_entry(*item) for item in key.items())]
    right, y = draw_legend(canvas, entries, 0, y + 10, max(left + width * len(order), 420))
    unproved = ["A sample marked * is not proved."] * bool(columns.unproved)
    return canvas.figure(title, right, y, [*unproved, *notes])


def _draw_tree(canvas: Canvas, tree: Tree, middles: Mapping[int, float]) -> float:
    if len(middles) < 3:
        return 0
    tops = {number: (x, float(_TREE)) for number, x in middles.items()}
    farthest = tree.merges[-1].distance or 1
    for first, second, distance in tree.merges:
        one, other, y = tops[first], tops[second], _TREE * (1 - distance / farthest)
        canvas.polyline([one, (one[0], y), (other[0], y), other], MUTED)
        tops[first] = (one[0] + other[0]) / 2, y
    return _TREE + 4


def _draw_names(
    canvas: Canvas, columns: Columns, middles: Mapping[int, float], width: float, y: float
) -> float:
    size = min(11, width)
    labels = {name: short(name) + "*" * (name in columns.unproved) for name in columns.names}
    longest = max(text_width(label, size) for label in labels.values())
    upright = longest < width - 2
    y += 14 if upright else longest + 4
    for number, x in middles.items():
        name = columns.names[number]
        ink = RED if name in columns.unproved else INK
        if upright:
            canvas.text(x, y - 8, labels[name], size, "middle", ink)
        else:
            canvas.text(x, y - 4, labels[name], size, "start", ink, turn=-90)
        if group := columns.group_of.get(name):
            canvas.box(x - width / 2 + 0.5, y, width - 1, 8, columns.colours[group], group)
    return y + 11 * bool(columns.group_of)


def _entry(words: str, mark: Mark) -> Entry:
    return Entry(short(words, 60), lambda canvas, x, y: mark(canvas, x + 5, y), 10)


def _draw_group(colour: str, canvas: Canvas, x: float, y: float) -> None:
    canvas.box(x - 5, y - 4, 10, 8, colour)


def _draw_missing(canvas: Canvas, x: float, y: float) -> None:
    canvas.line(x - 3, y + 4, x + 3, y - 4, GREY)


def _draw_scale(canvas: Canvas, x: float, y: float) -> None:
    for step in range(11):
        canvas.box(x + 6 * step, y - 6, 6.3, 12, shade(step / 10))

"""Charts of a family: error by size, and how often each gate is used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal
from fractions import Fraction
from math import ceil, sqrt

from logicfit.drawing.axes import linear_axis
from logicfit.drawing.canvas import BLUE, FAINT, GREY, MUTED, ORANGE, Canvas
from logicfit.drawing.charts import Point, Series, chart
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import short, text_width
from logicfit.family.family import Family
from logicfit.messages import count
from logicfit.values.model import Gate
from logicfit.values.shares import percent
from logicfit.workflows.report.wording import number, rule

MOST_BARS = 16

_BANDS = 50
"""Errors within one of this many bands of the axis share a bubble."""
_BAR, _ROW = 160, 17


def sizes_figure(family: Family, notes: Iterable[str] = ()) -> Figure:
    """A bubble for the models of each size and error, and a line through the best of each size."""
    points = sorted((e or 0, size, models) for (e, size), models in family.distribution().items())
    best = Fraction(family.buckets[0].error or 0)
    # Errors may be too long for a float, and a share of an error of 0 means nothing.
    unit = best / 100 or Fraction(points[-1][0]) / 100 or 1
    levels = {error: float((Fraction(error) - best) / unit) for error, _, _ in points}
    title = "Error above the best" if best or not points[-1][0] else "Error, of the largest"
    y = linear_axis(title, levels.values(), "%")
    sizes = [float(size) for _, size, _ in points]
    x = linear_axis("Size", [max(0, min(sizes) - 1), max(sizes) + 1], whole=True)
    bubbles: Counter[tuple[int | Decimal, int]] = Counter()
    least: dict[tuple[int | Decimal, int], int | Decimal] = {}
    front: list[Point] = []
    for error, size, models in points:
        key = size, ceil(_BANDS * y.share(levels[error]))
        bubbles[key] += models
        least.setdefault(key, error)
        if not front or size < front[-1].x:
            front.append(Point(float(size), levels[error], radius=2))
    most = max(bubbles.values())
    dots = [
        Point(
            float(key[0]),
            levels[least[key]],
            f"{count(models, 'model')} of size {key[0]}, with error from {number(least[key])}",
            radius=max(3, 10 * sqrt(models / most)),
        )
        for key, models in bubbles.most_common()
    ]
    claim = "no smaller model fits as well" if family.complete else "the best found at its size"
    series = [
        Series(f"models (largest bubble: {number(most)})", dots, "scatter", BLUE, opacity=0.45),
        Series(claim, front, "line", ORANGE, thickness=1.5),
    ]
    return chart("Error by size", x, y, series, width=420, height=250, notes=notes)


def gates_figure(
    title: str,
    shares: Mapping[Gate, float],
    of: str,
    in_all: Mapping[Gate, float] | None = None,
    notes: Iterable[str] = (),
) -> Figure:
    """A bar for the share of `of` that each of the first gates has.

    `in_all` adds a thin bar for the share of all the models.
    """
    canvas = Canvas()
    labels = {gate: short(rule(gate), 44) for gate in list(shares)[:MOST_BARS]}
    left = max(text_width(label, 11) for label in labels.values()) + 8
    right = left + _BAR + 34
    for row, (gate, label) in enumerate(labels.items()):
        y, group = 8 + row * _ROW, canvas.group(rule(gate))
        group.text(left - 8, y, label, 11, "end")
        group.box(left, y - 6, _BAR, 12, FAINT, fill_opacity=0.5)
        group.box(left, y - 6, _BAR * shares[gate], 8 if in_all else 12, BLUE)
        group.text(right, y, percent(shares[gate]), 11, "end")
        if in_all:
            group.box(left, y + 3, _BAR * in_all[gate], 3, GREY)
            group.text(right + 38, y, percent(in_all[gate]), 11, "end", MUTED)
    key = [Entry(f"share of {of}", lambda on, x, y: on.box(x, y - 4, 24, 8, BLUE))]
    if in_all:
        key.append(Entry("of all", lambda on, x, y: on.box(x, y - 1.5, 24, 3, GREY)))
    right, bottom = draw_legend(canvas, key, 0, 4 + len(labels) * _ROW, right + 38 * bool(in_all))
    if len(labels) < len(shares):
        notes = [*notes, f"{count(len(shares) - len(labels), 'gate')} with lower shares not drawn."]
    return canvas.figure(title, right, bottom, notes)

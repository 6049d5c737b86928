"""Line, step and scatter charts. One chart may hold series of all three kinds."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import Literal, NamedTuple

from logicfit.drawing.axes import Axis
from logicfit.drawing.canvas import GREY, MUTED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.drawing.text import text_width

# Okabe and Ito's colours, which stay apart for colour-blind readers, with a darker yellow.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#8c8c00")
_DASHES = ("none", "6 3", "2 3")


class Point(NamedTuple):
    """A point of a series.

    Attributes:
        note: What the reader is told on pointing at it.
        hollow: Whether it is a bound and not a measurement.
        radius: Of its marker, in pixels. With 0 it has none.
        interval: The two ends of a vertical bar through it, such as a confidence interval.
    """

    x: float
    y: float
    note: str = ""
    hollow: bool = False
    radius: float = 3
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Series:
    """Points that belong together.

    Attributes:
        name: Its words in the legend. A series with no name is not listed there.
        kind: A `line` joins the points in their order, a `step` holds each value until the next
            point, and a `scatter` does not join them.
        colour: By default, the next of `COLOURS`.
        dashes: The line's pattern as SVG writes it, such as `6 3`. By default the line is whole
            until the colours have run out.
    """

    name: str
    points: Sequence[Point]
    kind: Literal["line", "step", "scatter"] = "line"
    colour: str = ""
    dashes: str = ""
    opacity: float = 1
    thickness: float = 2


@dataclass(frozen=True)
class Plot:
    """The rectangle of a canvas in which two axes place their values."""

    x: Axis
    y: Axis
    left: float
    top: float
    width: float
    height: float
    padding: float = 10

    def at(self, x: float, y: float) -> tuple[float, float]:
        """The pixel of a pair of values. Those at an axis's end keep clear of the frame."""
        across = self.padding + (self.width - 2 * self.padding) * self.x.share(x)
        down = self.padding + (self.height - 2 * self.padding) * (1 - self.y.share(y))
        return self.left + across, self.top + down


def chart(
    title: str,
    x: Axis,
    y: Axis,
    series: Iterable[Series],
    *,
    width: float = 460,
    height: float = 280,
    diagonal: bool = False,
    notes: Iterable[str] = (),
) -> Figure:
    """A chart whose plot has this size in pixels, with the legend and then the notes under it.

    `diagonal` draws the line from the lower left to the upper right, to compare x with y.
    """
    canvas, styled = Canvas(), [_styled(one, number) for number, one in enumerate(series)]
    left = 26 + max((text_width(label, 11) for label in y.ticks.values()), default=0)
    plot = Plot(x, y, left, 0, width, height)
    draw_frame(canvas, plot)
    canvas.text(left + width / 2, height + 32, x.title, 12, "middle")
    canvas.text(4, height / 2, y.title, 12, "middle", turn=-90)
    if diagonal:
        canvas.line(*plot.at(x.low, y.low), *plot.at(x.high, y.high), GREY, stroke_dasharray="4 3")
    for one in styled:
        draw_series(canvas, plot, one)
    entries = [legend_entry(one) for one in styled if one.name]
    right, bottom = draw_legend(canvas, entries, left, height + 44, left + width)
    return canvas.figure(title, right + 8, bottom, notes)


def draw_frame(canvas: Canvas, plot: Plot, x_labels: bool = True, y_labels: bool = True) -> None:
    """The grid, and the ticks' labels. A label that would touch the one before is left out."""
    right, bottom = plot.left + plot.width, plot.top + plot.height
    taken = -float("inf")
    for value, label in sorted(plot.x.ticks.items()):
        x, half = plot.at(value, plot.y.low)[0], text_width(label, 11) / 2
        canvas.line(x, plot.top, x, bottom)
        if x_labels and x - half > taken:
            canvas.text(x, bottom + 11, label, 11, "middle", MUTED)
            taken = x + half + 4
    for value, label in plot.y.ticks.items():
        y = plot.at(plot.x.low, value)[1]
        canvas.line(plot.left, y, right, y)
        if y_labels:
            canvas.text(plot.left - 6, y, label, 11, "end", MUTED)
    canvas.box(plot.left, plot.top, plot.width, plot.height, "none", stroke=GREY)


def draw_series(canvas: Canvas, plot: Plot, series: Series) -> None:
    """Draw a series that has a colour."""
    places = [plot.at(point.x, point.y) for point in series.points]
    corners = places
    if series.kind == "step":
        corners = places[:1] + [p for a, b in pairwise(places) for p in ((b[0], a[1]), b)]
    _draw_line(canvas, series, corners)
    for point, place in zip(series.points, places, strict=True):
        if point.interval:
            low, high = (plot.at(point.x, end) for end in point.interval)
            canvas.line(*low, *high, series.colour)
        _draw_marker(canvas, series, point, *place)


def legend_entry(series: Series) -> Entry:
    """A piece of the series' line, with a marker if its points have any."""
    return Entry(series.name, partial(_draw_sample, series))


def _styled(series: Series, number: int) -> Series:
    rounds, place = divmod(number, len(COLOURS))
    dashes = series.dashes or _DASHES[rounds % len(_DASHES)]
    return replace(series, colour=series.colour or COLOURS[place], dashes=dashes)


def _draw_sample(series: Series, canvas: Canvas, x: float, y: float) -> None:
    _draw_line(canvas, series, [(x, y), (x + 24, y)])
    radius = min(5, max((point.radius for point in series.points), default=0))
    hollow = all(point.hollow for point in series.points)
    _draw_marker(canvas, series, Point(0, 0, "", hollow, radius), x + 12, y)


def _draw_line(canvas: Canvas, series: Series, corners: Sequence[tuple[float, float]]) -> None:
    if series.kind != "scatter" and corners[1:]:
        look = {"stroke_dasharray": series.dashes or "none", "opacity": series.opacity}
        canvas.polyline(corners, series.colour, stroke_width=series.thickness, **look)


def _draw_marker(canvas: Canvas, series: Series, point: Point, x: float, y: float) -> None:
    if point.radius:
        fill = "white" if point.hollow else series.colour
        look = {"stroke": series.colour, "opacity": series.opacity}
        canvas.dot(x, y, point.radius, fill, point.note, **look)

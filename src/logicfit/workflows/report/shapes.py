"""The nodes and edges of a network drawing. Shape repeats whatever colour says."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import hypot
from typing import NamedTuple

from logicfit.drawing.canvas import INK, MUTED, Canvas, pair
from logicfit.drawing.legend import Entry
from logicfit.drawing.text import short, text_width
from logicfit.values.colours import NODE_COLOURS

Point = tuple[float, float]

NODE_HEIGHT, DOT_RADIUS, LOOP_WIDTH = 26, 5, 26
_FONT = 13


class Pen(NamedTuple):
    """How an edge is drawn. An inhibition (sign -1) ends in a bar, and a slow edge is dashed."""

    colour: str
    width: float = 2
    sign: int = 1
    delay: int = 0


def thickness(share: float) -> float:
    return 0.9 + 2.7 * share


def opacity(share: float) -> float:
    return 0.4 + 0.6 * share if share else 1


def node_width(name: str) -> float:
    return max(44, text_width(short(name), _FONT) + 20)


def draw_node(canvas: Canvas, at: Point, name: str, roles: Sequence[str], off: bool) -> None:
    """A stimulus is round, an inhibited node has cut corners, and a readout is blue.

    A node that is always off has a dotted outline.
    """
    _outline(canvas, at, node_width(name) / 2, NODE_HEIGHT / 2, roles, off)
    canvas.text(*at, short(name), _FONT, "middle", MUTED if off else INK)


def node_entry(words: str, roles: Sequence[str], off: bool = False) -> Entry:
    """A small node for a legend."""
    return Entry(words, lambda canvas, x, y: _outline(canvas, (x + 12, y), 11, 7, roles, off))


def _outline(
    canvas: Canvas, at: Point, w: float, h: float, roles: Sequence[str], off: bool
) -> None:
    x, y = at
    fill = NODE_COLOURS[roles[-1]].fill
    shape = canvas.group(
        "",
        stroke=NODE_COLOURS[roles[0]].line,
        stroke_width=2.6 if len(roles) > 1 else 1.3,
        **({"stroke_dasharray": "2 3", "fill_opacity": 0.35} if off else {}),
    )
    if "inhibitor" in roles:
        cut = h / 2
        half = [(-w, cut - h), (cut - w, -h), (w - cut, -h), (w, cut - h)]
        shape.polygon([(x + side * dx, y + side * dy) for side in (1, -1) for dx, dy in half], fill)
    else:
        shape.box(x - w, y - h, 2 * w, 2 * h, fill, rx=h if "stimulus" in roles else 3)


def draw_edge(canvas: Canvas, points: Sequence[Point], pen: Pen, to_dot: bool) -> None:
    """A smooth line down or up through the points."""
    *before, (x, y) = points
    slope = (x - before[-1][0]) / (y - before[-1][1])
    slope = max(-3, min(3, slope)) if to_dot else max(-1.1, min(1.1, slope / 2))
    step = (1 if y > before[-1][1] else -1) / hypot(slope, 1)
    end = _draw_head(canvas, (x, y), (slope * step, step), pen, to_dot)
    _draw_line(canvas, _curve([*before, end], slope), pen)
    (x1, y1), (x2, y2) = points[len(points) // 2 - 1 :][:2]
    _draw_delay(canvas, (x1 + x2) / 2 + 11, (y1 + y2) / 2, pen)


def draw_loop(canvas: Canvas, rim: Point, pen: Pen) -> None:
    """An edge from a node to itself, at the middle of the node's right side."""
    x, y = rim
    end = _draw_head(canvas, (x, y + 7), (-1, 0), pen, to_dot=False)
    controls = (x + LOOP_WIDTH, y - 18), (x + LOOP_WIDTH + 8, y + 8), end
    _draw_line(canvas, f"M{pair((x, y - 7))}C{' '.join(map(pair, controls))}", pen)
    _draw_delay(canvas, x + 8, y - 19, pen)


def draw_arrow(canvas: Canvas, x: float, y: float, pen: Pen, length: float = 24) -> None:
    """A straight edge from x to the right, as in a legend or between two names."""
    end = _draw_head(canvas, (x + length, y), (1, 0), pen, to_dot=False)
    _draw_line(canvas, f"M{pair((x, y))}L{pair(end)}", pen)


def edge_entry(words: str, pen: Pen, opacity: float = 1) -> Entry:
    """A short edge for a legend."""
    return Entry(words, lambda canvas, x, y: draw_arrow(canvas.group(opacity=opacity), x, y, pen))


def _draw_head(canvas: Canvas, tip: Point, heading: Point, pen: Pen, to_dot: bool) -> Point:
    """Draw the arrowhead or the bar, and return where the line is to end."""
    (x, y), (dx, dy) = tip, heading
    back = 3.5 + to_dot * (DOT_RADIUS + 2) if pen.sign < 0 else 0 if to_dot else 5.5 + pen.width
    end = x - dx * back, y - dy * back
    spread = (4.5 if pen.sign < 0 else 2.4) + 0.7 * pen.width
    left, right = ((end[0] + side * dy, end[1] - side * dx) for side in (spread, -spread))
    if pen.sign < 0:
        canvas.line(*left, *right, pen.colour, stroke_width=1 + 0.6 * pen.width)
    elif not to_dot:
        canvas.polygon([left, tip, right], pen.colour)
    return end


def _draw_line(canvas: Canvas, path: str, pen: Pen) -> None:
    dashes = {"stroke_dasharray": f"{2 + pen.width:.1f} 3"} if pen.delay else {}
    look = {"stroke": pen.colour, "stroke_width": pen.width, **dashes}
    canvas.add("path", "", d=path, fill="none", **look)


def _draw_delay(canvas: Canvas, x: float, y: float, pen: Pen) -> None:
    """The dashes alone mean a delay of 1. A longer one is written beside them."""
    if pen.delay > 1:
        canvas.text(x, y, f"[-{pen.delay}]", 11, fill=pen.colour)


def _curve(points: Sequence[Point], last_slope: float) -> str:
    """A monotone spline of x over y, which never swings out beyond its points."""
    secants = [(x2 - x1) / (y2 - y1) for (x1, y1), (x2, y2) in pairwise(points)]
    inner = [2 * a * b / (a + b) if a * b > 0 else 0 for a, b in pairwise(secants)]
    slopes = [max(-1.1, min(1.1, secants[0] / 2)), *inner, last_slope]
    path = [f"M{pair(points[0])}"]
    for ((x1, y1), (x2, y2)), (a, b) in zip(pairwise(points), pairwise(slopes), strict=True):
        third = (y2 - y1) / 3
        controls = (x1 + a * third, y1 + third), (x2 - b * third, y2 - third), (x2, y2)
        path.append("C" + " ".join(map(pair, controls)))
    return "".join(path)

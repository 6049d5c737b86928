"""The nodes, edges and legend of a network drawing. Shape repeats whatever colour says."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise
from math import hypot

from logicfit.drawing.canvas import INK, MUTED, Canvas, pair
from logicfit.drawing.text import short, text_width
from logicfit.values.colours import EDGE_COLOURS, NODE_COLOURS

Point = tuple[float, float]

NODE_HEIGHT, DOT_RADIUS = 26, 5
UNUSED = "#9aa4ae"
ROLE_NAMES = {
    "stimulus": "stimulus",
    "inhibitor": "inhibited",
    "readout": "readout",
    "hidden": "not measured",
}
_FONT = 13


def node_width(name: str) -> float:
    return max(44, text_width(short(name), _FONT) + 20)


def draw_node(canvas: Canvas, x: float, y: float, name: str, roles: Sequence[str]) -> None:
    """A stimulus is round, an inhibited node has cut corners, and a readout is blue."""
    group = canvas.group(f"{name}: {', '.join(ROLE_NAMES[role] for role in roles)}")
    _outline(group, x, y, node_width(name) / 2, NODE_HEIGHT / 2, roles)
    group.text(x, y, short(name), _FONT, "middle")


def _outline(canvas: Canvas, x: float, y: float, w: float, h: float, roles: Sequence[str]) -> None:
    fill, line = NODE_COLOURS[roles[-1]].fill, NODE_COLOURS[roles[0]].line
    thick = 2.6 if len(roles) > 1 else 1.3
    if "inhibitor" in roles:
        cut = h / 2
        half = [(-w, cut - h), (cut - w, -h), (w - cut, -h), (w, cut - h)]
        corners = [(x + side * dx, y + side * dy) for side in (1, -1) for dx, dy in half]
        canvas.polygon(corners, fill, stroke=line, stroke_width=thick)
    else:
        radius = h if "stimulus" in roles else 3
        canvas.box(x - w, y - h, 2 * w, 2 * h, fill, rx=radius, stroke=line, stroke_width=thick)


def thickness(share: float) -> float:
    return 0.9 + 2.7 * share


def draw_edge(
    canvas: Canvas, points: Sequence[Point], sign: int, colour: str, width: float, to_dot: bool
) -> None:
    """A smooth line down or up through the points. An inhibition ends in a bar."""
    *before, (x, y) = points
    slope = (x - before[-1][0]) / (y - before[-1][1])
    slope = max(-3, min(3, slope)) if to_dot else max(-1.1, min(1.1, slope / 2))
    step = (1 if y > before[-1][1] else -1) / hypot(slope, 1)
    dx, dy = slope * step, step
    back = 3.5 + to_dot * (DOT_RADIUS + 2) if sign < 0 else 0 if to_dot else 5.5 + width
    end = x - dx * back, y - dy * back
    path = _curve([*before, end], slope)
    canvas.add("path", d=path, fill="none", stroke=colour, stroke_width=width)
    spread = (4.5 if sign < 0 else 2.4) + 0.7 * width
    left, right = ((end[0] + side * dy, end[1] - side * dx) for side in (spread, -spread))
    if sign < 0:
        canvas.line(*left, *right, colour, stroke_width=1 + 0.6 * width)
    elif not to_dot:
        canvas.polygon([left, (x, y), right], colour)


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


LEGEND_WIDTH, LEGEND_HEIGHT = 620, 40


def draw_legend(canvas: Canvas, left: float, y: float, lines: Sequence[tuple[float, str]]) -> None:
    """The roles in one row, and in the next the edges. `lines` names some shares of the models."""
    x = left
    for roles in *([role] for role in ROLE_NAMES), ["inhibitor", "readout"]:
        _outline(canvas, x + 12, y + 8, 12, 7, roles)
        name = " ".join(ROLE_NAMES[role] for role in roles)
        x = canvas.text(x + 30, y + 8, name, fill=MUTED) + 20
    x, y = left, y + 32
    for sign, name in (1, "activates"), (-1, "inhibits"):
        canvas.line(x, y, x + 20, y, EDGE_COLOURS[sign], stroke_width=2)
        if sign > 0:
            canvas.polygon([(x + 17, y - 4), (x + 25, y), (x + 17, y + 4)], EDGE_COLOURS[sign])
        else:
            canvas.line(x + 21, y - 6, x + 21, y + 6, EDGE_COLOURS[sign], stroke_width=2)
        x = canvas.text(x + 30, y, name, fill=MUTED) + 18
    canvas.dot(x + DOT_RADIUS, y, DOT_RADIUS, INK)
    x = canvas.text(x + 16, y, "AND", fill=MUTED) + 24
    for share, name in lines:
        colour = EDGE_COLOURS[1] if share else UNUSED
        canvas.line(x, y, x + 24, y, colour, stroke_width=thickness(share), opacity=opacity(share))
        x = canvas.text(x + 29, y, name, fill=MUTED) + 12


def opacity(share: float) -> float:
    return 0.4 + 0.6 * share if share else 1

"""How much worse the best model is without each edge, in words and as a figure."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from logicfit.drawing.canvas import BLUE, FAINT, GREY, INK, MUTED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import short, text_width
from logicfit.messages import count
from logicfit.values.colours import EDGE_COLOURS
from logicfit.values.network import Edge
from logicfit.values.shares import percent
from logicfit.workflows.report.shapes import Pen, draw_arrow
from logicfit.workflows.report.wording import chain, number

MOST_EDGES = 30

_ROW, _BAR, _ARROW = 18, 170, 22


class Support(NamedTuple):
    """What the optimum loses when an edge is forbidden.

    Attributes:
        kind: `indispensable` where no model is left, `worse` where the best one fits worse,
            `larger` where it fits as well but is larger, `spare` where an optimum lacks the edge,
            and `open` where the search stopped first.
        increase: The rise in error, with any penalty. Under `open`, the least that it can be.
        words: The same for the reader.
    """

    edge: Edge
    kind: str
    increase: float
    words: str


def supports(summary: Mapping[str, Any]) -> list[Support]:
    """Each edge's support, strongest first, from the summary of evidence with a proved optimum."""
    return [_support(row, summary["bound"], summary["size"]) for row in summary["edges"]]


def _support(row: Mapping[str, Any], optimum: float, size: float) -> Support:
    edge = Edge(row["source"], row["sign"], row["target"])
    increase = (row["increase"] or 0) if row["proved"] else max(0, row["bound"] - optimum)
    rise = f"+{number(increase)}" + (f" ({percent(increase, optimum, 1)})" if optimum else "")
    if not row["proved"]:
        return Support(edge, "open", increase, f"at least {rise}" if increase else "not proved")
    if row["error"] is None:
        return Support(edge, "indispensable", 0, "no model is left")
    if increase:
        return Support(edge, "worse", increase, rise)
    if row["size"] > size:
        return Support(edge, "larger", 0, f"as good, at size +{number(row['size'] - size)}")
    return Support(edge, "spare", 0, "as good")


def evidence_figure(edges: Sequence[Support], measure: str, notes: Iterable[str]) -> Figure:
    """A bar for each of the first edges. A grey one is only a lower bound."""
    canvas, shown = Canvas(), edges[:MOST_EDGES]
    arrow = max(text_width(short(one.edge.source)) for one in shown) + 5
    left = arrow + _ARROW + max(text_width(short(one.edge.target)) for one in shown) + 16
    most = max(one.increase for one in shown) or 1
    right = canvas.label(left, 4, f"Rise in {measure} without the edge")
    for row, (edge, kind, increase, words) in enumerate(shown):
        y, group = 24 + row * _ROW, canvas.group(f"without {chain([edge])}: {words}")
        group.text(arrow - 5, y, short(edge.source), 12, "end")
        draw_arrow(group, arrow, y, Pen(EDGE_COLOURS[edge.sign], 1.5, edge.sign), _ARROW)
        group.text(arrow + _ARROW + 5, y, short(edge.target))
        length = _BAR * (1 if kind == "indispensable" else increase / most)
        group.box(left, y - 6, _BAR, 12, FAINT, fill_opacity=0.5)
        group.box(left, y - 6, length, 12, {"worse": BLUE, "open": GREY}.get(kind, INK))
        ink = MUTED if kind == "open" else INK
        right = max(right, group.label(left + _BAR + 8, y, words, fill=ink))
    if undrawn := len(edges) - len(shown):
        notes = [*notes, f"{count(undrawn, 'further edge')} not drawn."]
    return canvas.figure("Evidence for each edge", right, 16 + len(shown) * _ROW, notes)

"""The plot of a front."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from logicfit.drawing.axes import linear_axis
from logicfit.drawing.charts import COLOURS, Point, Series, chart
from logicfit.drawing.figure import Figure
from logicfit.solving.backend import Stopped


def front_figure(summary: Mapping[str, Any], notes: Iterable[str] = ()) -> Figure:
    """The least error against size, from the summary of a `Front`. It says what is not proved."""
    proved = [_point(row) for row in summary["front"]]
    unproved = [_point(row)._replace(hollow=True) for row in summary["unproved"]]
    optimum = "optimum" + (f" under the penalty {summary['penalty']:g}" * bool(summary["penalty"]))
    series = [
        Series("least error at this size or below", proved, "step", COLOURS[0]),
        Series("best found, not proved", unproved, "scatter", COLOURS[0]),
        Series(optimum, [point._replace(radius=5) for point in proved[-1:]], "scatter", COLOURS[1]),
    ]
    sizes, errors = [p.x for p in proved + unproved], [p.y for p in proved + unproved]
    return chart(
        "The least error at each size",
        linear_axis("size", [0, *sizes], whole=all(size == int(size) for size in sizes)),
        linear_axis("error", errors),
        [one for one in series if one.points],
        notes=[*_caveats(summary), *notes],
    )


def _point(row: Mapping[str, Any]) -> Point:
    note = f"size {row['size']}: error {row['error']:,}, mse {row['mse']:.4f}"
    return Point(row["size"], row["error"], note)


def _caveats(summary: Mapping[str, Any]) -> list[str]:
    if summary["status"] == "infeasible":
        return ["No model meets the demands."]
    if summary["complete"]:
        return []
    points = summary["front"]
    extent = f"Nothing below size {points[0]['size']}" if points else "No point"
    return [f"Incomplete: {Stopped(summary['stopped'])}. {extent} is proved."]

"""Laying out line and scatter charts. templates/chart.svg draws them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from math import ceil, floor, log10
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

# Okabe and Ito's colours, which stay apart for colour-blind readers, with a darker yellow.
_COLORS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000", "#8c8c00")
_DASHES = ("none", "6 3", "2 3")


class Point(NamedTuple):
    """A hollow point is a bound and not a measurement."""

    x: float
    y: float
    note: str = ""
    hollow: bool = False


@dataclass(frozen=True)
class Axis:
    """A range with its labelled ticks."""

    title: str
    low: float
    high: float
    ticks: dict[float, str]
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        if self.log:
            return log10(value / self.low) / log10(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def log_axis(title: str, values: Iterable[float]) -> Axis:
    """The powers of ten that span these positive values."""
    powers = [log10(value) for value in values] or [0]
    low = floor(min(powers))
    high = max(ceil(max(powers)), low + 1)
    marked = range(low, high + 1, ceil((high - low) / 8))
    ticks = {10.0**n: f"{10.0**n:,g}" if abs(n) < 5 else f"1e{n}" for n in marked}
    return Axis(title, 10.0**low, 10.0**high, ticks, log=True)


def count_axis(title: str, most: int) -> Axis:
    """From 0 to `most`, with round ticks."""
    steps = (first * 10**power for power in range(len(str(most))) for first in (1, 2, 5, 10))
    step = next(step for step in steps if most <= 10 * step)
    return Axis(title, 0, max(most, 1), {n: f"{n:,}" for n in range(0, most + 1, step)})


def line_chart(title: str, x: Axis, y: Axis, series: dict[str, Sequence[Point]]) -> str:
    """An SVG image with a line for each series, and a legend."""
    legend = 50 + 7 * max(map(len, series), default=0)
    height = max(300, 20 * len(series))
    return _draw(title, x, y, series, width=520, height=height, legend=legend, lines=True)


def scatter_chart(title: str, x: Axis, y: Axis, points: Sequence[Point]) -> str:
    """A square SVG image with the diagonal marked."""
    return _draw(title, x, y, {title: points}, width=220, height=220, legend=20, lines=False)


def _draw(title: str, x: Axis, y: Axis, series: dict[str, Sequence[Point]], **shape: Any) -> str:
    styles = [
        (_COLORS[at % len(_COLORS)], _DASHES[at // len(_COLORS) % len(_DASHES)])
        for at in range(len(series))
    ]
    template = templates().get_template("chart.svg")
    return template.render(title=title, x=x, y=y, series=series, styles=styles, **shape)


@cache
def templates() -> Environment:
    """The templates, with every inserted value escaped."""
    return Environment(
        loader=PackageLoader("logicfit_compare.benchmark"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )

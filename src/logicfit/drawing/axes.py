"""The axes of charts: a range with round ticks, on a linear or a logarithmic scale."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Context, Decimal
from math import ceil, floor, log10

_ROUNDED = Context(prec=14)
"""Drops the last digits of a float, so that 0.3 ends an axis exactly."""


@dataclass(frozen=True)
class Axis:
    """A range, and the label of each value that has a tick."""

    title: str
    low: float
    high: float
    ticks: Mapping[float, str]
    log: bool = False

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1. One outside the range is at its end."""
        value = min(max(value, self.low), self.high)
        if self.low == self.high:
            return 0.5
        if self.log:
            return log10(value / self.low) / log10(self.high / self.low)
        return (value - self.low) / (self.high - self.low)


def linear_axis(title: str, values: Iterable[float], unit: str = "", whole: bool = False) -> Axis:
    """A few round numbers that span the values, each followed by `unit`.

    With `whole`, the ticks are whole numbers. To start from 0, put 0 among the values.
    """
    # In decimals, since a whole number may be too long for a float.
    exact = [_ROUNDED.create_decimal(v if isinstance(v, int) else float(v)) for v in values]
    low, high = min(exact, default=Decimal(0)), max(exact, default=Decimal(0))
    if low == high:
        high += abs(high) / 10 or 1
    rough = max((high - low) / 6, Decimal(whole))
    steps = (Decimal(times).scaleb(rough.adjusted()).normalize() for times in (1, 2, 5, 10))
    step = next(step for step in steps if step >= rough)
    style = ",f" if -7 < step.adjusted() < 12 else "g"
    ticks = {
        int(n * step) if step >= 1 else float(n * step): f"{n * step:{style}}{unit}"
        for n in range(floor(low / step), ceil(high / step) + 1)
    }
    return Axis(title, min(ticks), max(ticks), ticks)


def log_axis(title: str, values: Iterable[float]) -> Axis:
    """The powers of ten that span the positive values."""
    powers = [log10(value) for value in values if value > 0] or [0]
    low = floor(min(powers))
    high = max(ceil(max(powers)), low + 1)
    marked = range(low, high + 1, ceil((high - low) / 8))
    ticks = {10.0**n: f"{10.0**n:,g}" if abs(n) < 5 else f"1e{n}" for n in marked}
    return Axis(title, 10.0**low, 10.0**high, ticks, log=True)

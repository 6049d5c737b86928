"""The axes of charts: a range with round ticks, on a linear or a logarithmic scale."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import ceil, floor, log10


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
    values = list(values) or [0]
    low, high = min(values), max(values)
    if low == high:
        high += abs(high) / 10 or 1
    rough = max((high - low) / 6, whole)
    power = floor(log10(rough))
    step = next(times * 10.0**power for times in (1, 2, 5, 10) if times * 10.0**power >= rough)
    ticks = [step * n for n in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]
    style = f",.{max(0, -floor(log10(step)))}f" if -7 < power < 12 else ".6g"
    return Axis(title, ticks[0], ticks[-1], {tick: f"{tick:{style}}{unit}" for tick in ticks})


def log_axis(title: str, values: Iterable[float]) -> Axis:
    """The powers of ten that span the positive values."""
    powers = [log10(value) for value in values if value > 0] or [0]
    low = floor(min(powers))
    high = max(ceil(max(powers)), low + 1)
    marked = range(low, high + 1, ceil((high - low) / 8))
    ticks = {10.0**n: f"{10.0**n:,g}" if abs(n) < 5 else f"1e{n}" for n in marked}
    return Axis(title, 10.0**low, 10.0**high, ticks, log=True)

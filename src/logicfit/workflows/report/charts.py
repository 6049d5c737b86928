"""Charts of a family: error by size, and how often each gate is used."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor, log10, sqrt

from logicfit.drawing.canvas import BLUE, FAINT, MUTED, ORANGE, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import short, text_width
from logicfit.messages import count
from logicfit.values.model import Gate
from logicfit.workflows.report.wording import number, percent, rule

_LEFT, _TOP, _WIDTH, _HEIGHT, _BAND = 58, 34, 410, 260, 5
_BAR, _ROW = 180, 17


def ticks(low: float, high: float, least_step: float = 0) -> list[float]:
    """A few round numbers that span a range."""
    rough = max((high - low) / 6, least_step) or 1
    power = 10.0 ** floor(log10(rough))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= rough)
    return [step * n for n in range(floor(low / step), ceil(high / step - 1e-9) + 1)]


def sizes_figure(distribution: Mapping[tuple[int | Decimal | None, int], int]) -> Figure:
    """A bubble for the models of each size and error. Errors that look alike share a bubble."""
    canvas = Canvas()
    points = sorted((error or 0, size, models) for (error, size), models in distribution.items())
    least, best_size, _ = points[0]
    # Errors may be too long for a float, and a share of an error of 0 means nothing.
    unit = Fraction(least) / 100 or Fraction(points[-1][0]) / 100 or 1
    excess = [float(Fraction(error - least) / unit) for error, _, _ in points]
    levels = ticks(0, excess[-1] or 1)
    smallest, largest = min(p[1] for p in points) - 1, max(p[1] for p in points) + 1

    def x_of(size: float) -> float:
        return _LEFT + _WIDTH * (size - smallest) / (largest - smallest)

    def y_of(level: float) -> float:
        return _TOP + (_HEIGHT - 18) * (1 - level / levels[-1])

    for level in levels:
        canvas.line(_LEFT, y_of(level), _LEFT + _WIDTH, y_of(level))
        canvas.text(_LEFT - 6, y_of(level), f"{level:g}%", 11, "end", MUTED)
    for tick in ticks(smallest, largest, 1):
        if max(0, smallest) <= tick <= largest:
            canvas.text(x_of(tick), _TOP + _HEIGHT + 8, f"{tick:g}", 11, "middle", MUTED)
    canvas.text(_LEFT + _WIDTH / 2, _TOP + _HEIGHT + 28, "Size (inputs of all gates)", 12, "middle")
    axis = "Error above the best" if least or not excess[-1] else "Error, of the family's largest"
    canvas.text(4, _TOP + _HEIGHT / 2, axis, 12, "middle", turn=-90)

    bubbles: Counter[tuple[int, int]] = Counter()
    first: dict[tuple[int, int], tuple[float, int | Decimal]] = {}
    front: dict[int, float] = {}
    for (error, size, models), level in zip(points, excess, strict=True):
        key = size, ceil((y_of(0) - y_of(level)) / _BAND)
        bubbles[key] += models
        first.setdefault(key, (level, error))
        if size < min(front, default=size + 1):
            front[size] = level
    line = " ".join(f"{x_of(size):.1f},{y_of(level):.1f}" for size, level in front.items())
    canvas.add("polyline", points=line, fill="none", stroke=ORANGE, stroke_width=1.5)
    most = max(bubbles.values())
    for key, models in bubbles.most_common():
        level, error = first[key]
        tip = f"{count(models, 'model')} of size {key[0]}, with error from {number(error)}"
        radius = max(2.5, 14 * sqrt(models / most))
        canvas.dot(x_of(key[0]), y_of(level), radius, BLUE, tip, fill_opacity=0.45, stroke="white")
    canvas.dot(x_of(best_size), y_of(0), 4, ORANGE, stroke="white", pointer_events="none")
    canvas.line(_LEFT, 4, _LEFT + 18, 4, ORANGE, stroke_width=1.5)
    canvas.dot(_LEFT + 18, 4, 4, ORANGE, stroke="white")
    canvas.text(_LEFT + 28, 4, "no smaller model fits as well", 11, fill=MUTED)
    canvas.text(_LEFT + _WIDTH, 4, f"largest bubble: {number(most)} models", 11, "end", MUTED)
    return canvas.figure("Error by size", _LEFT + _WIDTH, _TOP + _HEIGHT + 36)


def gates_figure(
    title: str, gates: Sequence[Gate], shares: Mapping[Gate, float], of: str
) -> Figure:
    """A bar for each gate's share of `of`."""
    canvas = Canvas()
    labels = {gate: short(rule(gate), 44) for gate in gates}
    left = max(text_width(label, 11) for label in labels.values()) + 8
    canvas.text(left, 4, f"Share of {of}", 11, fill=MUTED)
    for row, (gate, label) in enumerate(labels.items()):
        y, group = 24 + row * _ROW, canvas.group(rule(gate))
        group.text(left - 8, y, label, 11, "end")
        group.box(left, y - 5.5, _BAR, 11, FAINT, fill_opacity=0.5)
        group.box(left, y - 5.5, _BAR * shares[gate], 11, BLUE)
        group.text(left + _BAR + 34, y, percent(shares[gate]), 11, "end", MUTED)
    return canvas.figure(title, left + _BAR + 34, 16 + len(labels) * _ROW)

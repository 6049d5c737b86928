"""Figures of what to do in the lab: a design's experiments, and intervention strategies."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import compress

from logicfit.drawing.canvas import BLUE, INK, MUTED, RED, Canvas, shade
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import short, text_width
from logicfit.messages import count, switched
from logicfit.values.colours import EDGE_COLOURS
from logicfit.values.dataset import Setup
from logicfit.values.shares import percent
from logicfit.workflows.design.designs import Design
from logicfit.workflows.report.cues import draw_cues, label_margin
from logicfit.workflows.report.wording import number, written

MOST_STRATEGIES = 30

_ROW, _BAR = 22, 90


def design_figure(
    design: Design, setup: Setup, measured: Sequence[bool], notes: Iterable[str]
) -> Figure:
    """A column for each experiment: what to apply, and which readouts will be telling.

    Args:
        measured: For each experiment, whether the data has it already.
    """
    canvas, experiments = Canvas(), design.experiments
    readouts = [name for name in setup.readouts if any(e.differences[name] for e in experiments)]
    left = label_margin(setup, [*readouts, "Pairs told apart by"], 12) + 16
    most = max(experiment.pairs for experiment in experiments)
    width = max(54, text_width(number(most)) + 12)
    middles = [left + (column + 0.5) * width for column in range(len(experiments))]
    right = left + len(experiments) * width

    def row(y: float, label: str, font_weight: str = "normal") -> float:
        canvas.text(left - 8, y + _ROW, short(label), 12, "end", font_weight=font_weight)
        return y + _ROW

    y = row(6 - _ROW, "Experiment", font_weight="bold")
    for column, x in enumerate(middles, 1):
        canvas.text(x, y, str(column), 12, "middle", font_weight="bold")
    canvas.line(0, y + 11, right, y + 11)
    dots = [(x, experiment.condition) for x, experiment in zip(middles, experiments, strict=True)]
    y = draw_cues(canvas, setup, dots, (left, y + 13), 6.5, 12) - _ROW / 2
    if setup.times:
        y = row(y + 4, "Measure at time")
        for x, experiment in zip(middles, experiments, strict=True):
            canvas.text(x, y, written(experiment.time or Decimal(0)), 12, "middle")
    if any(measured):
        y = row(y + 4, "Already in the data")
        for x in compress(middles, measured):
            canvas.text(x, y, "yes", 12, "middle", RED, font_weight="bold")
    y = row(y + 10, "Pairs told apart by", font_weight="bold")
    counts = [(name, [e.differences[name] for e in experiments]) for name in readouts]
    for name, pairs in [*counts, ("any readout", [e.pairs for e in experiments])]:
        y = row(y, name)
        for x, some in zip(middles, pairs, strict=True):
            canvas.box(x - width / 2, y - _ROW / 2, width - 1, _ROW - 1, shade(some / most))
            if some:
                canvas.text(x, y, number(some), 11, "middle", "white" if some > most / 2 else INK)
    return canvas.figure("The next experiments", right, y + _ROW / 2, notes)


def strategies_figure(strategies: Sequence[Mapping[str, int]], notes: Iterable[str]) -> Figure:
    """A column for each of the first strategies, and a row for each value that they force."""
    canvas, shown = Canvas(), strategies[:MOST_STRATEGIES]
    counts = Counter(fact for strategy in strategies for fact in strategy.items())
    facts = sorted({f for s in shown for f in s.items()}, key=lambda fact: (-counts[fact], fact))
    labels = [switched(short(node), sign) for node, sign in facts]
    left = max(map(text_width, [*labels, "Strategy"])) + 16
    right = left + len(shown) * 26
    canvas.text(left - 10, 6, "Strategy", 12, "end", font_weight="bold")
    heading = f"Share of all {number(len(strategies))}"
    canvas.text(right + 16, 6, heading, 11, fill=MUTED)
    heights = {fact: 6 + row * _ROW for row, fact in enumerate(facts, 1)}
    for (fact, y), label in zip(heights.items(), labels, strict=True):
        share = counts[fact] / len(strategies)
        canvas.text(left - 10, y, label, 12, "end")
        canvas.line(left, y, right, y)
        canvas.box(right + 16, y - 5.5, _BAR * share, 11, BLUE)
        canvas.text(right + 21 + _BAR * share, y, percent(share), 11, fill=MUTED)
    for column, strategy in enumerate(shown):
        x, ends = left + (column + 0.5) * 26, [heights[fact] for fact in strategy.items()]
        canvas.text(x, 6, str(column + 1), 11, "middle", font_weight="bold")
        canvas.line(x, min(ends), x, max(ends), MUTED, stroke_width=1.5)
        for y, sign in zip(ends, strategy.values(), strict=True):
            canvas.dot(x, y, 7.5, EDGE_COLOURS[sign])
            canvas.text(x, y, "+" if sign > 0 else "\N{MINUS SIGN}", 13, "middle", "white")
    if larger := len(strategies) - len(shown):
        notes = [*notes, f"{count(larger, 'further strategy', 'further strategies')} not drawn."]
    return canvas.figure("Interventions", right + _BAR + 52, 14 + len(facts) * _ROW, notes)

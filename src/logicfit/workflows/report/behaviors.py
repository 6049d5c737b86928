"""Where a family's behaviors differ from the best one."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from logicfit.drawing.canvas import BLUE, INK, MUTED, Canvas, shade
from logicfit.drawing.figure import Figure
from logicfit.drawing.text import short, text_width
from logicfit.family.behaviors import Behavior
from logicfit.family.functions import Functions, gates_in_order, neighbourly
from logicfit.messages import count
from logicfit.values.dataset import Setup
from logicfit.values.shares import percent
from logicfit.workflows.report.wording import number

MOST_BEHAVIORS = 20

_MOST_READOUTS = 24
_ROW, _CELL, _BAR, _LEFT = 20, 42, 110, 370
_PURPLE = "#6a3d9a"


def shown_behaviors(behaviors: Sequence[Behavior]) -> dict[int, Behavior]:
    """The best behavior and the commonest others, by their number from 1, in order of fit."""
    commonest = sorted(range(1, len(behaviors)), key=lambda at: -behaviors[at].models)
    return {at + 1: behaviors[at] for at in sorted([0, *commonest[: MOST_BEHAVIORS - 1]])}


def behaviors_figure(behaviors: Sequence[Behavior], setup: Setup, notes: Iterable[str]) -> Figure:
    """For each behavior and readout, the share of all conditions in which it leaves the best."""
    canvas, shown = Canvas(), shown_behaviors(behaviors)
    space = Functions(setup, neighbourly(gates_in_order(one.model for one in shown.values())))
    functions = zip(*(space.readouts(behavior.model) for behavior in shown.values()), strict=True)
    differences = {
        name: [space.share(function ^ column[0]) for function in column]
        for name, column in zip(setup.readouts, functions, strict=True)
    }
    disputed = [name for name, shares in differences.items() if any(shares)]
    readouts = sorted(disputed, key=lambda name: -sum(differences[name]))[:_MOST_READOUTS]
    longest = max(text_width(short(name), 11) for name in readouts)
    turned = longest > _CELL - 2
    top = 34 + (0.71 * longest if turned else 0)
    cases = "conditions and times" if setup.times else "conditions"
    heading = f"Share of all {cases} in which it differs from behavior 1"
    if len(disputed) > len(readouts):
        heading += f" ({len(readouts)} of {len(disputed)} disputed readouts)"
    right = canvas.text(_LEFT, 4, heading, 11, fill=MUTED)
    for x, words, anchor in (
        (48, "Behavior", "end"),
        (104, "MSE", "end"),
        (144, "Size", "end"),
        (164, "Models", "start"),
    ):
        canvas.text(x, top - 10, words, 11, anchor, font_weight="bold")
    for column, name in enumerate(readouts):
        anchor, turn = ("start", -45) if turned else ("middle", 0)
        canvas.text(_LEFT + (column + 0.5) * _CELL, top - 10, short(name), 11, anchor, turn=turn)
    most = max(behavior.models for behavior in shown.values())
    greatest = max(max(differences[name]) for name in readouts)
    for row, (index, behavior) in enumerate(shown.items()):
        y = top + (row + 0.5) * _ROW
        for x, words in (
            (48, str(index)),
            (104, f"{behavior.mse:.4f}"),
            (144, number(behavior.size)),
        ):
            canvas.text(x, y, words, 11, "end")
        bar = max(1, _BAR * (behavior.models / most))
        canvas.box(164, y - 5.5, bar, 11, BLUE)
        canvas.text(169 + bar, y, number(behavior.models), 11, fill=MUTED)
        for column, name in enumerate(readouts):
            share, x = differences[name][row], _LEFT + column * _CELL
            depth = share and 0.15 + 0.85 * share / greatest
            canvas.box(x, y - _ROW / 2, _CELL - 1, _ROW - 1, shade(depth, _PURPLE))
            if share:
                ink = "white" if depth > 0.6 else INK
                canvas.text(x + _CELL / 2, y - 0.5, percent(share), 10, "middle", ink)
    width = max(right, _LEFT + len(readouts) * _CELL + turned * 0.71 * longest)
    if len(shown) < len(behaviors):
        notes = [*notes, f"{count(len(behaviors) - len(shown), 'rarer behavior')} not drawn."]
    return canvas.figure("Behaviors", width, top + len(shown) * _ROW, notes)

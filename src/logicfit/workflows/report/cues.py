"""The rows of dots that say which cues each column of a figure applies."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from logicfit.drawing.canvas import FAINT, Canvas
from logicfit.drawing.text import short, text_width
from logicfit.values.colours import NODE_COLOURS
from logicfit.values.dataset import Condition, Setup
from logicfit.workflows.report.wording import cue_names


def cue_order(setup: Setup, condition: Condition) -> list[tuple[int, list[int]]]:
    """The key that sorts conditions by their stimuli, and then by their other cues."""
    parts: tuple[list[int], list[int]] = [], []
    for cue, on in zip(setup.effects, condition, strict=True):
        parts[not cue.stimulates].append(-on)
    return [(-sum(part), part) for part in parts]


def label_margin(setup: Setup, labels: Iterable[str], size: float = 11) -> float:
    """Where the columns can start, to the right of the cues' names and these further labels."""
    return max(text_width(short(label), size) for label in (*cue_names(setup), *labels)) + 8


def draw_cues(
    canvas: Canvas,
    setup: Setup,
    columns: Collection[tuple[float, Condition]],
    corner: Sequence[float],
    radius: float = 4.2,
    size: float = 11,
) -> float:
    """Draw a row for each cue that some column applies, and return the bottom of the last.

    Args:
        columns: The middle of each column, and its condition.
        corner: The left edge of the columns, and the top of the first row.
    """
    left, y = corner
    height = max(size + 2, 3 * radius)
    for number, (name, cue) in enumerate(zip(cue_names(setup), setup.effects, strict=True)):
        if any(condition[number] for _, condition in columns):
            colour = NODE_COLOURS["inhibitor" if cue.inhibits else "stimulus"].line
            canvas.text(left - 8, y + height / 2, short(name), size, "end")
            for x, condition in columns:
                look = (radius, colour) if condition[number] else (1.5, FAINT)
                canvas.dot(x, y + height / 2, *look)
            y += height
    return y

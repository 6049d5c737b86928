"""The pieces of Markdown that the study's page is made of."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from math import inf

from logicfit_compare.benchmark.wording import rounded


def table(header: Sequence[str], rows: Iterable[Sequence[str]], words: int = 1) -> str:
    """A table whose first `words` columns are aligned left, and the others right."""
    lines = [header, ["---"] * words + ["--:"] * (len(header) - words), *rows]
    return "\n".join(f"| {' | '.join(c.replace('|', '/') for c in cells)} |" for cells in lines)


def seconds(time: float | None) -> str:
    """A time, or a dash for a run that did not finish."""
    return rounded(None if time == inf else time)


def joined(items: Iterable[str]) -> str:
    """Such as `a, b and c`."""
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last

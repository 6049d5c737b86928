"""A 0-1 linear program in the OPB format of the Pseudo-Boolean Competition."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

from logicfit.compiling.linear import Expression, Row, Terms


def opb_lines(
    variables: int,
    rows: Callable[[], Iterable[Row]],
    objective: Expression,
    comments: Iterable[str],
) -> Iterator[str]:
    """Variable v is `xv`. OPB has no constants, so one more variable is fixed at 1 to carry them.

    The header counts the rows, so they are asked for twice and never held.
    """
    one = variables + 1
    cost = (*objective.terms, *([(objective.constant, one)] if objective.constant else ()))

    def every_row() -> Iterator[Row]:
        nonempty = (row if row.terms else Row(((1, one),), 1 + row.least) for row in rows())
        return chain([Row(((1, one),), 1)], nonempty)

    # The header has none of the fields that were added in 2024, since older solvers refuse them.
    yield f"* #variable= {one} #constraint= {sum(1 for _ in every_row())}"
    yield from (f"* {comment}" for comment in comments)
    if cost:
        yield f"min: {_sum(cost)} ;"
    yield from (f"{_sum(row.terms)} >= {row.least} ;" for row in every_row())


def _sum(terms: Terms) -> str:
    return " ".join([f"{value:+} x{variable}" for value, variable in terms])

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

    total, largest = 0, _magnitude(cost)
    for row in every_row():
        total, largest = total + 1, max(largest, _magnitude(row.terms) + abs(row.least))
    yield f"* #variable= {one} #constraint= {total} #equal= 0 intsize= {largest.bit_length()}"
    yield from (f"* {comment}" for comment in comments)
    if cost:
        yield f"min: {_sum(cost)} ;"
    yield from (f"{_sum(row.terms)} >= {row.least} ;" for row in every_row())


def _magnitude(terms: Terms) -> int:
    return sum([abs(value) for value, _ in terms])


def _sum(terms: Terms) -> str:
    return " ".join([f"{value:+} x{variable}" for value, variable in terms])

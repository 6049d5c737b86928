"""A 0-1 linear program in the LP and MPS formats. Variable v is named `xv`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from logicfit.compiling.linear import Expression, Linear, Row, Terms

MAX_OBJECTIVE = 10**11 - 1
"""What the 12 characters of an MPS number hold beside a sign. Solvers' floats hold little more."""

_TERMS_A_LINE = 8


def lp_lines(linear: Linear, objective: Expression, comments: Iterable[str]) -> Iterator[str]:
    """CPLEX's LP format."""
    terms, rows = _without_constant(linear, objective)
    yield from (f"\\ {comment}" for comment in comments)
    yield f"Minimize\n cost: {_sum(terms)}\nSubject To"
    for number, row in enumerate(rows, 1):
        yield f" r{number}: {_sum(row.terms)} >= {row.least}"
    yield "Binaries"
    variables = {variable for some in (terms, *(row.terms for row in rows)) for _, variable in some}
    yield from (f" x{variable}" for variable in sorted(variables))
    yield "End"


def mps_lines(linear: Linear, objective: Expression, comments: Iterable[str]) -> Iterator[str]:
    """MPS with its fields in the fixed columns, which readers of free MPS take as well."""
    terms, rows = _without_constant(linear, objective)
    columns = _columns(terms, rows)
    yield from (f"* {comment}" for comment in comments)
    yield "NAME          logicfit\nROWS\n N  cost"
    yield from (f" G  r{number}" for number in range(1, len(rows) + 1))
    yield "COLUMNS\n    MARKER    'MARKER'                 'INTORG'"
    for variable, entries in columns.items():
        yield from (f"    x{variable:<7}  {row:<8}  {value:>12}" for row, value in entries)
    yield "    MARKER    'MARKER'                 'INTEND'\nRHS"
    for number, row in enumerate(rows, 1):
        yield f"    rhs       r{number:<7}  {row.least:>12}"
    yield "BOUNDS"
    yield from (f" UP bounds    x{variable:<7}  {1:>12}" for variable in columns)
    yield "ENDATA"


def _without_constant(linear: Linear, objective: Expression) -> tuple[Terms, list[Row]]:
    """Solvers read an objective's constant in different ways, so it goes on x0, which is 1."""
    return (*objective.terms, (objective.constant, 0)), [Row(((1, 0),), 1), *linear.rows]


def _columns(objective: Terms, rows: list[Row]) -> dict[int, list[tuple[str, int]]]:
    columns = {variable: [("cost", value)] for value, variable in objective}
    for number, row in enumerate(rows, 1):
        for value, variable in row.terms:
            columns.setdefault(variable, []).append((f"r{number}", value))
    return dict(sorted(columns.items()))


def _sum(terms: Terms) -> str:
    words = [f"{'-' if value < 0 else '+'} {abs(value)} x{variable}" for value, variable in terms]
    starts = range(0, len(words), _TERMS_A_LINE)
    return "\n   ".join(" ".join(words[at : at + _TERMS_A_LINE]) for at in starts)

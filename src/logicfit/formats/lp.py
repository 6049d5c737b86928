"""A 0-1 linear program in the LP and MPS formats. Variable v is named `xv`."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from logicfit.compiling.linear import Expression, Row, Terms
from logicfit.compiling.linear import rows as to_rows
from logicfit.compiling.program import Program

MAX_OBJECTIVE = 10**11 - 1
"""What the 12 characters of an MPS number hold beside a sign. Solvers' floats hold little more."""

_TERMS_A_LINE = 8
_CLAUSES_AT_A_TIME = 50_000


def streamed_rows(program: Program) -> Iterator[Row]:
    """The rows of a program with no arcs, made a few at a time so that they are never all held."""
    defining = (clause for definition in program.definitions for clause in definition.clauses())
    clauses = chain(program.clauses, defining)
    while some := tuple(islice(clauses, _CLAUSES_AT_A_TIME)):
        yield from to_rows(Program(program.variables, clauses=some))
    yield from to_rows(Program(program.variables, bounds=program.bounds))


def lp_lines(rows: Iterable[Row], objective: Expression, comments: Iterable[str]) -> Iterator[str]:
    """CPLEX's LP format."""
    terms, rows = _without_constant(rows, objective)
    variables = {variable for _, variable in terms}
    yield from (f"\\ {comment}" for comment in comments)
    yield f"Minimize\n cost: {_sum(terms)}\nSubject To"
    for number, row in enumerate(rows, 1):
        variables.update([variable for _, variable in row.terms])
        yield f" r{number}: {_sum(row.terms)} >= {row.least}"
    yield "Binaries"
    yield from (f" x{variable}" for variable in sorted(variables))
    yield "End"


def mps_lines(rows: Iterable[Row], objective: Expression, comments: Iterable[str]) -> Iterator[str]:
    """MPS with its fields in the fixed columns, which readers of free MPS take as well.

    MPS goes column by column, so the matrix has to be held. That takes four bytes an entry.
    """
    terms, rows = _without_constant(rows, objective)
    costs = {variable: value for value, variable in terms}
    # Nearly every coefficient is 1 or -1, which is kept as the sign of its row's number.
    columns: defaultdict[int, array[int]] = defaultdict(lambda: array("i"))
    others: dict[tuple[int, int], int] = {}
    sides = array("q")
    yield from (f"* {comment}" for comment in comments)
    yield "NAME          logicfit\nROWS\n N  cost"
    for number, row in enumerate(rows, 1):
        yield f" G  r{number}"
        sides.append(row.least)
        for value, variable in row.terms:
            columns[variable].append(-number if value == -1 else number)
            if abs(value) != 1:
                others[variable, number] = value
    yield "COLUMNS\n    MARKER    'MARKER'                 'INTORG'"
    variables = sorted(costs.keys() | columns.keys())
    for variable in variables:
        name = f"    x{variable:<7}"
        if variable in costs:
            yield f"{name}  cost      {costs[variable]:>12}"
        for number in columns.pop(variable, ()):
            value = -1 if number < 0 else others.get((variable, number), 1)
            yield f"{name}  r{abs(number):<7}  {value:>12}"
    yield "    MARKER    'MARKER'                 'INTEND'\nRHS"
    yield from (f"    rhs       r{n:<7}  {side:>12}" for n, side in enumerate(sides, 1) if side)
    yield "BOUNDS"
    yield from (f" UP bounds    x{variable:<7}  {1:>12}" for variable in variables)
    yield "ENDATA"


def _without_constant(rows: Iterable[Row], objective: Expression) -> tuple[Terms, Iterable[Row]]:
    """Solvers read an objective's constant in different ways, so it goes on x0, which is 1."""
    return (*objective.terms, (objective.constant, 0)), chain([Row(((1, 0),), 1)], rows)


def _sum(terms: Terms) -> str:
    words = [f"{'-' if value < 0 else '+'} {abs(value)} x{variable}" for value, variable in terms]
    starts = range(0, len(words), _TERMS_A_LINE)
    return "\n   ".join(" ".join(words[at : at + _TERMS_A_LINE]) for at in starts)

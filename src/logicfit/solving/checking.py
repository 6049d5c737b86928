"""No solver is trusted: every answer is checked against the Program, in exact integers."""

from __future__ import annotations

from graphlib import CycleError, TopologicalSorter

from logicfit.compiling.program import Program, Solution
from logicfit.errors import CheckError


def checked(program: Program, answer: Solution) -> Solution:
    """The answer as a solution, if it meets the program's constraints other than its bounds.

    Where the program has an origin, that is the judge of the answer.

    Raises:
        CheckError: It does not.
    """
    solution = frozenset(answer)
    if program.origin:
        return program.origin.complete(solution)
    true = {v if v in solution else -v for v in range(1, program.variables + 1)}
    for variable, operator, literals in program.definitions:
        value = true.issuperset(literals) if operator == "and" else not true.isdisjoint(literals)
        if value != (variable in solution):
            raise CheckError(f"variable {variable} is not the {operator.upper()} of {literals}")
    for clause in program.clauses:
        if true.isdisjoint(clause):
            raise CheckError(f"the clause {clause} does not hold")
    order: TopologicalSorter[int] = TopologicalSorter()
    for literal, tail, head in program.arcs:
        if literal in true:
            order.add(head, tail)
    try:
        order.prepare()
    except CycleError as error:
        raise CheckError(f"the arcs form the cycle {error.args[1]}") from None
    return solution


def within_bounds(program: Program, solution: Solution) -> bool:
    """Whether each of the program's bounded sums keeps to its limit."""
    return all(total.value(solution) <= limit for total, limit in program.bounds)

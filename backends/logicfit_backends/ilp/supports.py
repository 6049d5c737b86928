"""A program's supports as linear rows, which are far fewer than their clauses. See docs/ilp.md."""

from __future__ import annotations

from dataclasses import replace

from logicfit import Program
from logicfit.compiling.program import Builder, Clause, Definition

_Terms = list[tuple[int, int]]


def with_support_rows(program: Program) -> Program:
    """The program with one row for each support, in place of its clause and its reasons.

    The row says that the supported literal is at most the sum of its causes. Variables that only
    the clauses needed are left open, so this is for programs whose origin completes an answer.
    """
    if not (program.supports and program.origin):
        return program
    operands = {v: literals for v, operator, literals in program.definitions if operator == "and"}
    pairs = {clause for clause in program.clauses if len(clause) == 2}
    products: dict[tuple[int, ...], int] = {}

    def linear(literal: int) -> _Terms:
        """A literal as a linear function, which spares a product where it can."""
        if len(operands.get(literal, ())) != 2:
            return [(1, literal)]
        a, b = operands[literal]
        # For any two literals, (a AND b) = a + b - 1 + (NOT a AND NOT b).
        difference = [(1, a), (-1, -b)]
        if (a, b) in pairs or (b, a) in pairs:
            return difference
        if (-b, -a) in products:
            return [*difference, (1, products[-b, -a])]
        return [(1, products.setdefault((a, b), literal))]

    builder = Builder(program.variables)
    for literal, reasons in program.supports:
        causes = [term for guard, cause in reasons for term in linear(cause or guard)]
        builder.at_most([*linear(literal), *((-weight, v) for weight, v in causes)], 0)
    replaced = {
        (-literal, *(tuple(filter(None, reason)) for reason in reasons))
        for literal, reasons in program.supports
    }
    supported = {-support.literal for support in program.supports}

    def is_replaced(clause: Clause) -> bool:
        if not clause or clause[0] not in supported:
            return False
        return (clause[0], *(operands.get(v, (v,)) for v in clause[1:])) in replaced

    clauses = tuple(clause for clause in program.clauses if not is_replaced(clause))
    rest = builder.extending(replace(program, clauses=clauses, supports=()))
    return replace(rest, definitions=_needed(rest))


def _needed(program: Program) -> tuple[Definition, ...]:
    """The definitions of the variables that an answer holds, or that the program mentions."""
    mentioned = program.shown_or_summed().union(range(1, program.decisions + 1))
    mentioned.update(abs(v) for clause in program.clauses for v in clause)
    mentioned.update(abs(arc.literal) for arc in program.arcs)
    for variable, _, literals in sorted(program.definitions, reverse=True):
        if variable in mentioned:
            mentioned.update(map(abs, literals))
    return tuple(d for d in program.definitions if d.variable in mentioned)

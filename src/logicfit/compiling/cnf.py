"""Ready lowerings, for backends that lack a Program's features."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

from logicfit.compiling.elimination import forbid_cycles
from logicfit.compiling.formulation import Formulation
from logicfit.compiling.program import Bound, Builder, Program


def to_cnf(program: Program) -> Program:
    """The same solutions from clauses alone: no definitions, arcs or bounds are left."""
    return without_definitions(without_bounds(without_arcs(program)))


def without_definitions(program: Program) -> Program:
    """The program with each definition as clauses."""
    clauses = (clause for definition in program.definitions for clause in definition.clauses())
    return replace(program, definitions=(), clauses=(*program.clauses, *clauses))


def without_arcs(program: Program) -> Program:
    """The program with acyclicity as definitions and clauses, by vertex elimination."""
    builder = Builder(program.variables)
    forbid_cycles(builder, program.arcs)
    return builder.extending(replace(program, arcs=()))


def _closed(program: Program) -> Program:
    """The program with acyclicity as the transitive closure of its arcs, by Warshall's method."""
    builder = Builder(program.variables)
    ways: dict[tuple[int, int], list[int]] = {}
    for literal, tail, head in program.arcs:
        ways.setdefault((tail, head), []).append(literal)
    for vertex in sorted({vertex for pair in ways for vertex in pair}):
        for pair in [pair for pair in ways if vertex in pair]:
            ways[pair] = [builder.any_of(ways[pair])]
        tails = [tail for tail, head in ways if head == vertex != tail]
        heads = [head for tail, head in ways if tail == vertex != head]
        for tail, head in product(tails, heads):
            path = builder.all_of([*ways[tail, vertex], *ways[vertex, head]])
            ways.setdefault((tail, head), []).append(path)
    builder.clauses += [
        (-v,) for (tail, head), loops in ways.items() if tail == head for v in loops
    ]
    return builder.extending(replace(program, arcs=()))


def formulated(program: Program, formulation: Formulation) -> Program:
    """A freshly lowered program, with a user's choices applied to it."""
    if formulation.differences == "on":
        program = program.tightened()
    if formulation.acyclicity != "auto":
        program = _closed(program) if formulation.acyclicity == "closure" else without_arcs(program)
    return replace(program, formulation=formulation)


def without_bounds(program: Program) -> Program:
    """The program with each bound as definitions and clauses: an adder and a comparison."""
    builder = Builder(program.variables)
    for bound in program.bounds:
        _bound(builder, bound)
    return builder.extending(replace(program, bounds=()))


def _bound(builder: Builder, bound: Bound) -> None:
    total, limit = bound
    if limit < 0:
        builder.clauses.append(())
    builder.clauses += [(-literal,) for weight, literal in total.terms if weight > limit]
    terms = [(weight, literal) for weight, literal in total.terms if weight <= limit]
    if (most := sum(weight for weight, _ in terms)) <= limit or not terms:
        return
    digits: list[int] = []
    carries: list[int] = []
    for place in range(most.bit_length()):
        column = carries + [literal for weight, literal in terms if weight >> place & 1]
        carries = []
        while len(column) > 1:
            digit, carry = _add(builder, column[0], column[1])
            if len(column) > 2:
                digit, second = _add(builder, digit, column[2])
                carry = builder.any_of([carry, second])
            column = [*column[3:], digit]
            carries.append(carry)
        digits.append(builder.any_of(column))
    # The sum is too great if it has a 1 where the limit has a 0, and all the limit's higher 1s.
    higher: list[int] = []
    for place in reversed(range(len(digits))):
        if limit >> place & 1:
            higher.append(-digits[place])
        else:
            builder.clauses.append((-digits[place], *higher))


def _add(builder: Builder, a: int, b: int) -> tuple[int, int]:
    carry = builder.all_of([a, b])
    return builder.all_of([builder.any_of([a, b]), -carry]), carry

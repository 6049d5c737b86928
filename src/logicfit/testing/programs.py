"""Seeded random Programs of every shape, and their solutions by brute force."""

from __future__ import annotations

from itertools import product
from random import Random
from typing import Literal

from logicfit.compiling.program import Arc, Bound, Builder, Definition, Program, Solution, Sum


def random_program(seed: int, weight: int = 9) -> Program:
    """The Program with this seed, with weights up to `weight`.

    It may have no solution, no variable, no objective, nothing shown, an empty sum, an empty
    clause, a variable that nothing mentions, a literal twice in a clause, or an arc to itself.
    """
    random = Random(seed)
    builder = Builder(random.choice((0, 1, 2, 3, 4, 4, 5, 5, 5, 6, 6, 6)))

    def literals(*lengths: int) -> tuple[int, ...]:
        length = random.choice(lengths) if builder.variables else 0
        signs = random.choices((1, 1, -1), k=length)
        return tuple(sign * random.randint(1, builder.variables) for sign in signs)

    def total() -> Sum:
        # Weights that differ only in their last digit tie for a solver that rounds.
        near = [max(1, weight - random.randrange(3)), random.randint(1, weight), 1]
        chosen = {abs(literal): literal for literal in literals(0, 2, 4, 5, 6, 8)}
        return Sum(tuple((random.choice(near), literal) for literal in chosen.values()))

    for _ in range(random.randint(0, 4)):
        operands = literals(0, 1, 2, 2, 2, 3, 4)
        operator: Literal["and", "or"] = "and" if random.random() < 0.5 else "or"
        builder.definitions.append(Definition(builder.variable(), operator, operands))
    builder.clauses += [literals(1, 2, 3, 3, 4) for _ in range(random.randint(0, 4))]
    if random.random() < 0.03:
        builder.clauses.append(())
    for literal in literals(0, 0, 4, 6, 9):
        tail, head = random.sample((0, 1, 2, 7), 2)
        builder.arcs.append(Arc(literal, tail, tail if random.random() < 0.05 else head))
    for _ in range(random.choice((0, 0, 1, 2))):
        bounded = total()
        reached = sum(w for w, _ in bounded.terms if random.random() < 0.7)
        builder.bounds.append(Bound(bounded, reached + random.choice((-1, 0, 0, 0, 1))))
    objectives = [total() for _ in range(random.choice((0, 1, 2, 2, 2, 3, 4)))]
    share = random.choice((0, 0.5, 0.5, 1))
    shown = [v for v in range(1, builder.variables + 1) if random.random() < share]
    return builder.build(objectives, shown)


def all_solutions(program: Program) -> dict[Solution, tuple[int, ...]]:
    """Every solution of a small Program, with the values of its objectives."""
    defined = {definition.variable for definition in program.definitions}
    free = [v for v in range(1, program.variables + 1) if v not in defined]
    solutions = {}
    for chosen in product(*((v, -v) for v in free)):
        true = set(chosen)
        for variable, operator, literals in sorted(program.definitions):
            on = true.issuperset(literals) if operator == "and" else not true.isdisjoint(literals)
            true.add(variable if on else -variable)
        if (
            not any(map(true.isdisjoint, program.clauses))
            and all(_weigh(total, true) <= limit for total, limit in program.bounds)
            and _acyclic({(tail, head) for literal, tail, head in program.arcs if literal in true})
        ):
            values = tuple(_weigh(total, true) for total in program.objectives)
            solutions[frozenset(literal for literal in true if literal > 0)] = values
    return solutions


def hard_program() -> Program:
    """A Program that has a solution but takes solvers far too long: random parity constraints."""
    random, builder = Random(0), Builder(600)
    variables = range(1, builder.variables + 1)
    hidden = {variable for variable in variables if random.random() < 0.5}
    for _ in range(builder.variables + 20):
        some = random.sample(variables, 4)
        for signs in product((1, -1), repeat=4):
            if signs.count(-1) % 2 != len(hidden.intersection(some)) % 2:
                builder.clauses.append(tuple(s * v for s, v in zip(signs, some, strict=True)))
    return builder.build([Sum(tuple((1, variable) for variable in variables))], variables)


def _weigh(total: Sum, true: set[int]) -> int:
    return sum(weight for weight, literal in total.terms if literal in true)


def _acyclic(arcs: set[tuple[int, int]]) -> bool:
    for _ in range(len(arcs)):
        heads = {head for _, head in arcs}
        arcs = {(tail, head) for tail, head in arcs if tail in heads}
    return not arcs

"""One Program for several samples, made of their ordinary lowerings side by side.

The variables of all the samples' gates come first, as they decide the others. One more variable
for each distinct gate says that some sample has it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from math import gcd, lcm
from typing import NamedTuple

from logicfit.compiling.program import (
    Arc,
    Bound,
    Builder,
    Count,
    Definition,
    Program,
    Reason,
    Solution,
    Sum,
    Support,
    holds,
)
from logicfit.errors import CheckError
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.values.model import Gate

Pattern = tuple[int, ...]
"""Literals of one sample's program that are true together."""


class Part(NamedTuple):
    """One sample.

    Attributes:
        patterns: If there are any, only the solutions that match one of them are allowed.
        settled: Whether all those solutions have the same error, which then need not be minimized.
    """

    program: Program
    patterns: Sequence[Pattern] = ()
    settled: bool = False


@dataclass(frozen=True)
class _Placed:
    """A part in the joint program: the variables before its gates, and before its others."""

    part: Part
    gates_after: int
    others_after: int

    @cached_property
    def wiring(self) -> Wiring:
        return Wiring.of(self.part.program)

    def literal(self, own: int) -> int:
        """The joint program's literal for one of the part's. The constant 0 stays."""
        gates = self.wiring.decisions
        shift = self.gates_after if abs(own) <= gates else self.others_after - gates
        return own + shift if own > 0 else own - shift if own else 0

    def literals(self, own: Iterable[int]) -> tuple[int, ...]:
        return tuple(map(self.literal, own))

    def total(self, own: Sum) -> Sum:
        return Sum(tuple((weight, self.literal(literal)) for weight, literal in own.terms))

    def selection(self, solution: Solution) -> int:
        first = self.gates_after + 1
        return sum(1 << at for at in range(self.wiring.decisions) if first + at in solution)

    def add_to(self, builder: Builder) -> None:
        program, literal, literals = self.part.program, self.literal, self.literals
        builder.definitions += [
            Definition(literal(variable), operator, literals(operands))
            for variable, operator, operands in program.definitions
        ]
        builder.clauses += map(literals, program.clauses)
        builder.bounds += [Bound(self.total(total), limit) for total, limit in program.bounds]
        builder.supports += [
            Support(literal(own), tuple(Reason(*literals(reason)) for reason in reasons))
            for own, reasons in program.supports
        ]
        first = 1 + max((max(arc.tail, arc.head) for arc in builder.arcs), default=-1)
        builder.arcs += [Arc(literal(own), first + u, first + v) for own, u, v in program.arcs]
        if patterns := self.part.patterns:
            shared = set(patterns[0]).intersection(*patterns)
            builder.clauses += [(literal(own),) for own in sorted(shared)]
            rests = (literals(own for own in some if own not in shared) for some in patterns)
            builder.clauses += [tuple(map(builder.all_of, rests))] if patterns[1:] else []


@dataclass(frozen=True, eq=False)
class JointWiring:
    """The origin of a joint program. It checks each sample's model as that of a separate fit.

    Attributes:
        union: The variable that says that some sample has a gate, for each gate.
    """

    places: Sequence[_Placed]
    union: dict[Gate, int]
    decisions: int
    problem = None

    def selections(self, solution: Solution) -> list[int]:
        """The candidates that each sample chooses."""
        return [place.selection(solution) for place in self.places]

    def gates(self, solution: Solution) -> list[Gate]:
        """The gates that some sample has."""
        return [gate for gate, variable in self.union.items() if variable in solution]

    def solution(self, selections: Sequence[int]) -> Solution:
        """The solution in which each sample chooses these candidates."""
        true: set[int] = set()
        for place, selection in zip(self.places, selections, strict=True):
            own, patterns = place.wiring.solution(selection), place.part.patterns
            if patterns and not any(all(holds(one, own) for one in some) for some in patterns):
                raise CheckError(f"a sample may not have {place.wiring.describe(own)}")
            true.update(place.literals(own), map(self.union.__getitem__, place.wiring.model(own)))
        return frozenset(true)

    def complete(self, answer: Solution) -> Solution:
        return self.solution(self.selections(answer))

    def describe(self, solution: Solution) -> str:
        return "; ".join(
            place.wiring.describe(place.wiring.solution(place.selection(solution)))
            for place in self.places
        )

    def counts(self, total: Sum) -> tuple[Sequence[Count], Sequence[tuple[int, int]]]:
        return (), total.terms

    def imply(self, builder: Builder, check: Callable[[], None]) -> None:
        """Add the difference constraints of the samples whose error is still to be minimized."""
        for place in self.places:
            if not place.part.settled:
                own = place.wiring
                variables, uses = (tuple(map(place.literals, v)) for v in (own.variables, own.uses))
                replace(own, variables=variables, uses=uses).imply(builder, check)


def gate_sizes(problems: Iterable[Problem]) -> dict[Gate, Fraction]:
    """Each gate's size. Where compression made it differ between samples, the greatest counts."""
    sizes: dict[Gate, Fraction] = {}
    for problem in problems:
        for gate, units in zip(problem.candidates, problem.sizes, strict=True):
            sizes[gate] = max(units * problem.size_unit, sizes.get(gate, Fraction()))
    return sizes


def joint_program(parts: Sequence[Part], price: Fraction) -> tuple[Program, JointWiring]:
    """The program that minimizes the total error, then the union's size, then the total size.

    Args:
        price: What one unit of the union's size adds to the error, in the user's units.
    """
    decisions = sum(part.program.decisions for part in parts)
    builder, places, gates = Builder(decisions), [], 0
    for part in parts:
        places.append(place := _Placed(part, gates, builder.variables))
        gates += part.program.decisions
        builder.variables += part.program.variables - part.program.decisions
        place.add_to(builder)
    having: dict[Gate, list[int]] = {}
    errors, total_size = [], []
    for place in places:
        problem, own = place.wiring.problem, place.wiring.objectives
        for variable, gate in enumerate(problem.candidates, place.gates_after + 1):
            having.setdefault(gate, []).append(variable)
        total_size += [(w * problem.size_unit, v) for w, v in place.total(own.size).terms]
        if not place.part.settled:
            unit = own.unit * problem.error_unit
            errors += [(weight * unit, v) for weight, v in place.total(own.error).terms]
    union = {gate: builder.any_of(variables) for gate, variables in having.items()}
    sizes = gate_sizes(place.wiring.problem for place in places)
    union_size = [(sizes[gate], variable) for gate, variable in union.items()]
    errors += [(price * size, variable) for size, variable in union_size if price]
    objectives = [_whole(terms) for terms in (errors, union_size, total_size) if terms]
    origin = JointWiring(places, union, decisions)
    program = builder.build(dict.fromkeys(objectives), range(1, decisions + 1), origin)
    return replace(program, formulation=parts[0].program.formulation), origin


def _whole(terms: Sequence[tuple[Fraction, int]]) -> Sum:
    """The sum with the least whole weights that ranks solutions as these weights do."""
    scale = lcm(*(weight.denominator for weight, _ in terms))
    total, _ = Sum.of((int(weight * scale), literal) for weight, literal in terms)
    common = gcd(*(weight for weight, _ in total.terms))
    return Sum(tuple((weight // common, literal) for weight, literal in total.terms))

"""A 0-1 optimization problem in no solver's terms. A backend only translates it.

Variables are numbered from 1. A literal is a variable v or its negation -v.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal, NamedTuple, Protocol

from logicfit.compiling.formulation import Formulation
from logicfit.values.bits import pack

Solution = frozenset[int]
"""The variables that are true."""

Clause = tuple[int, ...]
"""Literals of which at least one must be true. An empty clause cannot be satisfied."""


def holds(literal: int, solution: Solution) -> bool:
    """Whether a literal is true in a solution."""
    return (abs(literal) in solution) == (literal > 0)


def by_variable(terms: Iterable[tuple[int, int]]) -> tuple[dict[int, int], int]:
    """(weight, literal) pairs as each variable's coefficient and a constant: -v is 1 - v."""
    coefficients: dict[int, int] = {}
    constant = 0
    for weight, literal in terms:
        if literal < 0:
            constant, weight, literal = constant + weight, -weight, -literal
        coefficients[literal] = coefficients.get(literal, 0) + weight
    return coefficients, constant


class Definition(NamedTuple):
    """A variable that equals the AND or the OR of literals of lower-numbered variables."""

    variable: int
    operator: Literal["and", "or"]
    literals: tuple[int, ...]

    def clauses(self) -> list[Clause]:
        """The definition, in both directions, as clauses."""
        sign = 1 if self.operator == "or" else -1
        head, body = sign * self.variable, [sign * literal for literal in self.literals]
        return [(-head, *body), *((head, -literal) for literal in body)]


class Arc(NamedTuple):
    """An arc from `tail` to `head`, present where the literal is true. Arcs may form no cycle."""

    literal: int
    tail: int
    head: int


class Sum(NamedTuple):
    """The total weight of the true literals. Weights are positive, and no variable comes twice."""

    terms: tuple[tuple[int, int], ...]
    """Pairs of weight and literal."""

    @staticmethod
    def of(terms: Iterable[tuple[int, int]]) -> tuple[Sum, int]:
        """Any (weight, literal) pairs, as a Sum and the constant that must be added to it."""
        weights, constant = by_variable(terms)
        constant += sum(weight for weight in weights.values() if weight < 0)
        return Sum(tuple((w, v) if w > 0 else (-w, -v) for v, w in weights.items() if w)), constant

    @property
    def most(self) -> int:
        """The value where every literal is true."""
        return sum(weight for weight, _ in self.terms)

    def value(self, solution: Solution) -> int:
        return sum(w for w, v in self.terms if (v in solution if v > 0 else -v not in solution))


class Bound(NamedTuple):
    """A sum that may not exceed a limit."""

    total: Sum
    limit: int


class Count(NamedTuple):
    """A charge of `weight` for each true one of some literals, from the `first` true one on."""

    literals: tuple[int, ...]
    first: int
    weight: int


class Reason(NamedTuple):
    """Two literals that together can explain another. A `cause` of 0 is always true."""

    guard: int
    cause: int


class Support(NamedTuple):
    """A literal that is true only where one of its reasons is.

    A cause may have a support of its own. In every solution, each true literal can be traced
    along true reasons to a cause that has none, so no loop of literals only explains itself.
    """

    literal: int
    reasons: tuple[Reason, ...]


class Origin(Protocol):
    """What a program was lowered from. It knows the program better than its clauses do."""

    @property
    def problem(self) -> Any:
        """The problem itself, for a backend that has a formulation of its own."""

    @property
    def decisions(self) -> int:
        """An answer need hold only the variables up to this one. They decide all others."""

    def complete(self, answer: Solution) -> Solution:
        """The solution that an answer decides. Raises `CheckError` if there is none."""

    def describe(self, solution: Solution) -> str:
        """A solution in the problem's own terms, for messages."""

    def counts(self, total: Sum) -> tuple[Sequence[Count], Sequence[tuple[int, int]]]:
        """A sum as counts, over which cores are shorter, and the (weight, literal) pairs left.

        Their literals are those of the sum, decisions, and ORs of decisions.
        """

    def imply(self, builder: Builder, check: Callable[[], None]) -> None:
        """Add constraints that every solution meets, and that shorten a hard search."""


@dataclass(frozen=True, eq=False)
class Program:
    """Variables, constraints and ranked objectives.

    Attributes:
        variables: How many variables there are.
        objectives: Sums to minimize, the most important first. There may be none.
        shown: The variables that tell solutions apart. Enumeration gives one solution for each
            assignment of these that has any.
        supports: More about the solutions, for solvers that can use it. Others can ignore it.
        origin: What the program was lowered from, if anything.
        formulation: The user's choices on how to put the program to a solver.
    """

    variables: int
    definitions: tuple[Definition, ...] = ()
    clauses: tuple[Clause, ...] = ()
    arcs: tuple[Arc, ...] = ()
    bounds: tuple[Bound, ...] = ()
    objectives: tuple[Sum, ...] = ()
    shown: tuple[int, ...] = ()
    supports: tuple[Support, ...] = ()
    origin: Origin | None = None
    formulation: Formulation = field(default_factory=Formulation)

    @property
    def problem(self) -> Any:
        """The problem that this was lowered from, or None."""
        return self.origin.problem if self.origin else None

    @property
    def decisions(self) -> int:
        """An answer need hold only the variables up to this one."""
        return self.origin.decisions if self.origin else self.variables

    def shown_or_summed(self) -> set[int]:
        """The variables that are shown, or stand in an objective or a bound."""
        sums = (*self.objectives, *(bound.total for bound in self.bounds))
        return {abs(literal) for total in sums for _, literal in total.terms}.union(self.shown)

    def tightened(self, check: Callable[[], None] = lambda: None) -> Program:
        """The same solutions with the origin's implied constraints, if those are still open."""
        if not self.origin or self.formulation.differences != "auto":
            return self
        builder = Builder(self.variables)
        self.origin.imply(builder, check)
        return replace(
            builder.extending(self), formulation=replace(self.formulation, differences="on")
        )

    def values(self, solution: Solution) -> tuple[int, ...]:
        """The objectives' values."""
        return tuple(objective.value(solution) for objective in self.objectives)

    def view(self, solution: Solution) -> int:
        """The shown variables' values, as bits. Solutions with the same view count as one."""
        return pack(map(solution.__contains__, self.shown))

    def within(self, *limits: int | None) -> Program:
        """The program with a limit on each of its first objectives. None leaves one as it is."""
        program = self
        for total, limit in zip(self.objectives, limits, strict=False):
            if limit is not None:
                program = program.bounding(total, limit)
        return program

    def bounding(self, total: Sum, limit: int) -> Program:
        """The program with a limit on a sum. Of several limits on that sum, the least stays."""
        least = min([limit, *(bound.limit for bound in self.bounds if bound.total == total)])
        others = (bound for bound in self.bounds if bound.total != total)
        return replace(self, bounds=(*others, Bound(total, least)))

    def excluding(self, *solutions: Solution) -> Program:
        """The program without the solutions that agree with one of these on the shown variables."""
        return replace(self, clauses=(*self.clauses, *map(self.nogood, solutions)))

    def fixing(self, solution: Solution) -> Program:
        """The program with the shown variables fixed as in a solution that keeps to its bounds."""
        shown = set(self.shown)
        return replace(
            self,
            clauses=(*self.clauses, *((-literal,) for literal in self.nogood(solution))),
            bounds=tuple(b for b in self.bounds if any(abs(v) not in shown for _, v in b[0].terms)),
        )

    def nogood(self, solution: Solution) -> Clause:
        """The clause that says: differ from this solution on a shown variable."""
        return tuple(-variable if variable in solution else variable for variable in self.shown)


@dataclass
class Builder:
    """Collects the parts of a Program."""

    variables: int = 0
    definitions: list[Definition] = field(default_factory=list)
    clauses: list[Clause] = field(default_factory=list)
    arcs: list[Arc] = field(default_factory=list)
    bounds: list[Bound] = field(default_factory=list)
    supports: list[Support] = field(default_factory=list)

    def variable(self) -> int:
        """A new free variable."""
        self.variables += 1
        return self.variables

    def all_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly where all of these are."""
        return self._define("and", literals)

    def any_of(self, literals: Sequence[int]) -> int:
        """A literal that is true exactly where one of these is."""
        return self._define("or", literals)

    def _define(self, operator: Literal["and", "or"], literals: Sequence[int]) -> int:
        if len(literals) == 1:
            return literals[0]
        self.variables += 1
        self.definitions.append(Definition(self.variables, operator, tuple(literals)))
        return self.variables

    def at_most(self, terms: Iterable[tuple[int, int]], limit: int) -> None:
        """Bound a sum of (weight, literal) pairs. Weights may be negative."""
        total, constant = Sum.of(terms)
        self.bounds.append(Bound(total, limit - constant))

    def support(self, support: Support) -> None:
        """Add a support, and the clause that says that one of its reasons holds."""
        reasons = [self.all_of([v for v in reason if v]) for reason in support.reasons]
        self.clauses.append((-support.literal, *reasons))
        self.supports.append(support)

    def extending(self, program: Program) -> Program:
        """A program with these parts added. This builder began at its number of variables."""
        return replace(
            program,
            variables=self.variables,
            definitions=(*program.definitions, *self.definitions),
            clauses=(*program.clauses, *self.clauses),
            arcs=(*program.arcs, *self.arcs),
            bounds=(*program.bounds, *self.bounds),
            supports=(*program.supports, *self.supports),
        )

    def build(
        self, objectives: Iterable[Sum], shown: Iterable[int], origin: Origin | None = None
    ) -> Program:
        return Program(
            self.variables,
            tuple(self.definitions),
            tuple(self.clauses),
            tuple(self.arcs),
            tuple(self.bounds),
            tuple(objectives),
            tuple(shown),
            tuple(self.supports),
            origin,
        )

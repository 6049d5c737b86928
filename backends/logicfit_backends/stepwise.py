"""All four abilities from a solver that minimizes one linear function. `ilp` and `cpsat` use it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing, suppress
from dataclasses import dataclass, replace
from enum import Enum
from functools import partial
from itertools import islice
from math import prod
from typing import ClassVar, NamedTuple, TypeVar

from logicfit import Backend, Program, Run, Solution, Sum
from logicfit.compiling.cnf import without_arcs, without_definitions
from logicfit.compiling.linear import Expression, combined, expression
from logicfit.solving import lexicographic
from logicfit.solving.scaling import Scaling
from logicfit_backends.regions import Region, solutions
from logicfit_backends.tightening import tightened_if_worthwhile

_Item = TypeVar("_Item")
_BATCH = 5000

_SHARES = 5
"""Into how many parts a bound's slack is cut to price the next objective. See docs/cpsat.md."""


class Effort(Enum):
    """How hard a solver is to try. Only a backend that `tightens` gets any but `PLAIN`."""

    BRIEF = "as PLAIN, but raise TooHard at the first sign of a hard search"
    PLAIN = "search in the way that suits easy programs"
    THOROUGH = "search in the way that suits hard programs"


class TooHard(Exception):
    """A brief attempt has given up."""


class Goal(NamedTuple):
    """What one call of a solver is for.

    Attributes:
        objective: The function to minimize.
        ceiling: Solutions above this value do not count.
        least: Whether the solution must be optimal. If not, the objective only guides the search.
        unit: How much of the function one unit of the program's first objective makes. It is 0
            where the goal is not to minimize that objective.
    """

    objective: Expression
    ceiling: int | None = None
    least: bool = True
    unit: int = 0
    effort: Effort = Effort.PLAIN


Minimize = Callable[[Program, Goal, Run], Solution | None]
"""Solves a program that has only clauses and bounds, each of which can hold by itself.

It passes solutions, and lower bounds on the goal's objective, to the run as `Backend` describes.
"""


class Stepwise(Backend):
    """A backend that calls its solver once for each optimum and each solution.

    One that `tightens` makes a brief attempt at the optimum without the implied constraints first.

    Attributes:
        relaxes: Whether a bounded objective goes to the solver only as part of the goal. That
            suits core-guided search, for which a tight bound makes every step hard.
    """

    ranks = True
    relaxes: ClassVar[bool] = False

    @abstractmethod
    def session(self, program: Program) -> AbstractContextManager[Minimize]:
        """The solver, ready for any number of questions about parts of this program."""

    def formulate(self, program: Program) -> Program:
        """The program as clauses and bounds alone. It may gain variables, but no solution."""
        return without_definitions(without_arcs(program))

    def solve(self, program: Program, run: Run) -> Solution | None:
        with closing(self.enumerate(program, run)) as listed:
            return next(listed, None)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as listed:
            return next(listed, None)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        with self.session(program) as minimize:
            search, plain, prices = self._begin(program, minimize, run.quiet(), _Search.prices)
            listed = solutions(Region(plain).narrowed(), partial(search.find, prices))
            yield from map(partial(_own, program), listed)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        reporting = replace(run, found=lambda solution: run.found(_own(program, solution)))
        with self.session(program) as minimize:
            search, plain, best = self._begin(program, minimize, reporting, _Search.optimum)
            if best is not None:
                yield _own(program, best)
                tied = Region(plain.within(*plain.values(best))).narrowed()
                listed = solutions(tied, partial(search.find, None), best)
                yield from map(partial(_own, program), listed)

    def _begin(
        self,
        program: Program,
        minimize: Minimize,
        run: Run,
        step: Callable[[_Search, Program], _Item],
    ) -> tuple[_Search, Program, _Item]:
        """Take the first step. Gives its result after the search and the program that took it."""
        search = _Search(self, minimize, run, Effort.PLAIN)
        if self.tightens and program.origin:
            with suppress(TooHard):
                plain = self.formulate(program)
                return search, plain, step(replace(search, effort=Effort.BRIEF), plain)
            search = replace(search, effort=Effort.THOROUGH)
            program = tightened_if_worthwhile(program, run)
        plain = self.formulate(program)
        return search, plain, step(search, plain)


@dataclass
class _Search:
    backend: Stepwise
    minimize: Minimize
    run: Run
    effort: Effort

    @property
    def scaling(self) -> Scaling:
        return Scaling(self.backend.max_weight, self.backend.max_total)

    def optimum(self, program: Program) -> Solution | None:
        """A lexicographically least solution, or None if there is no solution."""
        if not all(program.clauses) or any(limit < 0 for _, limit in program.bounds):
            return None
        return lexicographic.optimum(program, self._least, self.run, self.scaling)

    def _least(
        self, program: Program, objectives: Sequence[Sum], _known: Solution | None, run: Run
    ) -> Solution | None:
        first = bool(objectives) and objectives[0] is program.objectives[0]
        unit = prod(objective.most + 1 for objective in objectives[1:]) if first else 0
        return self.minimize(
            program, Goal(combined(objectives), None, True, unit, self.effort), run
        )

    def prices(self, program: Program) -> tuple[int, int] | None:
        """What a unit of each of two bounded objectives should cost. None ranks them strictly."""
        limits = _limits(program)
        ranked = program.objectives
        if not (self.backend.relaxes and len(ranked) == 2 and limits.keys() >= set(ranked)):
            return None
        others = tuple(bound for bound in program.bounds if bound.total not in ranked)
        if (best := self.optimum(replace(program, bounds=others))) is None:
            return None
        first, second = (limits[objective] - objective.value(best) for objective in ranked)
        return (_SHARES + max(second, 0), first) if first > 0 else None

    def find(self, prices: tuple[int, int] | None, program: Program) -> Solution | None:
        """A solution or a near miss. Bounds on objectives are refuted far sooner as a ceiling."""
        limits = _limits(program)
        bounded = [objective for objective in program.objectives if objective in limits]
        units: Sequence[int] = prices or ()
        if not (len(units) == len(bounded) and self.scaling.fits(_priced(bounded, units).terms)):
            bounded = list(lexicographic.leading(bounded, self.scaling))
            units = [prod(o.most + 1 for o in bounded[at + 1 :]) for at in range(len(bounded))]
        ceiling = sum(unit * limits[total] for unit, total in zip(units, bounded, strict=True))
        if self.backend.relaxes and (program.shown or len(bounded) == 1):
            kept = tuple(b for b in program.bounds if b.total not in bounded)
            program = replace(program, bounds=kept)
        # The least solution is the likeliest to keep to both bounds.
        least = self.backend.relaxes and len(bounded) > 1
        goal = Goal(_priced(bounded, units), ceiling, least, effort=self.effort)
        return self.minimize(program, goal, self.run.quiet())


def paced(items: Iterable[_Item], run: Run) -> Iterator[_Item]:
    """The items, with a look at the clock now and then: a large model takes seconds to write."""
    rest = iter(items)
    while batch := list(islice(rest, _BATCH)):
        run.check()
        yield from batch


def _limits(program: Program) -> dict[Sum, int]:
    """The tightest limit on each bounded sum."""
    return dict(sorted(program.bounds, key=lambda bound: -bound.limit))


def _priced(totals: Sequence[Sum], units: Sequence[int]) -> Expression:
    pairs = zip(units, totals, strict=True)
    return expression((unit * weight, v) for unit, total in pairs for weight, v in total.terms)


def _own(program: Program, solution: Solution) -> Solution:
    return frozenset(variable for variable in solution if variable <= program.variables)

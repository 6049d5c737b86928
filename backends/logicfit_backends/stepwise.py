"""All four abilities from a solver that minimizes one linear function. `ilp` and `cpsat` use it."""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from math import prod
from typing import ClassVar, NamedTuple, TypeVar

from logicfit import Backend, Program, Run, Solution, Sum
from logicfit.compiling.cnf import without_arcs, without_definitions
from logicfit.compiling.linear import Expression, combined, expression
from logicfit.solving.scaling import Scaling
from logicfit_backends.regions import Region, solutions

_Item = TypeVar("_Item")
_BATCH = 5000

_SHARES = 5
"""Into how many parts a bound's slack is cut to price the next objective. See docs/cpsat.md."""


class Goal(NamedTuple):
    """What one call of a solver is for.

    Attributes:
        objective: The function to minimize.
        ceiling: Solutions above this value do not count.
        least: Whether the solution must be optimal. If not, the objective only guides the search.
    """

    objective: Expression
    ceiling: int | None = None
    least: bool = True


Minimize = Callable[[Program, Goal, Run], Solution | None]
"""Solves a program that has only clauses and bounds, each of which can hold by itself.

It passes solutions, and lower bounds on the goal's objective, to the run as `Backend` describes.
"""


class Stepwise(Backend):
    """A backend that calls its solver once for each optimum and each solution.

    Attributes:
        relaxes: Whether a bounded objective goes to the solver only as part of the goal. That
            suits core-guided search, for which a tight bound makes every step hard.
    """

    relaxes: ClassVar[bool] = False

    @abstractmethod
    def session(self, program: Program) -> AbstractContextManager[Minimize]:
        """The solver, ready for any number of questions about parts of this program."""

    def formulate(self, program: Program, run: Run) -> Program:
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
            plain = self.formulate(program, run)
            search = _Search(self, minimize, _quiet(run))
            listed = solutions(Region(plain).narrowed(), partial(search.find, search.prices(plain)))
            yield from map(partial(_own, program), listed)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        reporting = replace(run, found=lambda solution: run.found(_own(program, solution)))
        with self.session(program) as minimize:
            plain = self.formulate(program, run)
            search = _Search(self, minimize, reporting)
            if (best := search.optimum(plain)) is not None:
                yield _own(program, best)
                tied = Region(plain.within(*plain.values(best))).narrowed()
                listed = solutions(tied, partial(search.find, None), best)
                yield from map(partial(_own, program), listed)


@dataclass
class _Search:
    backend: Stepwise
    minimize: Minimize
    run: Run

    def optimum(self, program: Program) -> Solution | None:
        """Minimize as many objectives at once as the solver's numbers allow, then the next."""
        if not all(program.clauses) or any(limit < 0 for _, limit in program.bounds):
            return None
        objectives = program.objectives
        stage = self._leading(objectives)
        scale = prod(objective.most + 1 for objective in stage[1:])
        run = replace(self.run, bound=lambda value: self.run.bound(value // scale))
        best = self.minimize(program, Goal(combined(stage)), run)
        done = len(stage)
        while best is not None and done < len(objectives):
            self.run.found(best)
            self.run.bound(objectives[0].value(best))
            stage = self._leading(objectives[done:])
            program = program.within(*program.values(best)[:done])
            best = self.minimize(
                program, Goal(combined(stage)), replace(_quiet(run), found=run.found)
            )
            done += len(stage)
        return best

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
        if not (len(units) == len(bounded) and self._fits(_priced(bounded, units))):
            bounded = list(self._leading(bounded))
            units = [prod(o.most + 1 for o in bounded[at + 1 :]) for at in range(len(bounded))]
        ceiling = sum(unit * limits[total] for unit, total in zip(units, bounded, strict=True))
        if self.backend.relaxes and (program.shown or len(bounded) == 1):
            kept = tuple(b for b in program.bounds if b.total not in bounded)
            program = replace(program, bounds=kept)
        # The least solution is the likeliest to keep to both bounds.
        goal = Goal(_priced(bounded, units), ceiling, self.backend.relaxes and len(bounded) > 1)
        return self.minimize(program, goal, _quiet(self.run))

    def _leading(self, objectives: Sequence[Sum]) -> Sequence[Sum]:
        """As many of the first objectives as the solver can weigh against each other exactly."""
        while objectives[1:] and not self._fits(combined(objectives)):
            objectives = objectives[:-1]
        return objectives

    def _fits(self, function: Expression) -> bool:
        scaling = Scaling(self.backend.max_weight, self.backend.max_total)
        return scaling.divisor(Sum.of(function.terms)[0]) == 1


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


def _quiet(run: Run) -> Run:
    """The run for a search whose solutions and bounds say nothing about the optimum."""
    return Run(run.deadline, run.threads, run.seed, tick=run.tick)


def _own(program: Program, solution: Solution) -> Solution:
    return frozenset(variable for variable in solution if variable <= program.variables)

"""Finding a problem's family: the solver lists groups, and the core expands them."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from fractions import Fraction
from math import floor

from logicfit.compiling.program import Solution
from logicfit.errors import CheckError
from logicfit.family.fallback import Fallback, lower_in_time
from logicfit.family.groups import Groups
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped, reason_of
from logicfit.solving.search import Search


@dataclass
class Finder:
    """One search for a family. Its attributes say how far it has got, at any time.

    Attributes:
        stopped: Why it ended early, if it did: "time-limit", "max-models" or "interrupt".
        optimized: The `time.perf_counter()` at which the optimum was proved.
    """

    problem: Problem
    backend: Backend
    run: Run
    groups: Groups | None = None
    stopped: str | None = None
    optimized: float | None = None

    def __post_init__(self) -> None:
        program, self._loadable = lower_in_time(self.problem, self.run)
        self.wiring = Wiring.of(program)
        if self.backend.direct:
            program = replace(program, shown=tuple(range(1, len(self.problem.candidates) + 1)))
        self.search = Search(self.backend, program, replace(self.run, tick=self._tick))
        self._fallback = Fallback(self.search, self.wiring)

    @property
    def best(self) -> tuple[int, int] | None:
        """The error and size of the best model so far."""
        if self.search.best is None:
            return None
        cost, size = self.search.program.values(self.search.best)
        return self.wiring.error(cost), size

    @property
    def bound(self) -> int:
        """An error that no model is below."""
        return self.wiring.error(self.search.lower)

    def find(self, one: bool, max_models: int) -> None:
        """Search until the family is whole, or a limit or Ctrl-C ends it."""
        try:
            if not self._loadable:
                self._fallback.instead()
            with closing(self._solutions(one)) as solutions:
                self._collect(solutions, one, max_models)
        except (Stopped, KeyboardInterrupt) as stop:
            self.stopped = reason_of(stop)
            self._fallback.after(self.stopped)
        if self.search.best is not None and not (self.groups and self.groups.models):
            self.groups = Groups(self.problem, 0)
            self.groups.add(self.wiring.selection(self.search.best))

    def _tick(self) -> None:
        self.run.tick()
        self._fallback.meanwhile()

    def _solutions(self, one: bool) -> Generator[Solution, None, None]:
        """An optimum, then a solution for each group that has a model within the tolerances."""
        search, settings = self.search, self.problem.settings
        if not (one or settings.fit or settings.fit_abs or settings.size):
            yield from search.optima()
        elif (optimum := search.optimum()) is not None:
            yield optimum
            if not one:
                error, size = self._limits()
                yield from search.solutions(self.wiring.cost(error), size)

    def _limits(self) -> tuple[int, int]:
        """The family's greatest error and greatest size."""
        assert self.best
        (error, size), settings = self.best, self.problem.settings
        scale = self.problem.costs.factor**2 if settings.discretization == "exact" else 1
        allowed = error * (1 + Fraction(settings.fit)) + Fraction(settings.fit_abs) * scale
        return floor(allowed), min(size + settings.size, self.search.program.objectives[1].most)

    def _collect(self, solutions: Iterable[Solution], one: bool, max_models: int) -> None:
        first = None
        for solution in solutions:
            if self.groups is None:
                self.optimized = time.perf_counter()
                self.groups = Groups(self.problem, self._limits()[1])
            selection = self.wiring.selection(solution)
            if not (one or self.backend.direct):
                self.groups.expand(selection, self.run.check, max_models)
            elif selection != first:
                self.groups.add(selection)
                first = selection if first is None else first
            if max_models and self.groups.models > max_models:
                raise Stopped("max-models")
        if self.groups is None:
            name = self.backend.name
            raise CheckError(f"backend {name} is wrong: it found no model, not even the empty one")

"""Finding a problem's family: the solver lists groups, and logicfit expands them."""

from __future__ import annotations

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, nullcontext
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from math import floor

from logicfit.compiling.program import Solution
from logicfit.errors import CheckError
from logicfit.family.conflict import smallest_conflict
from logicfit.family.fallback import BRIEFLY, Fallback, Found
from logicfit.family.groups import Groups
from logicfit.family.loading import TooLarge, lower_in_time
from logicfit.problem.checking import model_of
from logicfit.problem.demands import Demand
from logicfit.problem.lowering import lower, lower_for_direct
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped, reason_of
from logicfit.solving.search import Search
from logicfit.solving.solve import status_of

MAX_MODELS = 1_000_000
MAX_ANSWERS = 100_000
"""Without a limit from the user, a search stops once it is past both of these. Each of the solver's
answers takes time and memory, but the models that it stands for take neither."""


@dataclass
class Finder:
    """One search for a family. Its attributes say how far it has got, at any time.

    Attributes:
        local_search: Whether to fall back on local search where the solver may not finish.
        watch: Called whenever the solver has a better model, a better bound or a proof.
        stopped: Why it ended early, if it did: a key of `solving.backend.REASONS`.
        lowered: The `time.perf_counter()` at which the program was built.
        optimized: The `time.perf_counter()` at which the optimum was proved.
        conflict: If no model meets the user's demands, some that conflict. They are a smallest such
            set, unless the search was stopped.
    """

    problem: Problem
    backend: Backend
    run: Run
    local_search: bool = True
    watch: Callable[[], None] = lambda: None
    groups: Groups | None = None
    stopped: str | None = None
    lowered: float | None = None
    optimized: float | None = None
    conflict: list[Demand] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._search: Search | None = None
        self._fallback = Fallback(self.problem, self.backend, self.run, lambda: self.best)

    @property
    def proved(self) -> bool:
        """Whether the best model is known to be optimal, or it is known that there is none."""
        return bool(self._search and self._search.proved)

    @property
    def status(self) -> str:
        """`optimal`, `feasible`, `infeasible` or `unknown`."""
        return status_of(self.best is not None, self.proved)

    @property
    def best(self) -> Found | None:
        """The best model so far."""
        found = filter(None, (self._solvers_best(), self._fallback.best))
        return min(found, key=lambda one: self.problem.rank(one.error, one.size), default=None)

    @property
    def bound(self) -> int | Fraction:
        """An objective that no model is below. Without a penalty, that is an error."""
        least = self.problem.least_error
        if not (search := self._search):
            return least
        return max(Fraction(least), Wiring.of(search.program).objectives.objective_at(search.lower))

    @property
    def at_work(self) -> Backend:
        """The backend that did the solving, if the one that was asked handed its work on."""
        return self._search.backend.at_work if self._search else self.backend

    @property
    def statistics(self) -> dict[str, float]:
        """The solver's own figures. Its `lp_bound` is given in the units of a result's `bound`."""
        figures = dict(self.run.statistics)
        if "lp_bound" in figures and self._search:
            objectives = Wiring.of(self._search.program).objectives
            relaxed = objectives.objective_at(Fraction(figures["lp_bound"]))
            figures["lp_bound"] = float(relaxed * self.problem.error_unit)
        return figures

    def find(self, one: bool, max_models: int | None) -> None:
        """Search until the family is whole, or a limit or Ctrl-C ends it.

        Args:
            max_models: Stop past this many. 0 sets no limit, and None the default one.
        """
        started, unsolvable = time.monotonic(), False
        try:
            self._solve(one, max_models)
        except (Stopped, KeyboardInterrupt) as stop:
            self.stopped = reason_of(stop)
        except MemoryError:
            self.stopped = "out-of-memory"
        except TooLarge:
            self.stopped, unsolvable = "time-limit", True
        if self.stopped and self.local_search and not self.proved:
            self._fall_back(unsolvable, time.monotonic() - started)
        if (best := self.best) and self.proved and best.found_by != "solver":
            beaten = repr(model_of(self.problem, best.selection))
            raise CheckError(f"backend {self.backend.name} is wrong: it overlooked {beaten}")
        if best and not (self.groups and self.groups.models):
            self.groups = Groups(self.problem, 0)
            self.groups.add(best.selection)

    def _solve(self, one: bool, max_models: int | None) -> None:
        problem, run = self.problem, self.run
        if self.backend.direct:
            program = lower_for_direct(problem)
        elif self.local_search:
            program = lower_in_time(problem, run)
        else:
            program = lower(problem, lambda clauses: run.check())
        self.lowered = time.perf_counter()
        if self.local_search:
            self._fallback.ahead(len(program.clauses))
        self._search = search = Search(self.backend, program, run, watch=self.watch)
        helping = self._fallback.near_deadline(lambda: not search.proved)
        solutions = self._solutions(search, one)
        with helping if self.local_search else nullcontext(), closing(solutions):
            self._collect(Wiring.of(program), solutions, one, max_models)
        if self.groups is None:
            keep = partial(setattr, self, "conflict")
            keep(smallest_conflict(problem, self.backend, run, keep))

    def _fall_back(self, unsolvable: bool, seconds: float) -> None:
        """Let local search find a model for a search that ended without its optimum."""
        if unsolvable or self.stopped == "out-of-memory":
            try:
                self._fallback.instead(until_deadline=unsolvable)
            except KeyboardInterrupt:
                self.stopped = "interrupt"
        elif seconds > BRIEFLY and (self.stopped == "interrupt" or self.best is None):
            self._fallback.briefly()

    def _solutions(self, search: Search, one: bool) -> Generator[Solution, None, None]:
        """An optimum, then a solution for each group that has a model within the tolerances."""
        settings = self.problem.settings
        if not (one or settings.fit or settings.fit_abs or settings.size):
            yield from search.optima()
        elif (optimum := search.optimum()) is not None:
            yield optimum
            if not one:
                error, size = self._limits()
                objectives = Wiring.of(search.program).objectives
                if self.problem.price:
                    # The first objective mixes error with size, and the family bounds each alone.
                    bounded = search.program.bounding(
                        objectives.error, objectives.error_limit(error)
                    )
                    search = replace(search, program=bounded)
                yield from search.solutions(objectives.first_at(error, size), size)

    def _limits(self) -> tuple[int, int]:
        """The family's greatest error and greatest size."""
        problem, settings, optimum = self.problem, self.problem.settings, self._solvers_best()
        assert optimum
        error = optimum.error * (1 + Fraction(settings.fit))
        error += Fraction(settings.fit_abs) / problem.error_unit
        sizes = [
            optimum.size + floor(Fraction(settings.size) / problem.size_unit),
            sum(problem.sizes),
        ]
        if problem.knowledge.max_size is not None:
            sizes.append(problem.knowledge.max_size)
        return floor(error), min(sizes)

    def _collect(
        self, wiring: Wiring, solutions: Iterable[Solution], one: bool, max_models: int | None
    ) -> None:
        first = None
        for solution in solutions:
            if self.groups is None:
                self.optimized = time.perf_counter()
                self.groups = Groups(self.problem, self._limits()[1])
            groups, selection = self.groups, wiring.selection(solution)
            if not (one or self.backend.direct):
                groups.expand(selection, self.run.check, max_models or 0)
            elif selection != first:
                groups.add(selection)
                first = selection if first is None else first
            if max_models is None:
                if groups.models > MAX_MODELS and groups.answers > MAX_ANSWERS:
                    raise Stopped("max-models")
            elif 0 < max_models < groups.models:
                raise Stopped("max-models")

    def _solvers_best(self) -> Found | None:
        if not (search := self._search) or (solution := search.best) is None:
            return None
        wiring = Wiring.of(search.program)
        first, size = search.program.values(solution)
        return Found(wiring.selection(solution), wiring.error(first, size), size, "solver")

"""When local search runs: only once it is clear that the solver may not finish.

There are two kinds. Hill climbing needs no solver. On a large prior, the backend does far better by
solving neighbourhoods of the best model.

Local search shares nothing with the search of the whole program but the best model, which it reads.
So it cannot steer that search, and what it finds is never credited to the solver.
"""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from fractions import Fraction
from math import inf
from threading import Event, Thread
from typing import NamedTuple

from logicfit.family.loading import LARGE, is_large_prior
from logicfit.problem.checking import simulate, unmet
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Backend, Run

BRIEFLY = 0.5
_SLICE = 0.04
_LONGEST = 10.0
_LONGEST_AHEAD = 30.0
_FRUITLESS = 20
"""After this many neighbourhoods in a row with no gain, the solver gets the whole program."""


class Found(NamedTuple):
    """A model with its error and size, and who found it: `solver` or `local-search`."""

    selection: int
    error: int
    size: int
    found_by: str


class Fallback:
    """Local search for one problem.

    Attributes:
        best: The best model that it has found, among those that meet the user's demands.
    """

    def __init__(
        self, problem: Problem, backend: Backend, run: Run, known: Callable[[], Found | None]
    ) -> None:
        """`known` gives the best model so far, whoever found it."""
        self._problem, self._backend, self._run, self._known = problem, backend, run, known
        self._steps = self._climb()
        self.best: Found | None = None

    def ahead(self, clauses: int) -> None:
        """Go before the solver on a large prior or a large program, where its models come late."""
        if is_large_prior(self._problem):
            seconds = inf if (remaining := self._run.remaining) is None else remaining / 2
            self._explore(min(seconds, _LONGEST_AHEAD), _FRUITLESS)
        elif clauses > LARGE:
            self._spend(BRIEFLY)

    @contextmanager
    def near_deadline(self, wanted: Callable[[], bool]) -> Iterator[None]:
        """While the block runs, search in a thread on and off, once the deadline is near."""
        seconds = self._run.remaining
        if seconds is None or seconds <= BRIEFLY:
            yield
            return
        ended = Event()

        def search() -> None:
            pause = seconds - min(seconds / 4, _LONGEST)
            while not ended.wait(pause) and wanted():
                self._spend(_SLICE)
                # The thread slows the solver, so it gives way while the solver has the best model.
                behind = (known := self._known()) and known is not self.best
                pause = 7 * _SLICE if behind else _SLICE

        thread = Thread(target=search, name="logicfit local search", daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def instead(self, until_deadline: bool) -> None:
        """Take the solver's place, until the deadline or else for some seconds at most."""
        left = inf if (remaining := self._run.remaining) is None else max(remaining, _SLICE)
        end = time.monotonic() + (left if until_deadline else min(left, _LONGEST))
        if is_large_prior(self._problem):
            with suppress(MemoryError):
                self._explore(end - time.monotonic())
        while time.monotonic() < end:
            self._spend(_SLICE)
            self._run.tick()

    def briefly(self) -> None:
        """Take a moment, even past the deadline."""
        # Ctrl-C may have struck inside the climb, so this is a new one.
        self._steps = self._climb()
        with suppress(KeyboardInterrupt):
            self._spend(BRIEFLY)

    def _explore(self, seconds: float, fruitless: float = inf) -> None:
        """Solve neighbourhoods for some seconds, or until so many in a row have gained nothing."""
        from logicfit.family.subproblems import Subproblems

        run = replace(self._run, deadline=time.monotonic() + seconds)
        subproblems = Subproblems(self._problem, self._backend, run)
        self._consider(0)
        failures = 0
        while run.remaining and failures < fruitless:
            before = self.best
            if (selection := subproblems.best_near(self._start())) is None:
                self._spend(_SLICE)
            else:
                self._consider(selection)
            failures = failures + 1 if self._rank(self.best) == self._rank(before) else 0
            run.tick()

    def _spend(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        # Running out of memory ends the climb, and must not cost the user the models so far.
        with suppress(MemoryError):
            while time.monotonic() < end:
                if (selection := next(self._steps, None)) is not None:
                    self._consider(selection)

    def _consider(self, selection: int) -> None:
        problem = self._problem
        if not unmet(problem, selection):
            error, size = problem.costs.error(simulate(problem, selection)), problem.size(selection)
            found = Found(selection, error, size, "local-search")
            # An equally good model is taken too, as it has other neighbourhoods.
            self.best = min(found, self.best, key=self._rank)

    def _rank(self, found: Found | None) -> tuple[Fraction | float, int]:
        return self._problem.rank(found.error, found.size) if found else (inf, 0)

    def _climb(self) -> Iterator[int | None]:
        # The empty model comes first, so that there is an answer however little time is left.
        yield 0
        from logicfit.family.climbing import climb

        yield from climb(self._problem, self._run.seed, self._start)

    def _start(self) -> int:
        return known.selection if (known := self._known()) else 0

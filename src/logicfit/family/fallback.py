"""When local search runs: only once it is clear that the solver may not finish."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import suppress
from math import inf
from typing import NoReturn

from logicfit.compiling.program import Program
from logicfit.problem.lowering import TooLarge, lower, outline
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Run
from logicfit.solving.search import Search

_SLICE = 0.04
_BRIEFLY = 0.5
_LONGEST = 10.0
_LARGE = 500_000
"""Clauses from which a solver's loading, which cannot be stopped, takes seconds."""
_LOADING = 10
"""About how many times longer that takes than the lowering did."""

_FASTEST = 500_000
"""The clauses a second that even a fast machine does not lower and load."""


def lower_in_time(problem: Problem, run: Run) -> tuple[Program, bool]:
    """The problem's program, and whether a solver could load it before the deadline."""
    started = time.process_time()
    try:
        program = lower(problem, max(_LARGE, _FASTEST * _left(run)))
    except TooLarge:
        return outline(problem), False
    loading = _LOADING * (time.process_time() - started)
    return program, len(program.clauses) <= _LARGE or loading <= _left(run)


def _left(run: Run) -> float:
    return inf if (seconds := run.remaining) is None else seconds


class Fallback:
    """Local search that hands its models to a search whose optimum is not proved."""

    def __init__(self, search: Search, wiring: Wiring) -> None:
        self.search, self.wiring = search, wiring
        self._started = time.monotonic()
        self._steps = self._climb()
        self._due = inf
        if (seconds := search.run.remaining) is not None and seconds > _BRIEFLY:
            self._due = self._started + seconds - min(seconds / 4, _LONGEST)

    def instead(self) -> NoReturn:
        """Take all the time, and then raise `Stopped`."""
        while True:
            self._spend(_SLICE)
            self.search.run.check()

    def meanwhile(self) -> None:
        """Near the deadline, take half of the time spent waiting for the solver."""
        if time.monotonic() >= self._due:
            self._spend(min(_SLICE, self.search.run.remaining or 0))
            self._due = time.monotonic() + _SLICE

    def after(self, stopped: str) -> None:
        """Take a moment where a long search was interrupted, or ended with nothing."""
        wanted = stopped == "interrupt" or self.search.best is None
        if wanted and time.monotonic() - self._started > _BRIEFLY:
            # Ctrl-C may have struck inside the climb, so this is a new one.
            self._steps = self._climb()
            with suppress(KeyboardInterrupt):
                self._spend(_BRIEFLY)

    def _spend(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while not self.search.proved and time.monotonic() < end:
            if (selection := next(self._steps)) is not None:
                self.search.note(self.wiring.solution(selection))

    def _climb(self) -> Iterator[int | None]:
        from logicfit.family.climbing import climb

        def best() -> int:
            return self.wiring.selection(self.search.best or frozenset())

        yield from climb(self.wiring.problem, self.search.run.seed, best)

"""Building a problem's program, unless a solver could not load it in time."""

from __future__ import annotations

import time

from logicfit.compiling.program import Program
from logicfit.problem.lowering import lower
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Run

_LARGE = 500_000
"""Clauses from which a solver's loading, which cannot be stopped, takes seconds."""
_LOADING = 10
"""About how many times longer that takes than the lowering did."""
_FASTEST = 500_000
"""The clauses a second that even a fast machine does not lower and load."""


class TooLarge(Exception):
    """No solver could load the program before the deadline."""


def lower_in_time(problem: Problem, run: Run) -> Program:
    """The problem's program.

    Raises:
        TooLarge: As soon as that is clear. The estimate rests on the time that the lowering takes
            by the clock, so that it holds on a busy machine too.
    """
    started = time.monotonic()

    def watch(clauses: int) -> None:
        run.check()
        needed = max(clauses / _FASTEST, _LOADING * (time.monotonic() - started))
        if clauses > _LARGE and (left := run.remaining) is not None and needed > left:
            raise TooLarge

    program = lower(problem, watch)
    watch(len(program.clauses))
    return program

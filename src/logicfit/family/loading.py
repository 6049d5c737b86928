"""Building a problem's program, unless a solver could not load it in time."""

from __future__ import annotations

import time
from math import inf

from logicfit.compiling.program import Program
from logicfit.problem.lowering import TooManyClauses, lower
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Run

LARGE = 500_000
"""Clauses from which a solver's loading, which cannot be stopped, takes seconds."""
_LOADING = 10
"""About how many times longer that takes than the lowering did."""
_FASTEST = 500_000
"""The clauses a second that even a fast machine does not lower and load."""
_MANY_LINKS = 500
_LINKS_A_NODE = 4
_FASTEST_ON_PRIORS = 40_000
"""The clauses a second past which a solver gets nowhere on a large prior, and takes gigabytes."""


class TooLarge(Exception):
    """No solver could load the program before the deadline."""


def is_large_prior(problem: Problem) -> bool:
    """Whether the network is as large and dense as a cut of a database. Models use little of it."""
    targets = sum(bool(node.inputs) for node in problem.nodes)
    return len(problem.links) >= max(_MANY_LINKS, _LINKS_A_NODE * targets)


def lower_in_time(problem: Problem, run: Run) -> Program:
    """The problem's program.

    Raises:
        TooLarge: As soon as that is clear. The estimate rests on the time that the lowering takes
            by the clock, so that it holds on a busy machine too.
        TooManyClauses: It is past the limit, and the user has yet to give a length or a deadline.
    """
    started, room = time.monotonic(), inf
    if run.remaining is not None and is_large_prior(problem):
        # Acyclicity takes about this many more clauses, if a backend turns it into clauses.
        room = _FASTEST_ON_PRIORS * run.remaining - len(problem.arcs) ** 2 / 2

    def watch(clauses: int) -> None:
        run.check()
        if clauses > room:
            raise TooLarge
        needed = max(clauses / _FASTEST, _LOADING * (time.monotonic() - started))
        if clauses > LARGE and (left := run.remaining) is not None and needed > left:
            raise TooLarge

    watch(0)
    try:
        program = lower(problem, watch)
    except TooManyClauses:
        if problem.settings.length and run.remaining is not None:
            raise TooLarge from None
        raise
    watch(len(program.clauses))
    return program

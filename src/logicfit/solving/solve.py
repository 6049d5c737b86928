"""Solving any Program from Python, with every answer checked."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace

from logicfit.compiling.program import Program, Solution
from logicfit.errors import InputError
from logicfit.solving.backend import Backend, Stopped, reason_of, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.solving.search import Search

_LISTS = (None, "optima", "all")


@dataclass(frozen=True)
class Solved:
    """What `solve` found and proved.

    Attributes:
        status: `optimal`, `feasible`, `infeasible` or `unknown`, as for `learn`.
        stopped: Why the work ended early, or None. A list that was stopped may lack solutions.
        best: The best solution found: the variables that are true in it.
        values: The value of each objective in that solution.
        bound: A value that the first objective cannot be below.
        solutions: The solutions that were asked for, one for each assignment of `program.shown`.
    """

    status: str
    stopped: str | None
    best: Solution | None
    values: tuple[int, ...] | None
    bound: int
    solutions: tuple[Solution, ...] = ()


def solve(
    program: Program,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    *,
    listing: str | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
) -> Solved:
    """Minimize a program's objectives in turn. A time limit or Ctrl-C ends the search early.

    Each answer is checked against every constraint of the program. That includes those that were
    added to the program of a learning problem.

    Args:
        listing: Also list the `optima`, or `all` the solutions.

    Raises:
        InputError: An argument cannot be used, or the backend only learns models.
        CheckError: The backend failed or gave a wrong answer.
    """
    if listing not in _LISTS:
        raise InputError(f"listing must be None, 'optima' or 'all', not {listing!r}")
    # An origin would judge the answers by itself, and it knows nothing of what was added since.
    plain = replace(program.tightened(), origin=None)
    search = Search(get_backend(backend, options), plain, start_run(time_limit, threads, seed))
    solutions: list[Solution] = []
    stopped = None
    try:
        if search.optimum() is not None and listing:
            solutions += search.optima() if listing == "optima" else search.solutions()
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    best = search.best
    values = None if best is None else program.values(best)
    return Solved(
        status_of(best is not None, search.proved),
        stopped,
        best,
        values,
        search.lower,
        tuple(solutions),
    )


def status_of(found: bool, proved: bool) -> str:
    """The status of a search, from whether it has a solution and whether it has a proof."""
    if found:
        return "optimal" if proved else "feasible"
    return "infeasible" if proved else "unknown"

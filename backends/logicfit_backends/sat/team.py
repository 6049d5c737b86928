"""Several solvers on one task, each in a thread. They share all but their learned clauses."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, nullcontext, suppress
from threading import Lock

from logicfit_backends.sat.solver import Solver


class _Over(Exception):
    """Another solver has ended the task."""


def together(
    solvers: Sequence[Solver], step: Callable[[int], None], done: Callable[[], bool]
) -> None:
    """Repeat `step` for the number of each solver, until `done`.

    Only one thread at a time runs Python code, and they change turns only while a solver searches.
    The first solver runs in this thread, and its `check` can end them all.
    """
    if len(solvers) == 1:
        while not done():
            step(0)
        return
    turn, own_check, over = Lock(), solvers[0].check, False

    @contextmanager
    def searching() -> Iterator[None]:
        turn.release()
        try:
            yield
        finally:
            turn.acquire()

    def check() -> None:
        if over or done():
            raise _Over

    def check_both() -> None:
        own_check()
        check()

    def work(number: int) -> None:
        nonlocal over
        with turn, suppress(_Over):
            try:
                while True:
                    check()
                    step(number)
            finally:
                over = True

    for solver in solvers:
        solver.searching, solver.check = searching, check
    solvers[0].check = check_both
    try:
        with ThreadPoolExecutor(len(solvers) - 1) as pool:
            others = [pool.submit(work, number) for number in range(1, len(solvers))]
            try:
                work(0)
            finally:
                over = True
        for other in others:
            other.result()
    finally:
        solvers[0].searching, solvers[0].check = nullcontext, own_check

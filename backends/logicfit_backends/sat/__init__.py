"""Core-guided MaxSAT on python-sat's incremental SAT solvers. See docs/sat.md."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass

import pysat

from logicfit import Backend, InputError, Program, Run, Solution, Stopped, hookimpl
from logicfit_backends.sat.session import Session
from logicfit_backends.sat.solver import ENGINES


@dataclass
class Sat(Backend):
    """The core's own core-guided loop on the shared Program.

    Attributes:
        solver: The SAT solver, `minisat22` or `glucose4`. A second thread takes the other one.
    """

    name = "sat"
    version = f"python-sat {pysat.__version__}"
    ranks = True
    tightens = True

    solver: str = "minisat22"

    def __post_init__(self) -> None:
        if self.solver not in ENGINES:
            raise InputError(f"solver must be {' or '.join(ENGINES)}, not {self.solver!r}")
        self._idle: list[Session] | None = None

    def remembering(self) -> Backend:
        if self._idle is not None:
            return self
        own = copy(self)
        own._idle = []
        return own

    def solve(self, program: Program, run: Run) -> Solution | None:
        with closing(self.enumerate(program, run)) as solutions:
            return next(solutions, None)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as optima:
            return next(optima, None)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        with self._session(program, run) as session:
            yield from session.solutions(program, run)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        with self._session(program, run) as session:
            yield from session.optima(program, run)

    @contextmanager
    def _session(self, program: Program, run: Run) -> Iterator[Session]:
        """The last question's session if it fits. One that fails in mid-step is not kept."""
        idle = [] if self._idle is None else self._idle
        session = idle.pop() if idle else None
        if session is None or not session.holds(program):
            session = Session(program, sorted(ENGINES, key=self.solver.__ne__), run)
        try:
            yield session
        except (GeneratorExit, Stopped):
            idle[:] = [session]
            raise
        idle[:] = [session]


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Sat

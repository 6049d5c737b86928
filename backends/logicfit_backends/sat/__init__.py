"""Core-guided MaxSAT on an incremental SAT solver. See docs/sat.md."""

from __future__ import annotations

from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from copy import copy

import pysat

from logicfit import Backend, Program, Run, Solution, Stopped, hookimpl
from logicfit_backends.sat.session import Session


class Sat(Backend):
    """logicfit's own core-guided loop, with MiniSat on the shared Program."""

    name = "sat"
    version = f"MiniSat 2.2, python-sat {pysat.__version__}"
    ranks = True
    tightens = True

    _idle: list[Session] | None = None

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
            session = Session(program, run)
        try:
            yield session
        except (GeneratorExit, Stopped):
            idle[:] = [session]
            raise
        idle[:] = [session]


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Sat

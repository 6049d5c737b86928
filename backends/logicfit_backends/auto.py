"""The default backend, which hands each program to the quicker of `asp` and `sat`."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterable
from contextlib import closing
from copy import copy
from dataclasses import dataclass, replace

from logicfit import Backend, Program, Run, Solution, Stopped, hookimpl
from logicfit.formats.asp import MAX_INTEGER
from logicfit.solving.plugins import get_backend

_MANY_ARCS = 24
"""From this many arcs up, a program has the dense feedback that `sat` is much better at."""

_TOO_MANY_ARCS = 1500
"""Past this many, the clauses by which `sat` excludes cycles take gigabytes."""

_FEW_TERMS = 150
"""With fewer weighted literals, `asp` is often done before `sat` has started."""

_MANY_TERMS = 2000
"""Past this many weighted literals there are thousands of cores, and `asp` is quicker at each."""

_PATIENCE = 0.5
"""The seconds that `asp` gets for an optimum, on a program that suits `sat` too."""


class _Impatient(Stopped):
    """`asp` has had its time."""


@dataclass
class Auto(Backend):
    """Chooses by the program's shape, and changes to `sat` if `asp` takes long.

    Attributes:
        strategy: The option of `asp`. Giving it leaves all the work to `asp`.
        input: The same.
    """

    name = "auto"
    version = "asp or sat"
    max_total = MAX_INTEGER
    ranks = True
    tightens = True

    strategy: str | None = None
    input: str | None = None

    def __post_init__(self) -> None:
        given = {"strategy": self.strategy, "input": self.input}
        self._options = {name: value for name, value in given.items() if value is not None}
        self._asp = get_backend("asp", self._options)
        self._chosen = self._asp if self._options else None
        self._own = False
        self._optimized = False

    @property
    def at_work(self) -> Backend:
        return self._chosen or self

    def prepare(self, threads: int) -> None:
        for backend in self._asp, get_backend("sat"):
            backend.prepare(threads)

    def remembering(self) -> Backend:
        if self._own:
            return self
        own = copy(self)
        own._own = True
        return own

    def solve(self, program: Program, run: Run) -> Solution | None:
        return self._choose(program).solve(program, run)

    def enumerate(self, program: Program, run: Run) -> Iterable[Solution]:
        return self._choose(program).enumerate(program, run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as optima:
            return next(optima, None)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        backend = self._choose(program)
        if backend.name == "sat" or not self._suits_sat(program):
            yield from backend.optima(program, run)
            return
        # Only `sat` keeps its cores, so a second optimum of one program is quicker there.
        if not self._optimized:
            self._optimized = self._own
            due = time.monotonic() + _PATIENCE

            def tick() -> None:
                run.tick()
                if time.monotonic() > due:
                    raise _Impatient

            try:
                for solution in backend.optima(program, replace(run, tick=tick)):
                    due = float("inf")
                    yield solution
                return
            except _Impatient:
                pass
        yield from self._keep(get_backend("sat")).optima(program, run)

    def _suits_sat(self, program: Program) -> bool:
        if self._options or not (program.origin and program.objectives):
            return False
        return _terms(program) <= _MANY_TERMS and len(program.arcs) <= _TOO_MANY_ARCS

    def _choose(self, program: Program) -> Backend:
        if self._chosen:
            return self._chosen
        dense = len(program.arcs) >= _MANY_ARCS and _terms(program) >= _FEW_TERMS
        return self._keep(get_backend("sat") if dense and self._suits_sat(program) else self._asp)

    def _keep(self, backend: Backend) -> Backend:
        """A search's own copy stays with its choice. A shared one chooses anew for each call."""
        if self._own:
            backend = self._chosen = backend.remembering()
        return backend


def _terms(program: Program) -> int:
    """The weighted states. A penalty weights gates too, but `sat` counts those by node."""
    decisions = program.decisions
    return sum(abs(v) > decisions for total in program.objectives[:1] for _, v in total.terms)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Auto

"""A quick first attempt at each of many problems that are alike."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import inf
from time import monotonic

from logicfit.compiling.program import Program
from logicfit.solving.backend import Backend, Run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.workflows.diagnose.narrowing import Interval, Objective, narrow

_SECONDS = 0.15
_PATIENCE = 2
"""The first attempts end once this many more of them have failed than succeeded."""


@dataclass
class Sprinter:
    """Searches as `narrow` does, but lets `asp` try briefly before the default backend.

    The default backend chooses by a program's shape, and takes `sat` for any dense network. That is
    right for one hard problem, but `asp` is several times quicker at each of a hundred easy ones.
    """

    _lead: int = _PATIENCE

    def narrow(
        self,
        backend: Backend,
        program: Program,
        run: Run,
        enough: Callable[[Interval], bool],
        value: Callable[[int], Objective] | None = None,
    ) -> Interval:
        if backend.at_work.name == DEFAULT_BACKEND and self._lead > 0:
            brief = replace(run, deadline=min(monotonic() + _SECONDS, run.deadline or inf))
            known = narrow(get_backend("asp"), program, brief, enough, value)
            if known.proved or enough(known):
                self._lead += 1
                return known
            self._lead -= 1
        return narrow(backend, program, run, enough, value)

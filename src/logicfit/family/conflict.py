"""A smallest set of the user's demands that no model meets together.

First we drop each demand that the conflict can do without. The rest is the implicit hitting set
method. Any model fails some of the demands, and every conflict must hold one of those. We take a
smallest set that holds one for each model seen so far, and ask the solver for a model that meets
it. If there is none, that set is a smallest conflict.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from logicfit.errors import CheckError
from logicfit.problem.checking import unmet
from logicfit.problem.demands import MAX_SIZE, Demand, demands_of, with_only
from logicfit.problem.lowering import lower, lower_for_direct
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run
from logicfit.solving.search import Search
from logicfit.values.dataset import Dataset


def smallest_conflict(
    problem: Problem,
    backend: Backend,
    run: Run,
    found: Callable[[list[Demand]], None] = lambda conflict: None,
) -> list[Demand]:
    """The conflict, for a problem in which this backend has found no model.

    `found` is called with ever smaller conflicts on the way, so that a stop does not lose them.
    """
    asker, demands = _Asker(problem, backend, run), demands_of(problem.settings)
    found(conflict := demands)
    for demand in demands:
        if asker.unmet(rest := [other for other in conflict if other != demand]) is None:
            found(conflict := rest)
    if not conflict:
        raise CheckError(
            f"backend {backend.name} is wrong: it found no model, not even the empty one"
        )
    failures: list[list[Demand]] = []
    for limit in range(1, len(conflict)):
        while (chosen := _hitting_set(failures, limit, run.check)) is not None:
            if (failed := asker.unmet(chosen)) is None:
                return [demand for demand in demands if demand in chosen]
            # The fewer demands a model fails, the more sets it rules out. Under a limit on size
            # there is little room to meet more, so there it does not pay to try.
            for demand in () if MAX_SIZE in chosen else tuple(failed):
                if demand in failed and demand != MAX_SIZE:
                    met = [other for other in demands if other not in (*failed, MAX_SIZE)]
                    failed = asker.unmet([*met, demand]) or failed
            failures.append(failed)
    return conflict


@dataclass
class _Asker:
    """Asks the solver about some of a problem's demands at a time."""

    problem: Problem
    backend: Backend
    run: Run

    def unmet(self, demands: Collection[Demand]) -> list[Demand] | None:
        """The other demands that some model with these fails. None if no model meets these."""
        problem, backend = self.problem, self.backend
        settings = replace(with_only(problem.settings, demands), compress="none", penalty=0)
        # Whether there is a model does not depend on the data, so one empty row will do.
        setup = problem.dataset.setup
        row, missing = (0,) * len(setup.cues), (None,) * len(setup.readouts)
        data = Dataset(setup, (row,), (missing,), steps=(0,))
        part = compile_problem(problem.network, data, settings)
        program = lower_for_direct(part) if backend.direct else lower(part)
        if (solution := Search(backend, program, self.run).optimum()) is None:
            return None
        if not (failed := unmet(problem, Wiring.of(program).selection(solution))):
            raise CheckError(
                f"backend {backend.name} is wrong: it denied a model that it then found"
            )
        return failed


def _hitting_set(
    sets: Sequence[Collection[Demand]], limit: int, check: Callable[[], None]
) -> list[Demand] | None:
    """At most `limit` demands among which is one of each set, or None if there are no such."""
    check()
    if not sets:
        return []
    for demand in min(sets, key=len) if limit else ():
        rest = _hitting_set([other for other in sets if demand not in other], limit - 1, check)
        if rest is not None:
            return [demand, *rest]
    return None

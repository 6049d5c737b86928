"""A smallest set of the user's demands that no model meets together.

This is the implicit hitting set method. Any model fails some of the demands, and a conflict must
hold one of those. We take a smallest set that holds one for each model seen so far, and ask the
solver for a model that meets it. If there is none, that set is a smallest conflict.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from logicfit.errors import CheckError
from logicfit.problem.checking import unmet
from logicfit.problem.demands import Demand, demands_of, with_only
from logicfit.problem.lowering import lower, lower_for_direct
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run
from logicfit.solving.search import Search


def smallest_conflict(problem: Problem, backend: Backend, run: Run) -> list[Demand]:
    """The conflict, for a problem in which this backend has found no model."""
    # Whether there is a model does not depend on the data, so one row of it will do.
    data = problem.dataset.take(range(len(problem.dataset.conditions))[:1])
    settings = replace(problem.settings, compress="none", penalty=0)
    wrong = f"backend {backend.name} is wrong"
    failed: list[list[Demand]] = []
    limit = 0
    while True:
        if (chosen := _hitting_set(failed, limit, run.check)) is None:
            limit += 1
            continue
        part = compile_problem(problem.network, data, with_only(settings, chosen))
        program = lower_for_direct(part) if backend.direct else lower(part)
        if (solution := Search(backend, program, run).optimum()) is None:
            if not chosen:
                raise CheckError(f"{wrong}: it found no model, not even the empty one")
            return [demand for demand in demands_of(settings) if demand in chosen]
        failed.append(unmet(problem, Wiring.of(program).selection(solution)))
        if not failed[-1]:
            raise CheckError(f"{wrong}: it claimed that there is no model, and then found one")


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

"""A MaxSAT backend for logicfit, on python-sat's RC2."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from typing import Any

import pysat
from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF
from pysat.solvers import Glucose4

from logicfit import Backend, Program, Run, Solution, Sum, hookimpl, to_cnf
from logicfit.compiling.linear import combined


class MaxSat(Backend):
    name = "maxsat"
    version = f"python-sat {pysat.__version__}"

    def solve(self, program: Program, run: Run) -> Solution | None:
        return next(self.enumerate(program, run), None)

    def enumerate(self, program: Program, run: Run) -> Iterator[Solution]:
        with Glucose4(bootstrap_with=to_cnf(program).clauses) as sat:
            while _wait(sat, sat.solve_limited, run):
                yield (solution := _true(sat.get_model()))
                sat.add_clause(program.nogood(solution))

    def optimize(self, program: Program, run: Run) -> Solution | None:
        soft, _ = Sum.of(combined(program.objectives).terms)
        # RC2 has no answer until it has the best, so this one is what a stop would keep.
        if (first := self.solve(program, run)) is None or not soft.terms:
            return first
        run.found(first)
        formula = WCNF()
        formula.extend(map(list, to_cnf(program).clauses))
        for weight, literal in soft.terms:
            formula.append([-literal], weight)
        with RC2Stratified(formula, solver="g4") as rc2:
            return _true(_wait(rc2, rc2.compute, run))


def _wait(solver: Any, search: Callable[..., Any], run: Run) -> Any:
    """Search in a thread, so that this one can heed the deadline and Ctrl-C."""
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(search, expect_interrupt=True)
        try:
            while not wait([answer], 0.05).done:
                run.check()
            return answer.result()
        finally:
            while not answer.done():
                solver.interrupt()
                wait([answer], 0.05)


def _true(model: list[int]) -> Solution:
    return frozenset(literal for literal in model if literal > 0)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return MaxSat

"""The default backend: core-guided search with clingo on the presolved Program."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from typing import Any

import clingo

from logicfit import Backend, InputError, Program, Run, Solution, Stopped, hookimpl
from logicfit.formats.asp import MAX_INTEGER, asp_text
from logicfit.solving.checking import checked
from logicfit.solving.cores import tighten
from logicfit_backends import aspif
from logicfit_backends.clingo_cores import Session
from logicfit_backends.clingo_runs import VERSION, answers, check_strategy, control

STAGES = (
    ("usc,oll,2", "no", "150"),
    ("usc,oll,4", "no", "1000"),
    ("usc,oll,4", "min,1", "umax"),
)
"""Strategy, core shrinking and conflict budget of each attempt. Each keeps what the last learned.

Plain cores settle most problems at once. Taking heavy weights first costs a solve for each weight,
and shrinking cores one for each literal, but each proves problems that the one before does not.
Each of those solves gets 2^1 conflicts: more would shrink a core little further.
"""

_LISTING = "20000"
"""The budget of a second attempt for a strategy that proved the optimum and ran out in listing."""


@dataclass
class Asp(Backend):
    """clingo on the shared Program.

    Attributes:
        strategy: `staged`, or one `--opt-strategy` of clingo's, such as `bb` for branch and bound.
        input: `ground` hands clingo ground rules. `text` has it ground program.lp from facts.
    """

    name = "asp"
    version = VERSION
    max_total = MAX_INTEGER

    strategy: str = "staged"
    input: str = "ground"

    def __post_init__(self) -> None:
        if self.input not in ("ground", "text"):
            raise InputError(f"input must be ground or text, not {self.input!r}")
        if self.strategy != "staged":
            check_strategy(self.strategy)

    def solve(self, program: Program, run: Run) -> Solution | None:
        return self.optimize(replace(program, objectives=()), run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as optima:
            return next(optima, None)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        def on_lower(costs: Sequence[int]) -> None:
            # clingo drops an objective that has no terms, and the next one takes its place.
            if program.objectives[0].terms:
                run.bound(costs[0])

        def key(solution: Solution) -> int:
            return program.view(checked(program, solution))

        solver = self._solver(program, run)
        options: Any = solver.configuration
        stages = STAGES if self.strategy == "staged" else ((self.strategy, "no", "umax"),)
        attempts = list(stages if program.objectives else stages[-1:])
        given: list[Solution] = []
        while True:
            strategy, shrink, budget = attempts.pop(0)
            for thread in options.solver:
                thread.opt_strategy, thread.opt_usc_shrink = strategy, shrink
            options.solve.solve_limit = budget
            # An attempt can run out of budget while listing, and the next starts the list again.
            repeats = set(map(key, given))
            try:
                with closing(answers(solver, run, _numbers, on_lower=on_lower)) as optima:
                    for solution in optima:
                        if not repeats or key(solution) not in repeats:
                            given.append(solution)
                            yield solution
                return
            except Stopped as stop:
                if stop.reason != "solver" or budget == "umax":
                    raise
            if given and not repeats:
                attempts.insert(0, (strategy, shrink, _LISTING))

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        ranked = [bound for bound in program.bounds if bound.total in program.objectives]
        if self.input == "text" or self.strategy.startswith("bb"):
            ranked = []
        others = tuple(bound for bound in program.bounds if bound not in ranked)
        solver = self._solver(replace(program, objectives=(), bounds=others), run)
        session = Session(solver, run, program.variables)
        for bound in ranked:
            session.require(tighten(bound, session))
        yield from answers(solver, run, _numbers)

    def _solver(self, program: Program, run: Run) -> clingo.Control:
        solver = control(run, "--opt-mode=optN", "--project=project")
        reported = len(program.problem.candidates) if program.problem else program.variables
        if self.input == "ground":
            aspif.load(solver, program, range(1, reported + 1), run)
        else:
            solver.add(f"{asp_text(program)}#show V : holds(V), V = 1..{reported}.")
            solver.ground()
        return solver


def _numbers(symbols: Sequence[clingo.Symbol]) -> Solution:
    return frozenset(symbol.number for symbol in symbols)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Asp

"""The default backend: core-guided search with clingo on the presolved Program."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace

import clingo

from logicfit import Backend, InputError, Program, Run, Solution, hookimpl
from logicfit.writers.asp import MAX_INTEGER, asp_text
from logicfit_backends import aspif
from logicfit_backends.clingo_runs import VERSION, answers, control


@dataclass
class Asp(Backend):
    """clingo on the shared Program.

    Attributes:
        strategy: clingo's `--opt-strategy`. `bb` is the branch and bound of the 2015 paper.
        input: `ground` hands clingo ground rules. `text` has it ground program.lp from facts.
    """

    name = "asp"
    version = VERSION
    max_total = MAX_INTEGER

    strategy: str = "usc,oll,7"
    input: str = "ground"

    def __post_init__(self) -> None:
        if self.input not in ("ground", "text"):
            raise InputError(f"input must be ground or text, not {self.input!r}")
        try:
            clingo.Control([f"--opt-strategy={self.strategy}"])
        except RuntimeError:
            raise InputError(f"clingo has no optimization strategy {self.strategy!r}") from None

    def solve(self, program: Program, run: Run) -> Solution | None:
        return self.optimize(replace(program, objectives=()), run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as optima:
            return next(optima, None)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        return self.optima(replace(program, objectives=()), run)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        solver = control(
            run, "--opt-mode=optN", f"--opt-strategy={self.strategy}", "--project=project"
        )
        reported = len(program.problem.candidates) if program.problem else program.variables
        if self.input == "ground":
            aspif.load(solver, program, range(1, reported + 1))
        else:
            solver.add(f"{asp_text(program)}#show V : holds(V), V = 1..{reported}.")
            solver.ground()

        def on_lower(costs: Sequence[int]) -> None:
            # clingo drops an objective that has no terms, and the next one takes its place.
            if program.objectives[0].terms:
                run.bound(costs[0])

        yield from answers(solver, run, _numbers, on_lower=on_lower)


def _numbers(symbols: Sequence[clingo.Symbol]) -> Solution:
    return frozenset(symbol.number for symbol in symbols)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Asp

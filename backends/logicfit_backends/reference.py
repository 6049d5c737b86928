"""The reference backend: the definitions as a first-order ASP encoding.

A fault in shared code would make all other backends agree on a wrong answer. This one works from
the edges and the observations, and shares no candidate generation, presolve or costs with them.
"""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.resources import files

import clingo

from logicfit import Backend, InputError, Program, Run, Solution, Sum, Wiring, hookimpl
from logicfit.solving import lexicographic
from logicfit_backends.clingo_runs import VERSION, answers, check_strategy, control
from logicfit_backends.reference_facts import Facts

MAX_RULES = 1_000_000


@dataclass
class Reference(Backend):
    """clingo on reference.lp.

    Attributes:
        strategy: clingo's `--opt-strategy`. `bb` is the branch and bound of the 2015 paper.
    """

    name = "reference"
    version = VERSION
    direct = True

    strategy: str = "usc,oll,7"

    def __post_init__(self) -> None:
        check_strategy(self.strategy)

    def solve(self, program: Program, run: Run) -> Solution | None:
        with closing(self.enumerate(program, run)) as solutions:
            return next(solutions, None)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        return _answers(_facts(program), run, "--opt-mode=ignore")

    def optimize(self, program: Program, run: Run) -> Solution | None:
        facts, wiring = _facts(program), Wiring.of(program)
        arguments = "--opt-mode=optN", f"--opt-strategy={self.strategy}"
        with closing(_answers(facts, run, *arguments)) as optima:
            first = next(optima, None)
        if first is None or facts.ranks_exactly:
            return first

        def step_down(
            within: Program, objectives: Sequence[Sum], known: Solution | None, run: Run
        ) -> Solution:
            """Ask for a better solution until there is none."""
            best = wiring.complete(first) if known is None else known
            for objective in objectives:
                while (
                    better := self.solve(within.bounding(objective, objective.value(best) - 1), run)
                ) is not None:
                    run.found(best := wiring.complete(better))
            return best

        return lexicographic.optimum(program, step_down, run)


def _facts(program: Program) -> Facts:
    problem = Wiring.of(program).problem
    if (rules := len(problem.candidates) * problem.plate.width) > MAX_RULES:
        raise InputError(
            f"reference would ground {rules:,} rules, one for each candidate, condition and time,"
            f" and its limit is {MAX_RULES:,}. Use --length or another backend"
        )
    return Facts(program)


def _answers(facts: Facts, run: Run, *arguments: str) -> Generator[Solution, None, None]:
    # Models that differ only in a variable of the program's own count as one.
    solver = control(run, *arguments, *(["--project"] if facts.linked else []))
    solver.add(files("logicfit_encodings").joinpath("reference.lp").read_text("utf-8"))
    solver.add(facts.text())
    solver.ground()
    # Grounding cannot be stopped, so it goes a condition at a time.
    for number in facts.conditions.values():
        run.check()
        solver.ground([("condition", [clingo.Number(number)])])
    solver.ground([("score", [])])
    yield from answers(solver, run, facts.read, facts.keeps_limits)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Reference

"""One question for an ILP solver, and the exact checks on its floating-point answers."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import ceil, isfinite

from logicfit import CheckError, Program, Run, Solution, Stopped
from logicfit.compiling.linear import Expression, Linear, rows
from logicfit.solving.processes import Process
from logicfit_backends.stepwise import Goal, paced

_KILLED = -9
_UNKNOWN = 1e20
"""From here up, a number is a solver's way to write infinity."""


@dataclass(frozen=True)
class Question:
    """A program of clauses and bounds with a goal, as rows and an objective without a constant."""

    program: Program
    goal: Goal
    linear: Linear

    @staticmethod
    def of(program: Program, goal: Goal, run: Run) -> Question:
        return Question(program, goal, Linear(program.variables, tuple(paced(rows(program), run))))

    @cached_property
    def variables(self) -> list[int]:
        """Those in a row or in the objective. A solver gives no value for another, so it is 0."""
        functions = (*self.linear.rows, self.objective)
        return sorted({variable for terms, _ in functions for _, variable in terms})

    @property
    def objective(self) -> Expression:
        return Expression(self.goal.objective.terms, 0)

    @property
    def cutoff(self) -> float | None:
        """A value of `objective` between those that count and those that do not."""
        ceiling = self.goal.ceiling
        return None if ceiling is None else ceiling - self.goal.objective.constant + 0.5

    def holds(self, values: Solution) -> bool:
        """Whether rounded values meet every row. After a stop they may be those of an LP."""
        return all(
            sum([c for c, v in terms if v in values]) >= least for terms, least in self.linear.rows
        )

    def report(self, values: Solution, run: Run) -> None:
        """Pass on rounded values if they are a solution."""
        if self.holds(values):
            run.found(values)

    def report_bound(self, value: float, error: float, nodes: int, run: Run) -> None:
        """Pass on a lower bound on `objective`, with its relative error, after so many nodes."""
        if isfinite(value) and abs(value) < _UNKNOWN:
            lower = ceil(value - error * abs(value) - 0.5) + self.goal.objective.constant
            run.bound(lower)
            if self.goal.unit and not nodes:
                run.statistics["lp_bound"] = max(lower, 0) // self.goal.unit


Answer = Callable[[Question, Run], Solution | None]
"""Gives a solution as the goal asks for, or None if the solver proves that there is none."""


def failure(solver: str, process: Process) -> Exception:
    """What to raise for a solver that has ended without an answer."""
    ending = process.last_words()
    # The system kills the largest process when memory runs out, and C++ aborts with `bad_alloc`.
    if process.wait() == _KILLED or "bad_alloc" in ending:
        return Stopped("out-of-memory")
    return CheckError(f"{solver} ended with {ending}")

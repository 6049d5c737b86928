"""Lexicographic optimization from a solver that minimizes one function, or only finds solutions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from math import prod

from logicfit.compiling.linear import combined
from logicfit.compiling.program import Program, Solution, Sum
from logicfit.solving.backend import Run
from logicfit.solving.scaling import Scaling

Minimizer = Callable[[Program, Sequence[Sum], Solution | None, Run], Solution | None]
"""Gives a solution that is least in `combined(objectives)`, or None if there is no solution.

It is passed the program, those objectives, a solution of the program if one is known, and a run
whose `bound` takes lower bounds on the combined function.
"""


def optimum(
    program: Program, minimize: Minimizer, run: Run, scaling: Scaling | None = None
) -> Solution | None:
    """Minimize the objectives in turn, each with the earlier ones held at their least values.

    With a `scaling`, each turn takes as many objectives as the solver can weigh against each
    other exactly, unless the program's formulation asks for one at a time.
    """
    if program.formulation.objective == "lexicographic":
        scaling = None
    objectives = program.objectives
    turn = leading(objectives, scaling)
    unit = prod(objective.most + 1 for objective in turn[1:])
    best = minimize(program, turn, None, replace(run, bound=lambda value: run.bound(value // unit)))
    done = len(turn)
    while best is not None and done < len(objectives):
        run.found(best)
        run.bound(objectives[0].value(best))
        program = program.within(*program.values(best)[:done])
        turn = leading(objectives[done:], scaling)
        best = minimize(program, turn, best, replace(run.quiet(), found=run.found))
        done += len(turn)
    return best


def leading(objectives: Sequence[Sum], scaling: Scaling | None) -> Sequence[Sum]:
    """As many of the first objectives as fit into one function within a solver's limits."""
    while objectives[1:] and not (scaling and scaling.fits(combined(objectives).terms)):
        objectives = objectives[:-1]
    return objectives


def bisecting(solve: Callable[[Program], Solution | None]) -> Minimizer:
    """A minimizer of one objective at a time, from a function that finds any solution."""

    def minimize(
        program: Program, objectives: Sequence[Sum], known: Solution | None, run: Run
    ) -> Solution | None:
        if (best := solve(program) if known is None else known) is None or not objectives:
            return best
        (objective,), least = objectives, 0
        while least < (value := objective.value(best)):
            middle = (least + value - 1) // 2
            if (better := solve(program.bounding(objective, middle))) is not None:
                run.found(best := better)
            else:
                run.bound(least := middle + 1)
        return best

    return minimize

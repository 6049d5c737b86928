"""Narrowing down, sample by sample, what the joint fit has to choose from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from math import floor
from typing import NamedTuple

from logicfit.compiling.program import Program, Solution
from logicfit.errors import CheckError, InputError
from logicfit.problem.lowering import lower, lower_for_direct
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.search import Search
from logicfit.workflows.cohort.joint_program import Pattern
from logicfit.workflows.cohort.samples import Fitter
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.learn.result import Result

MAX_LISTED = 100_000
"""The most models that a direct backend lists for one sample."""

_MOST_TIES = 64


class Separate(NamedTuple):
    """What the joint fit takes from a sample's separate fit.

    Attributes:
        problem: Without the penalty, which the joint fit puts on the union.
        selection: The best model, whose error with its penalty is `objective`.
        price: What one unit of size adds to the error under the penalty, in the user's units.
        unproved: Why that model is not proved optimal, if it is not.
    """

    name: str
    problem: Problem
    selection: int
    objective: Fraction
    price: Fraction
    unproved: str | None

    @staticmethod
    def of(name: str, result: Result) -> Separate:
        problem = result.problem
        return Separate(
            name,
            replace(problem, settings=replace(problem.settings, penalty=0)),
            next(result.family.selections()),
            Fraction(result.objective or 0),
            problem.price * problem.error_unit / problem.size_unit,
            None if result.status == "optimal" else result.stopped,
        )


class Choices(NamedTuple):
    """The `patterns` and `settled` of a sample's `Part`.

    Attributes:
        stopped: Why the patterns may miss the joint optimum, if they may.
    """

    patterns: Sequence[Pattern] = ()
    settled: bool = False
    stopped: str | None = None


@collecting_rarely
def choices_of(fitter: Fitter, fit: Separate) -> Choices:
    """What the sample may do in a joint optimum or, failing that, what it predicted alone."""
    backend, run = fitter.solver(), fitter.start()
    if fit.price and not backend.direct:
        return Choices()
    own: list[Pattern] = []
    try:
        program = lower(fit.problem, lambda clauses: run.check())
        wiring = Wiring.of(program)
        own.append(_pattern(_scored(wiring), wiring.solution(fit.selection)))
        if fit.unproved:
            raise Stopped(fit.unproved)
        if backend.direct:
            return _listed_models(fit, backend, run)
        return _best_predictions(fit, program, backend, run)
    except Stopped as stop:
        return Choices(own, settled=bool(own), stopped=stop.reason)


def _best_predictions(fit: Separate, program: Program, backend: Backend, run: Run) -> Choices:
    """Without a penalty, the total error is least exactly where each sample's own error is.

    As a rule only one set of predictions has that error. Fixing them takes the weights out of the
    joint search, which is far quicker than to minimize the error again there.
    """
    wiring = Wiring.of(program)
    if not (states := _scored(wiring)):
        return Choices(settled=True)
    by_error = replace(program, objectives=(wiring.objectives.error,), shown=tuple(states))
    search = Search(backend, by_error, run)
    search.note(known := wiring.solution(fit.selection))
    patterns = [_pattern(states, optimum) for optimum in islice(search.optima(), _MOST_TIES + 1)]
    if len(patterns) > _MOST_TIES:
        return Choices()
    if _pattern(states, known) not in patterns:
        raise CheckError(f"backend {backend.name} is wrong: it lost {wiring.describe(known)}")
    return Choices(patterns, settled=True)


def _listed_models(fit: Separate, backend: Backend, run: Run) -> Choices:
    """The models that a joint optimum can have, as a direct backend lists them.

    None has an error above the objective of the separate model, since that would do better in its
    place. Nor does one contain a smaller model that fits as well.
    """
    program = lower_for_direct(fit.problem)
    wiring, search = Wiring.of(program), Search(backend, program, run)
    search.note(wiring.solution(fit.selection))
    most = wiring.objectives.error_limit(floor(fit.objective / fit.problem.error_unit))
    found = list(islice(search.solutions(most), MAX_LISTED + 1))
    if len(found) > MAX_LISTED:
        raise InputError(
            f"backend {backend.name} takes one sample at a time, so for --joint it lists every"
            f" model that fits well enough. {fit.name} has over {MAX_LISTED:,}."
            " Choose another backend"
        )
    kept: list[int] = []
    for selection in map(wiring.selection, sorted(found, key=program.values)):
        run.check()
        if all(other & ~selection for other in kept):
            kept.append(selection)
    gates = range(1, program.decisions + 1)
    solutions = map(wiring.solution, dict.fromkeys([*kept, fit.selection]))
    return Choices([_pattern(gates, solution) for solution in solutions], settled=not fit.price)


def _scored(wiring: Wiring) -> list[int]:
    """The variables of the states that the error depends on."""
    return [abs(literal) for _, literal in wiring.objectives.error.terms]


def _pattern(variables: Sequence[int], solution: Solution) -> Pattern:
    return tuple(variable if variable in solution else -variable for variable in variables)

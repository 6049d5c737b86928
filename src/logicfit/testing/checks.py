"""Assertions that hold a backend's answers against brute force. They need no test runner."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from math import isclose
from random import Random
from typing import NamedTuple

from logicfit.compiling.program import Program, Solution
from logicfit.errors import CheckError
from logicfit.problem.lowering import lower_for_direct
from logicfit.problem.problem import compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run
from logicfit.solving.checking import checked, within_bounds
from logicfit.solving.search import Search
from logicfit.testing.brute_force import Truth
from logicfit.testing.definitions import Score
from logicfit.testing.experiments import Gates
from logicfit.testing.instances import Instance
from logicfit.testing.programs import all_solutions
from logicfit.values.model import Model
from logicfit.workflows.learn.result import Result

ABILITIES = ("solve", "optimize", "enumerate", "optima")


def require(condition: object, complaint: str) -> None:
    """An assertion that `python -O` does not remove."""
    if not condition:
        raise AssertionError(complaint)


def claimed_score(model: Model) -> Score:
    """The error and the size that a model was given."""
    return Score(Fraction(model.error or 0), Fraction(model.size))


def assert_matches_oracle(result: Result, truth: Truth) -> None:
    """Assert that a result has the oracle's optimum and family, and its behaviors if it has any."""
    status = "optimal" if truth.optimum else "infeasible"
    require(result.status == status, f"the status is {result.status} ({result.stopped})")
    if not truth.optimum:
        smallest = frozenset(result.conflict) in truth.conflicts()
        require(smallest, f"{' and '.join(result.conflict)} is not a smallest conflict")
        return
    for model in result.family:
        require(not (flaw := truth.judge.flaw(model.gates)), f"in {model!r}, {flaw}")
        given, right = claimed_score(model), truth.judge.score(model.gates)
        require(given == right, f"{model!r} has {right}, not {given}")
        mse = truth.judge.mse(model.gates)
        require(isclose(model.mse or 0, mse), f"{model!r} has mse {float(mse)}, not {model.mse}")
    claimed = claimed_score(result.family[0])
    require(claimed == truth.optimum, f"the optimum is {truth.optimum}, not {claimed}")
    if result.solver["one"]:
        return
    require(result.complete, f"the family is incomplete ({result.stopped})")
    found = Counter(model.gates for model in result.family)
    right_ones = Counter(truth.family.keys())
    for fault, wrong in ("lacks", right_ones - found), ("repeats or adds", found - right_ones):
        for gates in wrong:
            raise AssertionError(f"the family {fault} {Model(gates)!r}, of {len(wrong)} such")
    require(result.models == len(found), f"it counts {result.models} models, not {len(found)}")
    uses = Counter(gate for gates in found for gate in gates)
    require(+Counter(result.family.occurrences()) == uses, "the gates' frequencies are wrong")
    lean = Counter(model.gates for model in result.family.lean)
    require(lean == Counter(truth.lean()), "the lean models are wrong")
    if result.behaviors is not None:
        tables = Counter(map(truth.judge.behavior, found))
        listed = [(truth.judge.behavior(b.model.gates), b.models) for b in result.behaviors]
        require(Counter(listed) == Counter(tables.items()), "the behaviors are wrong")


class Case(NamedTuple):
    """A Program, and each of its solutions with the values of its objectives."""

    program: Program
    solutions: Mapping[Solution, tuple[int, ...]]

    @staticmethod
    def of(program: Program) -> Case:
        """Any small Program, solved by brute force."""
        return Case(program, all_solutions(program))

    @staticmethod
    def learning(instance: Instance, seed: int) -> Case:
        """A learning problem as a `direct` backend is given it, under random limits."""
        settings = replace(instance.settings, presolve=False)
        problem = compile_problem(instance.network, instance.dataset, settings)
        variables = {gate: v for v, gate in enumerate(problem.candidates, 1)}
        program = lower_for_direct(problem)
        wiring, random = Wiring.of(program), Random(seed)

        def solution(gates: Gates) -> Solution:
            return wiring.complete(frozenset(variables[gate] for gate in gates))

        everything = [solution(gates) for gates in instance.oracle().models]
        values = program.values(random.choice(everything))
        program = program.within(*(random.choice((None, v, v, v - 1)) for v in values))
        kept = {s: program.values(s) for s in everything if within_bounds(program, s)}
        return Case(program, kept)

    def expected(self, ability: str) -> list[Solution]:
        """The solutions that an ability may give."""
        least = min(self.solutions.values(), default=())
        optimal = ability in ("optimize", "optima")
        return [s for s, values in self.solutions.items() if values == least or not optimal]


def answers(backend: Backend, ability: str, program: Program, run: Run) -> Iterable[Solution]:
    """What one of a backend's own methods gives, unchecked."""
    given = getattr(backend, ability)(program, run)
    return given if ability in ("enumerate", "optima") else [] if given is None else [given]


def check_own(backend: Backend, ability: str, case: Case, run: Run) -> None:
    """Call one of the backend's methods with nothing of the engine in between."""
    found: list[Solution] = []
    bounds: list[int] = []
    run = replace(run, found=found.append, bound=bounds.append)
    _check(ability, case, answers(backend, ability, case.program, run))
    unbounded = replace(case.program, bounds=())
    for solution in found:
        try:
            checked(unbounded, solution)
        except CheckError as error:
            raise AssertionError(f"it passed what is no solution to run.found: {error}") from None
    if bounds and case.solutions and ability in ("optimize", "optima"):
        least = (*min(case.solutions.values()), 0)[0]
        require(max(bounds) <= least, f"it passed {max(bounds)} to run.bound, above {least}")


def check_search(backend: Backend, ability: str, case: Case, run: Run) -> None:
    """Ask through the engine, which builds a missing ability on `solve` and rescales weights."""
    search = Search(backend, case.program, run)
    if ability == "optimize":
        _check(ability, case, [] if (best := search.optimum()) is None else [best])
    else:
        _check(ability, case, search.optima() if ability == "optima" else search.solutions())


def _check(ability: str, case: Case, given: Iterable[Solution]) -> None:
    program, expected = case.program, set(case.expected(ability))
    shown, seen = frozenset(program.shown), set()
    for answer in given:
        solution = _own(program, answer)
        told = f"{ability} gave {sorted(solution)}"
        require(solution in case.solutions, f"{told}, which is no solution")
        require(solution in expected, f"{told}, which is not optimal")
        require(solution & shown not in seen, f"{told}, which repeats the shown variables' values")
        seen.add(solution & shown)
    if not seen or ability in ("enumerate", "optima"):
        lost = [sorted(solution) for solution in expected if solution & shown not in seen]
        require(not lost, f"{ability} lost the solution {min(lost, default=None)}")


def _own(program: Program, answer: Solution) -> Solution:
    """An answer without the backend's auxiliary variables."""
    if program.origin:
        return program.origin.complete(frozenset(answer))
    return frozenset(answer).intersection(range(1, program.variables + 1))

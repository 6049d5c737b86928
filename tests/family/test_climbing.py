from itertools import islice

import pytest

from logicfit import Backend, learn
from logicfit.family import fallback
from logicfit.family.climbing import climb
from logicfit.problem.lowering import outline
from logicfit.problem.problem import compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.testing import random_instance
from logicfit.values.bits import members
from logicfit_compare import generate


def passes(problem, count):
    found = (selection for selection in climb(problem, 0, lambda: 0) if selection is not None)
    return [frozenset(problem.candidates[n] for n in members(s)) for s in islice(found, count)]


@pytest.mark.parametrize("seed", range(5000, 5060))
def test_every_pass_ends_on_a_model(seed):
    instance = random_instance(seed, 500)
    problem = compile_problem(instance.network, instance.dataset, instance.settings)
    models = instance.oracle().models
    assert set(passes(problem, 8)) <= models.keys()


def test_a_solver_that_finds_nothing_in_time_still_leaves_a_good_model():
    class Stuck(Backend):
        name = "stuck"

        def solve(self, program, run):
            while True:
                run.check()

    made = generate(noise=0.3, seed=3)
    result = learn(made.network, made.dataset, backend=Stuck(), time_limit=2)
    assert (result.status, result.complete, result.stopped) == ("feasible", False, "time-limit")
    assert result.bound <= learn(made.network, made.dataset).error <= result.error
    assert result.error < result.problem.costs.constant


@pytest.mark.parametrize("speed", [("_LOADING", 10**6), ("_FASTEST", 1)])
def test_a_program_too_large_to_build_or_load_in_time_is_left_to_local_search(monkeypatch, speed):
    class Unstoppable(Backend):
        name = "unstoppable"

        def solve(self, program, run):
            pytest.fail("the solver was started")

    monkeypatch.setattr(fallback, "_LARGE", 0)
    monkeypatch.setattr(fallback, *speed)
    made = generate(noise=0.3, seed=3)
    result = learn(made.network, made.dataset, backend=Unstoppable(), time_limit=0.6)
    assert (result.status, result.complete, result.stopped) == ("feasible", False, "time-limit")
    assert result.bound <= learn(made.network, made.dataset).error <= result.error


@pytest.mark.parametrize("seed", range(5000, 5030))
def test_an_outline_scores_every_model_as_the_oracle_does(seed):
    instance = random_instance(seed, 200)
    program = outline(compile_problem(instance.network, instance.dataset, instance.settings))
    wiring, problem = Wiring.of(program), program.problem
    for gates, score in instance.oracle().models.items():
        solution = wiring.complete(frozenset(problem.candidates.index(g) + 1 for g in gates))
        cost, size = program.values(solution)
        assert (problem.reported(wiring.error(cost)), size) == score

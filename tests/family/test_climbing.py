import time
from decimal import Decimal
from itertools import islice
from random import Random

import pytest

from logicfit import Backend, Dataset, Network, Settings, Setup, example, learn
from logicfit.family import loading
from logicfit.family.climbing import climb
from logicfit.family.slices import Sliced
from logicfit.problem.problem import compile_problem
from logicfit.testing import random_instance
from logicfit.values.bits import members
from logicfit_compare import generate

FILES = example().network, example().data


def passes(problem, count):
    found = (selection for selection in climb(problem, 0, lambda: 0) if selection is not None)
    return [frozenset(problem.candidates[n] for n in members(s)) for s in islice(found, count)]


@pytest.mark.parametrize("seed", range(5000, 5060))
def test_every_pass_ends_on_a_model(seed):
    instance = random_instance(seed, 500)
    problem = compile_problem(instance.network, instance.dataset, instance.settings)
    models = instance.oracle().models
    assert set(passes(problem, 8)) <= models.keys()


def test_the_climb_passes_through_readouts_that_fit_worse_for_one_that_fits_better():
    chain = Network([("s", 1, "a"), ("a", 1, "b"), ("b", 1, "c")])
    values = (0, 0, 0), (Decimal("0.45"), Decimal("0.45"), 1)
    data = Dataset(Setup(("s",), (), ("a", "b", "c")), ((0,), (1,)), values)
    problem = compile_problem(chain, data, Settings(compress="none"))
    assert passes(problem, 40)[-1] == set(problem.candidates)


class Stuck(Backend):
    name = "stuck"

    def solve(self, program, run):
        while True:
            time.sleep(0.01)
            run.check()


def test_a_solver_that_finds_nothing_in_time_still_leaves_a_good_model():
    made = generate(noise=0.3, seed=3)
    result = learn(made.network, made.dataset, backend=Stuck(), time_limit=2)
    assert (result.status, result.complete, result.stopped) == ("feasible", False, "time-limit")
    assert result.bound <= learn(made.network, made.dataset).error <= result.error
    assert result.error < result.problem.costs.constant
    assert result.found_by == result.summary()["found_by"] == "local-search"
    assert result.gap == pytest.approx((result.error - result.bound) / result.error)


@pytest.mark.parametrize("speed", [("_LOADING", 10**6), ("_FASTEST", 1)])
def test_a_program_too_large_to_build_or_load_in_time_is_left_to_local_search(monkeypatch, speed):
    class Unstoppable(Backend):
        name = "unstoppable"

        def solve(self, program, run):
            pytest.fail("the solver was started")

    monkeypatch.setattr(loading, "LARGE", 0)
    monkeypatch.setattr(loading, *speed)
    made = generate(noise=0.3, seed=3)
    result = learn(made.network, made.dataset, backend=Unstoppable(), time_limit=0.6)
    assert (result.status, result.complete, result.stopped) == ("feasible", False, "time-limit")
    assert result.bound <= learn(made.network, made.dataset).error <= result.error


def test_local_search_can_be_switched_off():
    result = learn(*FILES, backend=Stuck(), time_limit=0.7, local_search=False)
    assert (result.status, result.found_by) == ("unknown", None)


def test_a_solver_that_runs_out_of_memory_leaves_a_model_and_advice():
    class Greedy(Stuck):
        def solve(self, program, run):
            raise MemoryError

    result = learn(*FILES, backend=Greedy(), time_limit=0.5)
    assert (result.status, result.stopped) == ("feasible", "out-of-memory")


def test_sliced_numbers_add_and_total_as_plain_ones_do():
    random = Random(0)
    first, second = ([random.randint(-50, 50) for _ in range(20)] for _ in range(2))
    added, counted = random.getrandbits(20), random.getrandbits(20)
    plain = [a + b * (added >> at & 1) for at, (a, b) in enumerate(zip(first, second, strict=True))]
    sliced = Sliced.of(first, 8).plus(Sliced.of(second, 8), added)
    assert sliced.total(counted) == sum(plain[at] for at in members(counted))


@pytest.mark.parametrize("seed", range(30))
def test_every_pass_ends_on_a_model_whatever_the_problem_has(seed):
    features = "forbid", "costs", "penalty", "treatments", "times"
    instance = random_instance(seed, 300, features)
    problem = compile_problem(instance.network, instance.dataset, instance.settings)
    assert set(passes(problem, 4)) <= instance.oracle().models.keys()

"""`evidence`, `front` and the questions under them, against brute force."""

from fractions import Fraction
from functools import cache

import pytest

from logicfit.problem.problem import compile_problem
from logicfit.solving.backend import start_run
from logicfit.solving.plugins import get_backend
from logicfit.testing import oracle, random_instance
from logicfit.testing.features import random_features
from logicfit.workflows.evidence.evidence import evidence_of
from logicfit.workflows.front.front import front_of

CASES = [
    *(("auto", seed) for seed in range(40)),
    *(("sat", seed) for seed in range(20, 60)),
    *(("reference", seed) for seed in range(8)),
]


@cache
def case(seed):
    one = random_instance(seed, 300, random_features(seed))
    parts = one.network, one.dataset, one.settings
    return compile_problem(*parts), oracle(*parts)


def score(model):
    return None if model is None else (Fraction(model.error), Fraction(model.size))


@pytest.mark.parametrize(("backend", "seed"), CASES)
def test_evidence_is_that_of_brute_force(backend, seed):
    problem, truth = case(seed)
    found = evidence_of(problem, get_backend(backend), start_run())
    assert found.complete
    assert all(one.proved for one in found.edges)
    assert {one.edge: score(one.best) for one in found.edges} == truth.evidence()


@pytest.mark.parametrize(("backend", "seed"), CASES)
def test_the_front_is_that_of_brute_force(backend, seed):
    problem, truth = case(seed)
    found = front_of(problem, get_backend(backend), start_run())
    assert found.complete
    assert not found.unproved
    assert list(map(score, found.points)) == truth.front()

from fractions import Fraction

import pytest

from logicfit.problem.problem import compile_problem
from logicfit.solving.backend import start_run
from logicfit.solving.plugins import get_backend
from logicfit.testing import oracle, random_instance
from logicfit.testing.features import random_features
from logicfit.workflows.evidence.evidence import evidence_of


@pytest.mark.parametrize("backend", ["auto", "sat", "asp", "reference"])
@pytest.mark.parametrize("seed", range(25))
def test_evidence_is_that_of_brute_force(seed, backend):
    one = random_instance(seed, 300, random_features(seed))
    truth = oracle(one.network, one.dataset, one.settings)
    problem = compile_problem(one.network, one.dataset, one.settings)
    found = evidence_of(problem, get_backend(backend), start_run())
    assert found.complete
    assert all(edge.proved for edge in found.edges)
    scores = {
        e.edge: None if e.best is None else (Fraction(e.best.error), e.best.size)
        for e in found.edges
    }
    assert scores == truth.evidence()

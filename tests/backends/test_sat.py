"""What the conformance suite is too easy to reach in `sat`, and the choice of `auto`."""

from random import Random

import pytest

import logicfit
from logicfit import Run, Sum, Wiring, compile_problem, get_backend, lower
from logicfit.solving.search import Search
from logicfit.testing import assert_matches_oracle, random_features, random_instance
from logicfit_backends import auto, tightening
from logicfit_backends.sat import session, solver, stage
from logicfit_compare import generate


@pytest.fixture
def everything_is_hard(monkeypatch):
    """Add the differences and foundedness at the first conflict, and dive after each core."""
    monkeypatch.setattr(tightening, "_CLAUSES_A_VARIABLE", 0)
    monkeypatch.setattr(solver, "_STUCK", 1)
    monkeypatch.setattr(stage, "_PATIENCE", 1)


@pytest.mark.parametrize("seed", range(40))
def test_the_techniques_for_hard_programs_keep_the_family(everything_is_hard, seed):
    instance = random_instance(seed, 300, random_features(seed))
    assert_matches_oracle(instance.learn(backend="sat", threads=1 + seed % 2), instance.oracle())


@pytest.mark.parametrize("seed", range(4))
def test_they_agree_with_asp_on_networks_with_much_feedback(everything_is_hard, seed):
    network, data = with_feedback(seed)
    sat, asp = (
        logicfit.learn(network, data, length=2, backend=b, count=True) for b in ("sat", "asp")
    )
    assert sat.complete and asp.complete
    assert sat.family.fingerprint == asp.family.fingerprint


def with_feedback(seed):
    instance, random = generate(nodes=14, noise=0.3, seed=seed), Random(seed)
    inner = [node for node in instance.network.nodes if node not in instance.dataset.setup.stimuli]
    loops = [
        (a, random.choice((1, -1)), b) for a, b in (random.sample(inner, 2) for _ in range(22))
    ]
    return [*instance.network.edges, *loops], instance.dataset


def test_one_solver_answers_questions_that_differ_in_their_bounds(monkeypatch):
    instance = generate(nodes=14, noise=0.3, seed=1)
    program = lower(compile_problem(instance.network, instance.dataset, logicfit.Settings()))
    loaded = []
    load = session.to_cnf
    monkeypatch.setattr(session, "to_cnf", lambda given: loaded.append(given) or load(given))
    first = Search(get_backend("sat"), program, Run())
    gates = sorted(first.optimum() & set(range(1, Wiring.of(program).decisions + 1)))
    for gate in gates:
        without = program.bounding(Sum(((1, gate),)), 0)
        kept, fresh = (Search(b, without, Run()) for b in (first.backend, get_backend("asp")))
        assert program.values(kept.optimum()) == program.values(fresh.optimum())
    assert len(gates) > 3
    assert len(loaded) == 1


def test_the_default_says_which_backend_solved_the_problem(monkeypatch):
    monkeypatch.setattr(auto, "_FEW_TERMS", 0)
    example = logicfit.example()
    assert logicfit.learn(example.network, example.data).summary()["backend"] == "asp"
    dense = logicfit.learn(*with_feedback(0), length=2, one=True)
    assert (dense.solver["backend"], dense.solver["requested"]) == ("sat", "auto")


def test_the_default_changes_to_sat_when_asp_has_had_its_time(monkeypatch):
    example = logicfit.example()
    expected = logicfit.learn(example.network, example.data, fit=0.05, backend="asp")
    monkeypatch.setattr(auto, "_PATIENCE", -1)
    result = logicfit.learn(example.network, example.data, fit=0.05)
    assert result.solver["backend"] == "sat"
    assert result.family.fingerprint == expected.family.fingerprint


def test_an_option_of_asp_leaves_the_work_to_asp(monkeypatch):
    monkeypatch.setattr(auto, "_FEW_TERMS", 0)
    result = logicfit.learn(*with_feedback(0), length=1, one=True, options={"strategy": "usc"})
    assert (result.status, result.solver["backend"]) == ("optimal", "asp")

"""What the conformance suite is too easy to reach in `sat`, and the choice of `auto`."""

from random import Random
from types import SimpleNamespace

import pytest
from pysat.solvers import Minisat22

import logicfit
from logicfit import Run, Sum, Wiring, compile_problem, get_backend, lower, to_cnf
from logicfit.compiling.program import Builder
from logicfit.solving.search import Search
from logicfit.testing import assert_matches_oracle, random_features, random_instance
from logicfit_backends import auto, tightening
from logicfit_backends.sat import inlining, session, solver, stage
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
    load = session.inlined
    monkeypatch.setattr(session, "inlined", lambda *given: loaded.append(given) or load(*given))
    first = Search(get_backend("sat"), program, Run())
    gates = sorted(first.optimum() & set(range(1, Wiring.of(program).decisions + 1)))
    for gate in gates:
        without = program.bounding(Sum(((1, gate),)), 0)
        kept, fresh = (Search(b, without, Run()) for b in (first.backend, get_backend("asp")))
        assert program.values(kept.optimum()) == program.values(fresh.optimum())
    assert len(gates) > 3
    assert len(loaded) == 1


def assignments(clauses, variables, shown):
    with Minisat22(bootstrap_with=[*clauses, (variables, -variables)]) as solver:
        return {tuple(model[v - 1] for v in shown) for model in solver.enum_models()}


@pytest.mark.parametrize("seed", range(60))
def test_writing_out_ands_keeps_the_solutions_on_all_other_variables(monkeypatch, seed):
    random, builder = Random(seed), Builder(5)
    monkeypatch.setattr(inlining, "_MOST_CLAUSES", random.choice((1, 4, 16)))

    def literals(most):
        return [v * random.choice((1, -1)) for v in random.sample(range(1, most + 1), 3)]

    for _ in range(7):
        define = random.choice((builder.all_of, builder.all_of, builder.any_of))
        define(literals(random.choice((5, builder.variables))))
    builder.all_of(literals(5))
    builder.clauses += [tuple(literals(builder.variables)) for _ in range(5)]
    program = builder.build((), (), SimpleNamespace(decisions=5))
    clauses, lost = inlining.inlined(program, {7})
    others = sorted(set(range(1, program.variables + 1)) - lost)
    assert program.variables in lost and 7 not in lost
    expected = assignments(to_cnf(program).clauses, program.variables, others)
    assert assignments(clauses, program.variables, others) == expected


def test_a_later_bound_on_an_and_that_was_written_out_still_holds():
    builder = Builder(2)
    both = builder.all_of([1, 2])
    origin = SimpleNamespace(
        decisions=2, counts=lambda total: ((), total.terms), imply=lambda builder, check: None
    )
    program = builder.build([Sum(((1, 1), (1, 2)))], (1, 2), origin)
    backend = get_backend("sat").remembering()
    assert not backend.optimize(program, Run())
    assert backend.optimize(program.bounding(Sum(((1, -both),)), 0), Run()) == {1, 2, both}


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

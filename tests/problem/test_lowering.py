from dataclasses import replace
from decimal import Decimal
from itertools import combinations, product

import pytest

from logicfit import Dataset, InputError, Network, Run, Settings, Setup, to_cnf
from logicfit.compiling.program import holds
from logicfit.problem import lowering
from logicfit.problem.lowering import lower
from logicfit.problem.problem import compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.plugins import get_backend
from logicfit.testing import all_solutions, random_instance, random_program


def problem_of(edges, stimuli, inhibitors=(), **settings):
    setup = Setup(tuple(stimuli), tuple(inhibitors), ("z",))
    conditions = tuple(product((0, 1), repeat=len(setup.cues)))
    dataset = Dataset(setup, conditions, ((Decimal(1),),) * len(conditions))
    return compile_problem(Network(edges), dataset, Settings(compress="none", **settings))


def whole_solutions(program):
    """Every assignment of every variable, by way of a Program that is no learning problem."""
    plain = replace(program, origin=None, objectives=(), shown=range(1, program.variables + 1))
    return list(get_backend("asp").enumerate(replace(plain, shown=tuple(plain.shown)), Run()))


@pytest.mark.parametrize("length", [0, 1])
def test_the_gates_decide_every_state_where_two_inputs_have_both_signs(length):
    edges = [("a", 1, "x"), ("b", 1, "y"), *((s, sign, "z") for s in "xy" for sign in (1, -1))]
    program = lower(problem_of(edges, "ab", length=length))
    solutions = whole_solutions(program)
    assert (
        len({Wiring.of(program).selection(solution) for solution in solutions})
        == len(solutions)
        > 9
    )
    for solution in solutions:
        simulated = program.origin.complete(solution)
        assert solution.intersection(program.shown) == simulated.intersection(program.shown)


def test_presolve_keeps_one_state_for_conditions_that_a_node_cannot_tell_apart():
    edges = [("a", 1, "x"), ("x", 1, "z"), ("b", 1, "y"), ("c", 1, "y")]
    problems = (problem_of(edges, "abc", presolve=presolve) for presolve in (True, False))
    merged, plain = (lower(problem).origin.variables[-1] for problem in problems)
    assert (len(set(merged) - {0}), len(set(plain))) == (1, 3 + 5)


def test_a_wide_node_takes_clauses_in_proportion_to_its_candidates():
    problem = problem_of([(f"s{n}", 1, "z") for n in range(12)], ["s0"])
    assert len(problem.candidates) == 4095
    assert len(lower(problem).clauses) <= 12 * 4095


def test_a_problem_with_too_many_clauses_is_refused(monkeypatch):
    monkeypatch.setattr(lowering, "MAX_CLAUSES", 20)
    edges = [*((s, 1, s.upper()) for s in "abc"), *((s, 1, "z") for s in "ABC")]
    with pytest.raises(InputError, match=r"z, which has 3 inputs.*--length"):
        lower(problem_of(edges, "abc"))


@pytest.mark.parametrize("seed", range(20))
def test_the_redundancy_pairs_are_those_of_the_definition(seed):
    instance = random_instance(seed)
    problem = compile_problem(instance.network, instance.dataset, instance.settings)
    expected = [
        (small, large)
        for (small, a), (large, b) in combinations(enumerate(problem.candidates), 2)
        if a.target == b.target and set(a.inputs) < set(b.inputs)
    ]
    assert sorted(problem.redundancies()) == expected


@pytest.mark.parametrize("seed", range(60))
def test_cnf_has_each_solution_once(seed):
    program = random_program(seed)
    cnf = to_cnf(program)
    assert not (cnf.definitions or cnf.arcs or cnf.bounds)
    solutions = whole_solutions(cnf)
    assert all(any(holds(v, s) for v in clause) for s in solutions for clause in cnf.clauses)
    own = sorted(sorted(v for v in solution if v <= program.variables) for solution in solutions)
    assert own == sorted(map(sorted, all_solutions(program)))

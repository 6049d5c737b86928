import subprocess
import sys
from dataclasses import replace
from random import Random

import pytest

from logicfit import Dataset, Formulation, Network, Program, Run, Settings, Setup, Sum
from logicfit.compiling.program import Bound, Definition, Reason, Support
from logicfit.solving import cores
from logicfit.solving.plugins import get_backend
from logicfit.testing import Instance, all_solutions, assert_matches_oracle
from logicfit_backends import aspif
from logicfit_backends.clingo_cores import Session
from logicfit_backends.clingo_runs import control


def test_reference_keeps_to_a_limit_on_two_observations_that_always_agree():
    conditions = (0, 0, 0), (0, 1, 0), (0, 1, 0), (1, 1, 0)
    values = (1, None), (0, 1), (0, None), (0, 1)
    instance = Instance(
        Network([("d", -1, "e"), ("d", 1, "e"), ("d", 1, "g")], ("b",)),
        Dataset(Setup(("b", "d"), ("g",), ("e", "g")), conditions, values),
        Settings("binary", fit_abs=2, compress="none"),
    )
    assert_matches_oracle(instance.learn(backend="reference"), instance.oracle())


def test_asp_keeps_to_a_bound_on_equivalent_variables():
    # Variables 6 and 7 copy variable 1, and 11 to 13 are never true. Without `--eq=0`, clingo 5.8
    # loses the sum and lets 8, 9 and 10 hold together.
    operands = (), (-3,), (2, 4), (1,), (1,), (-5,), (-7,), (-6,), (), (), ()
    definitions = tuple(
        Definition(v, "and" if v == 5 else "or", some) for v, some in enumerate(operands, 3)
    )
    total = Sum(tuple((1, v) for v in (11, 12, 13, 8, 9, 10)))
    program = Program(13, definitions, bounds=(Bound(total, 2),), shown=(1, 2))
    listed = get_backend("asp").enumerate(program, Run())
    assert sorted(sorted(solution & {1, 2}) for solution in listed) == [[1], [1, 2], [2]]


def test_asp_ends_where_a_required_arc_rules_out_a_wanted_one():
    # Without `--acyc-prop=0`, clingo 5.8 loops for ever here, and only killing it helps.
    script = """
from logicfit import Program, Run, Sum, get_backend
from logicfit.compiling.program import Arc
arcs, objectives = (Arc(1, 0, 1), Arc(2, 1, 0)), (Sum(((1, -2),)), Sum(((1, 1), (1, 2))))
program = Program(2, clauses=((1,),), arcs=arcs, objectives=objectives, shown=(1, 2))
assert get_backend("asp").optimize(program, Run()) == {1}
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=30)


def loop_of_supports(through_a_definition):
    """Variables 4 and 5 can explain each other, and 3 explains 4."""
    definitions = Definition(4, "or", (1,)), Definition(5, "or", (2,)), Definition(6, "or", (4,))
    cause = 6 if through_a_definition else 3
    supports = Support(4, (Reason(1, 5), Reason(1, cause))), Support(5, (Reason(2, 4),))
    return Program(6, definitions, ((1,), (2,)), shown=(3,), supports=supports)


@pytest.mark.parametrize("source", ["ground", "text"])
def test_a_loop_of_supports_does_not_explain_itself(source):
    listed = get_backend("asp", {"input": source}).enumerate(loop_of_supports(False), Run())
    assert [3 in solution for solution in listed] == [True]


@pytest.mark.parametrize("source", ["ground", "text"])
def test_a_cause_that_is_defined_from_what_it_explains_loses_no_solution(source):
    listed = get_backend("asp", {"input": source}).enumerate(loop_of_supports(True), Run())
    assert sorted(3 in solution for solution in listed) == [False, True]


def test_clingo_reports_each_better_solution_and_its_work():
    program = Program(30, clauses=tuple((v, v + 1) for v in range(1, 30)))
    program = replace(program, objectives=(Sum(tuple((v, v) for v in range(1, 31))),))
    found, backend = [], get_backend("asp", {"strategy": "bb", "parameters": "sign-def=pos"})
    best = backend.optimize(program, run := Run(found=found.append, recorded=True))
    costs = [program.values(solution) for solution in found]
    assert len(costs) > 3 and costs == sorted(costs)[::-1] and costs[-1] == program.values(best)
    assert run.statistics["conflicts"] > 0
    get_backend("asp").optimize(program, run := Run())
    assert run.statistics["cores"] > 0


def test_one_weighted_objective_gives_the_same_optimum_and_bounds_on_the_first():
    first, second = Sum(((3, 1), (3, 2), (5, -3), (2, 4))), Sum(((4, 1), (1, 2), (7, 3)))
    program = Program(4, clauses=((1, 2), (-3, 4)), objectives=(first, second))
    bounds = []
    weighted = replace(program, formulation=Formulation(objective="weighted"))
    assert get_backend("asp").optimize(weighted, Run(bound=bounds.append)) == {2, 3, 4}
    assert max(bounds) == 5


def test_a_core_that_propagation_finds_holds_no_bystander():
    aspif.load(solver := control(Run()), Program(50, clauses=((1, 25, 50),)), (), Run())
    session = Session(solver, Run(), 50)
    assert not session.solve(range(1, 51)) and session.core() == [1, 25, 50]
    assert session.solve(range(2, 51))


@pytest.mark.parametrize("effort", [cores.LIGHT, cores.THOROUGH])
def test_a_bound_rewritten_by_its_cores_has_the_same_solutions(effort, monkeypatch):
    monkeypatch.setattr(cores, "LIGHT", effort)
    backend, numbers = get_backend("asp"), range(1, 10)
    for random in map(Random, range(50)):
        clauses = tuple(
            tuple(v * random.choice((1, 1, 1, -1)) for v in random.sample(numbers, size))
            for size in random.choices((2, 3, 5), k=12)
        )
        total = Sum(tuple((random.randint(1, 20), v) for v in numbers))
        whole = Program(9, clauses=clauses, objectives=(total,), shown=tuple(numbers))
        least = min(map(total.value, all_solutions(whole)), default=0)
        program = whole.within(least + random.randint(-1, 20))
        assert set(backend.enumerate(program, Run())) == set(all_solutions(program))

from dataclasses import replace

import pytest

import logicfit
from logicfit import Backend, CheckError, Settings
from logicfit.problem.lowering import lower
from logicfit.problem.problem import compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.solve import solve
from logicfit.testing import all_solutions, random_program


def toy_program():
    toy = logicfit.example("toy")
    inputs = logicfit.read_inputs(toy.network, toy.data)
    return lower(compile_problem(inputs.network, inputs.dataset, Settings()))


@pytest.mark.parametrize("seed", range(20))
def test_any_program_gets_its_optimum_and_its_solutions(seed):
    program = random_program(seed)
    expected, solved = list(all_solutions(program)), solve(program, listing="all")
    assert solved.status == ("optimal" if expected else "infeasible")
    assert solved.values == min(map(program.values, expected), default=None)
    assert sorted(map(program.view, solved.solutions)) == sorted(set(map(program.view, expected)))


def test_a_clause_added_to_a_learning_problem_is_honoured_and_checked():
    program = toy_program()
    wiring, before = Wiring.of(program), solve(program).best
    gate = min(wiring.model(before).gates)
    changed = replace(program, clauses=(*program.clauses, (-wiring.gate(gate),)))
    optima = solve(changed, listing="optima").solutions
    assert optima
    assert all(gate not in wiring.model(solution).gates for solution in optima)

    class Deaf(Backend):
        name = "deaf"

        def solve(self, program, run):
            return before

    with pytest.raises(CheckError, match="deaf is wrong"):
        solve(changed, Deaf())


def test_with_no_time_nothing_is_claimed():
    solved = solve(toy_program(), time_limit=0)
    assert (solved.status, solved.stopped, solved.best) == ("unknown", "time-limit", None)

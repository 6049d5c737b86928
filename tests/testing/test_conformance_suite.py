"""The suite itself is tested: it passes a sound backend and catches each kind of fault."""

import subprocess
import sys

import faulty_backends as faulty
import pytest

from logicfit import CheckError
from logicfit.testing import Conformance


def suite(backend):
    tests = Conformance()
    tests.backend = backend
    return tests


class TestABackendWithOneMethod(Conformance):
    backend = faulty.OnlySolves()
    seeds = range(20)
    medium_seeds = range(1)


@pytest.mark.parametrize(
    ("kind", "ability", "on_programs", "on_learning"),
    [
        (faulty.LosesAModel, "enumerate", "lost the solution", "lacks"),
        (faulty.RepeatsAModel, "enumerate", "repeats", "repeated"),
        (faulty.AllowsACycle, "enumerate", "no solution", "cycle"),
        (faulty.ClaimsAFalseOptimum, "optimize", "not optimal", "the optimum is"),
        (faulty.SwapsTheObjectives, "optimize", "not optimal", "optimum"),
    ],
)
def test_a_wrong_answer_is_caught_on_both_kinds_of_problem(kind, ability, on_programs, on_learning):
    with pytest.raises(AssertionError, match=on_programs) as caught:
        suite(kind()).test_agrees_with_brute_force(ability)
    assert "random_program(" in caught.value.__notes__[0]
    with pytest.raises((AssertionError, CheckError), match=on_learning):
        suite(kind()).test_learns_the_oracles_family()


def test_a_backend_that_ignores_the_deadline_is_caught():
    with pytest.raises(AssertionError, match=r"solve past its deadline did not stop.*run.check"):
        suite(faulty.IgnoresTheDeadline()).test_stops_at_a_deadline_and_at_ctrl_c()


def test_a_backend_that_holds_the_gil_is_told_so():
    with pytest.raises(AssertionError, match="the solver holds the GIL"):
        suite(faulty.HoldsTheGil()).test_stops_at_a_deadline_and_at_ctrl_c()


@pytest.mark.parametrize(
    "kind",
    [
        faulty.DropsSolutionsOfLargeNetworks,
        faulty.CapsItsPool,
        faulty.AvoidsWideGates,
        faulty.ForbidsLongPaths,
    ],
)
def test_a_fault_that_needs_a_medium_learning_problem_is_caught(kind):
    with pytest.raises((AssertionError, CheckError)) as caught:
        suite(kind()).test_learns_a_planted_family_of_medium_size()
    assert "planted_instance(" in caught.value.__notes__[0]


@pytest.mark.parametrize(
    "kind", [faulty.CapsItsPool, faulty.CutsLongClauses, faulty.ForbidsLongPaths]
)
def test_a_fault_that_needs_a_medium_program_is_caught(kind):
    with pytest.raises(AssertionError, match=r"not optimal|lost the solution"):
        suite(kind()).test_solves_planted_programs_of_medium_size()


def test_a_limit_on_totals_also_holds_for_the_combined_objectives():
    tests = suite(faulty.CombinesTheObjectives())
    tests.seeds = range(12)
    tests.test_learns_the_oracles_family()
    tests.test_is_exact_on_large_weights()


def test_a_backend_that_calls_a_time_out_infeasible_is_caught():
    with pytest.raises(AssertionError, match="claimed that there is no solution"):
        suite(faulty.GivesUp()).test_stops_at_a_deadline_and_at_ctrl_c()


def test_a_backend_that_does_not_declare_its_limit_on_weights_is_caught():
    class Overflows(faulty.Sound):
        max_total = None

    with pytest.raises((AssertionError, CheckError)):
        suite(Overflows()).test_is_exact_on_large_weights()


def test_a_false_lower_bound_is_caught():
    class Boasts(faulty.Sound):
        def optimize(self, program, run):
            run.bound(1)
            return super().optimize(program, run)

    with pytest.raises(AssertionError, match=r"run\.bound"):
        suite(Boasts()).test_agrees_with_brute_force("optimize")


def test_the_rest_of_the_kit_needs_no_pytest():
    code = (
        "import sys; from logicfit.testing import oracle, random_instance, assert_matches_oracle;"
        "sys.exit('pytest' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0

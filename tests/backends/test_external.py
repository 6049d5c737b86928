import sys
from dataclasses import replace
from pathlib import Path

import pytest

import logicfit
from logicfit import CheckError, InputError, Program, Run, Stopped, Sum
from logicfit.solving.processes import Process
from logicfit.testing import assert_matches_oracle, oracle
from logicfit_backends.external import External

SOLVER = Path(__file__).parents[1] / "support/competition_solver.py"
TOY = logicfit.example("toy")
ONE_OF_TWO = Program(2, clauses=((1, 2),), objectives=(Sum(((3, 1), (2, 2))),), shown=(1, 2))


def backend(style, format="wcnf", **options):
    return External([sys.executable, SOLVER, style], format, **options)


@pytest.mark.parametrize(
    "solver",
    [backend("bits"), backend("literals", "wcnf-old", max_total=100), backend("bits", "opb")],
    ids=["wcnf", "wcnf-old", "opb"],
)
def test_a_competition_solver_gives_the_whole_family(solver):
    result = logicfit.learn(TOY.network, TOY.data, backend=solver, factor=10, fit_abs=20, size=1)
    problem = result.problem
    assert result.models > 1
    assert_matches_oracle(result, oracle(problem.network, problem.dataset, problem.settings))


@pytest.mark.parametrize("format", ["wcnf", "wcnf-old", "opb"])
def test_an_empty_clause_has_no_solution_and_an_empty_program_has_one(format):
    assert backend("bits", format).solve(replace(ONE_OF_TWO, clauses=((),)), Run()) is None
    assert backend("bits", format).solve(Program(0), Run()) is not None


@pytest.mark.parametrize(
    ("style", "message"),
    [
        ("all-true", "is wrong"),
        ("boasts", "claimed the cost"),
        ("silent", "no whole v line"),
        ("crashes", "no answer .c ERROR: cannot parse"),
    ],
)
def test_a_wrong_or_missing_answer_is_an_error(style, message):
    with pytest.raises(CheckError, match=message):
        logicfit.learn(TOY.network, TOY.data, backend=backend(style))


def test_a_solver_that_never_claims_an_optimum_is_asked_until_there_is_no_better():
    assert backend("modest").optimize(ONE_OF_TWO, Run()) == {2}


def test_a_solver_that_gives_up_leaves_its_model_unproved():
    result = logicfit.learn(TOY.network, TOY.data, backend=backend("gives-up"))
    assert (result.status, result.stopped, result.size) == ("feasible", "solver-gave-up", 7)


@pytest.mark.parametrize("stop", [Stopped, KeyboardInterrupt])
def test_a_stopped_solver_hands_over_its_best_solution(monkeypatch, stop):
    lines, found = Process.lines, []

    def until_it_waits(process, run):
        assert next(lines(process, run)) == "c waiting"
        raise stop

    monkeypatch.setattr(Process, "lines", until_it_waits)
    with pytest.raises(stop):
        backend("patient").optimize(ONE_OF_TWO, Run(found=found.append))
    assert found == [{2}]


def test_a_command_may_use_relative_paths_and_place_the_file(monkeypatch):
    monkeypatch.chdir(SOLVER.parent)
    solver = External(f"'{sys.executable}' {SOLVER.name} bits {{file}}")
    assert solver.optimize(ONE_OF_TWO, Run()) == {2}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "--set command="),
        ({"command": "./no-such-solver"}, "no program"),
        ({"command": "'open"}, "cannot be read"),
        ({"command": sys.executable, "format": "lp"}, "wcnf, wcnf-old, opb"),
    ],
)
def test_a_faulty_option_is_named(options, message):
    with pytest.raises(InputError, match=message):
        External(**options)

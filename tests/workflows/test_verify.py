import subprocess
import sys
from pathlib import Path

import competition_solver
import highspy
import pytest

import logicfit

TOY = logicfit.example("toy")
PROBLEM = TOY.network, TOY.data, "--discretization", "floor", "--factor", 10


@pytest.fixture
def verify(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *words):
        Path("answer").write_text(text)
        return cli("verify", *PROBLEM, "--solution", "answer", "--json", *words)

    return run


def answer(cli, name, *words, style="bits"):
    assert cli("export", *PROBLEM, "--out", name, *words).status == 0
    if name.endswith(".mps"):
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.readModel(name)
        solver.run()
        solver.writeSolution("highs.sol", 0)
        return Path("highs.sol").read_text()
    if name.endswith(".asp"):
        words = [sys.executable, "-m", "clingo", name]
        return subprocess.run(words, capture_output=True, text=True).stdout
    return "\n".join(competition_solver.output(style, Path(name)))


@pytest.mark.parametrize("name", ["p.wcnf", "p.opb", "p.mps", "p.asp"])
def test_a_right_optimum_is_confirmed(cli, verify, name):
    ran = verify(answer(cli, name))
    assert (ran.status, ran.json["confirmed"], ran.json["error"], ran.json["size"]) == (
        0,
        True,
        88,
        7,
    )


@pytest.mark.parametrize(("style", "fault"), [("boasts", "claims the cost"), ("all-true", "cycle")])
def test_a_wrong_cost_or_model_is_named(cli, verify, style, fault):
    ran = verify(answer(cli, "p.wcnf", style=style))
    assert (ran.status, ran.json["valid"], fault in ran.json["fault"]) == (1, False, True)


def test_a_poor_model_is_valid_until_it_is_called_optimal(verify):
    empty = "v " + "0" * 99
    ran = verify(f"s SATISFIABLE\n{empty}")
    assert (ran.status, ran.json["size"], ran.json["confirmed"]) == (0, 0, False)
    for claim in f"s OPTIMUM FOUND\n{empty}", "s UNSATISFIABLE":
        ran = verify(claim)
        assert (ran.status, "there is one with error 88, size 7" in ran.json["fault"]) == (1, True)


def test_a_claim_that_there_is_no_time_to_test_is_not_confirmed(cli, verify):
    ran = verify(answer(cli, "p.wcnf"), "--time-limit", 0)
    assert (ran.status, ran.json["valid"], ran.json["confirmed"]) == (3, True, False)


def test_demands_are_checked(cli, verify):
    conflict = "--require", "f<-d+e", "--max-size", 1
    assert verify(answer(cli, "p.wcnf", *conflict), *conflict).json["confirmed"]
    assert "is not met" in verify(answer(cli, "p.opb"), "--max-size", 6).json["fault"]


def test_a_file_with_no_solution_or_half_of_one_is_refused(verify):
    assert "has no solution in it" in verify("o 7\ns OPTIMUM FOUND\n").err
    assert "fewer than" in verify("s OPTIMUM FOUND\nv 1 -2\n").json["fault"]

import json
import os
import pickle
import signal
import subprocess
import sys
import time
from contextlib import suppress
from dataclasses import replace
from itertools import combinations
from pathlib import Path
from random import Random

import pulp
import pytest

from logicfit import CheckError, InputError, Program, Run, Stopped, Sum, backends, learn, save
from logicfit.compiling.linear import Expression
from logicfit.compiling.program import Bound
from logicfit.solving.backend import start_run
from logicfit.solving.search import Search
from logicfit.testing.programs import hard_program
from logicfit_backends import ilp
from logicfit_backends.ilp import Ilp, cbc, worker
from logicfit_backends.ilp.cbc_log import Log
from logicfit_backends.ilp.question import Question
from logicfit_backends.stepwise import Goal

SOLVERS = pytest.mark.parametrize("solver", ["cbc", "highs"])
EITHER = Program(2, clauses=((1, 2),), objectives=(Sum(((5, 1), (7, 2))),), shown=(1, 2))

FAKE_CBC = """#!{python} -u
import signal, struct, sys, time

if "trial.lp" in sys.argv:
    sys.exit("Result - Optimal solution found")

def finish(*_):
    with open("values", "wb") as file:
        file.write(struct.pack("iid3d", 0, 3, 0, *{values}, 1))
    print({verdict!r})
    sys.exit()

signal.signal(signal.SIGINT, {on_stop})
print("Cbc0004I Integer solution of 7 found after 1 iterations and 1 nodes (0.01 seconds)")
print("Cbc0010I After 0 nodes, 1 on tree, 7 best solution, best possible 3.75 (0.01 seconds)")
time.sleep({seconds})
finish()
"""


@pytest.fixture
def fake_cbc(tmp_path, monkeypatch):
    """An ILP backend whose CBC gives this verdict and these values for EITHER."""

    def install(verdict, values, seconds=60, on_stop="finish"):
        path = tmp_path / "cbc"
        path.write_text(FAKE_CBC.format(python=sys.executable, **locals()))
        path.chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
        return Ilp("coin_cmd")

    return install


def stopped_at_first_bound(backend, program):
    """What a backend had reported when its search was stopped."""
    found, bounds = [], []

    def tick():
        if any(bounds):
            raise Stopped

    with pytest.raises(Stopped):
        backend.optimize(
            program, replace(start_run(30), found=found.append, bound=bounds.append, tick=tick)
        )
    return found, bounds


@pytest.mark.parametrize("verdict", ["Optimal solution found", "Problem proven infeasible"])
def test_a_stopped_cbc_proves_nothing_but_keeps_its_solution_and_bound(fake_cbc, verdict):
    backend = fake_cbc(f"Result - {verdict}", (0, 1))
    assert stopped_at_first_bound(backend, EITHER) == ([{2}], [4])


def test_fractional_values_after_a_stop_are_not_a_solution(fake_cbc):
    backend = fake_cbc("Result - User ctrl-c", (0.5, 0.5))
    assert stopped_at_first_bound(backend, EITHER)[0] == []


def test_a_cbc_that_will_not_stop_is_killed(fake_cbc):
    backend = fake_cbc("Result - Optimal solution found", (1, 0), on_stop="signal.SIG_IGN")
    assert stopped_at_first_bound(backend, EITHER) == ([], [4])


def test_a_cbc_that_gives_up_by_itself_proves_nothing(fake_cbc):
    with pytest.raises(Stopped):
        fake_cbc("Result - Stopped on iterations", (0, 1), seconds=0).optimize(EITHER, Run())


@pytest.mark.parametrize(
    ("verdict", "complaint"),
    [("Result - Optimal solution found", "breaks a constraint"), ("No memory", "exit 0: .*memory")],
)
def test_a_faulty_answer_is_an_error(fake_cbc, verdict, complaint):
    with pytest.raises(CheckError, match=complaint):
        fake_cbc(verdict, (0, 0), seconds=0).optimize(EITHER, Run())


@SOLVERS
def test_a_real_search_reports_its_bound_while_it_runs(solver):
    program = hard_program()
    _, bounds = stopped_at_first_bound(Ilp(solver), program)
    assert 0 < max(bounds) < program.variables


def test_a_stopped_cbc_whose_log_lags_still_hands_over_its_solution(fake_cbc, monkeypatch):
    monkeypatch.setattr(cbc, "_LINE_BY_LINE", ())
    monkeypatch.setitem(globals(), "FAKE_CBC", FAKE_CBC.replace("Integer solution of", ""))
    assert stopped_at_first_bound(fake_cbc("Result - User ctrl-c", (0, 1)), EITHER)[0] == [{2}]


def test_infeasibility_that_bounds_alone_show_does_not_crash_cbc():
    # The LP has a solution, x1 = 1/2.
    halves = Bound(Sum(((2, 1),)), 1), Bound(Sum(((2, -1),)), 1)
    assert Ilp().optimize(Program(1, bounds=halves, objectives=(Sum(((1, 1),)),)), Run()) is None


@SOLVERS
def test_a_tiny_relative_gap_is_closed(solver):
    random, backend = Random(0), Ilp(solver)
    for _ in range(5):
        weights = [(random.randrange(900_000, 10**6), v) for v in range(1, 15)]
        sums = {0}
        for weight, _ in weights:
            sums |= {total + weight for total in sums}
        taken, left = Sum(tuple(weights)), Sum(tuple((w, -v) for w, v in weights))
        need = taken.most // 2
        program = Program(14, bounds=(Bound(left, taken.most - need),), objectives=(taken,))
        assert taken.value(backend.optimize(program, Run())) == min(s for s in sums if s >= need)


@SOLVERS
@pytest.mark.parametrize("weight", [10**6, 10**7, 10**15])
def test_weights_that_differ_by_one_are_told_apart(solver, weight):
    total, numbers = Sum(tuple((weight - v, v) for v in range(1, 8))), tuple(range(1, 8))
    program = Program(7, bounds=(Bound(total, 3 * weight - 15),), shown=numbers)
    listed = [sorted(s) for s in Search(Ilp(solver), program, Run()).solutions() if len(s) > 2]
    assert sorted(listed) == [list(three) for three in combinations(numbers, 3) if sum(three) >= 15]


@SOLVERS
def test_a_variable_in_no_row_takes_both_values(solver):
    listed = Ilp(solver).enumerate(Program(3, clauses=((1, 2), (-1, -2)), shown=(1, 3)), Run())
    assert sorted(map(sorted, listed)) == [[1], [1, 3], [2], [2, 3]]


@SOLVERS
def test_a_space_in_the_temporary_folder_does_no_harm(solver, tmp_path, monkeypatch):
    (folder := tmp_path / "my files").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(folder))
    assert Ilp(solver).optimize(EITHER, Run()) == {1}
    assert list(folder.iterdir()) == []


def working_in(folder):
    """The processes that run in a folder, or that were given it."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if str(folder) in f"{(process / 'cwd').readlink()}{(process / 'cmdline').read_bytes()}":
                found.append(process.name)
    return found


def wait_until(condition):
    end = time.monotonic() + 20
    while not condition() and time.monotonic() < end:
        time.sleep(0.02)
    return condition()


@pytest.mark.skipif(sys.platform != "linux", reason="it looks for processes in /proc")
@pytest.mark.parametrize(
    ("solver", "sent"),
    [
        ("cbc", signal.SIGINT),
        ("cbc", signal.SIGTERM),
        ("cbc", signal.SIGKILL),
        ("highs", signal.SIGINT),
        ("highs", signal.SIGKILL),
    ],
)
def test_a_signal_to_python_alone_leaves_no_process_and_no_file(solver, sent, tmp_path):
    script = f"""
import signal
from logicfit import Run
from logicfit.testing.programs import hard_program
from logicfit_backends.ilp import Ilp
signal.signal(signal.SIGINT, signal.default_int_handler)
Ilp({solver!r}).optimize(hard_program(), Run())
"""
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", script], env=env) as python:
        try:
            assert wait_until(lambda: [*tmp_path.glob("*/model.lp"), *tmp_path.glob("*/*.json")])
            assert wait_until(lambda: len(working_in(tmp_path)) == 2)
            python.send_signal(sent)
            assert python.wait(20) == -sent
        finally:
            python.kill()
    assert wait_until(lambda: not working_in(tmp_path) and not list(tmp_path.iterdir()))


def test_highs_shares_a_process_with_cp_sat_and_pulp_gives_no_warning():
    script = """
from logicfit import Program, Run
from logicfit_backends.ilp import Ilp
from logicfit_backends.cpsat import CpSat
for backend in Ilp(), Ilp("highs"), CpSat():
    assert backend.optimize(Program(2, clauses=((1, 2), (-1,))), Run()) == {2}
"""
    ran = subprocess.run([sys.executable, "-W", "error", "-c", script], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_a_used_backend_can_be_sent_to_another_process():
    backend = Ilp("highs")
    backend.optimize(EITHER, start_run(60))
    assert pickle.loads(pickle.dumps(backend)).version == backend.version


def test_an_unknown_solver_is_refused_with_those_that_are_there():
    with pytest.raises(InputError, match=r"no solver 'gurobbi'. It finds: cbc, .*highs"):
        Ilp("gurobbi")


class Sloppy(pulp.LpSolver):
    """A solver with no gap option, which calls its worst solution optimal."""

    verdict = pulp.LpSolutionOptimal

    def __init__(self, msg):
        super().__init__(msg=msg)

    def actualSolve(self, model):
        for values in (1, 1), (0, 1), (1, 0):
            model.assignVarsVals(dict(zip(("x1", "x2"), values, strict=True)))
            if model.valid():
                model.assignStatus(pulp.LpStatusOptimal, self.verdict)
                return pulp.LpStatusOptimal
        return pulp.LpStatusInfeasible


@pytest.mark.parametrize(
    ("verdict", "last"),
    [
        (pulp.LpSolutionOptimal, ["answer", [1]]),
        (pulp.LpSolutionIntegerFeasible, ["stopped", "solver"]),
    ],
)
def test_another_solver_must_prove_its_optimum(verdict, last, monkeypatch, capsys):
    monkeypatch.setattr(pulp, "getSolver", lambda _, msg: Sloppy(msg))
    monkeypatch.setattr(Sloppy, "verdict", verdict)
    model = {"variables": [1, 2], "rows": [([(1, 1), (1, 2)], 1)], "objective": [(5, 1), (7, 2)]}
    worker.solve_with_pulp("Sloppy", {**model, "least": True, "threads": 1, "end": None})
    assert json.loads(capsys.readouterr().out.split(worker.MARK)[-1]) == last


def on_the_path(monkeypatch, tmp_path, script):
    (path := tmp_path / "cbc").write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return path


def test_a_cbc_that_has_renamed_its_priorities_is_asked_in_its_own_words(monkeypatch, tmp_path):
    on_the_path(
        monkeypatch,
        tmp_path,
        'case "$*" in *-priorityIn*) echo "Unrecognized parameter - priorityIn"; exit 1;; esac\n'
        f'exec {pulp.PULP_CBC_CMD.pulp_cbc_path} $(echo "$@" | sed s/readPriorities/priorityIn/)',
    )
    assert Ilp("coin_cmd").optimize(EITHER, Run()) == {1}


def test_a_cbc_that_refuses_an_argument_is_quoted(monkeypatch, tmp_path):
    on_the_path(monkeypatch, tmp_path, "echo Unrecognized parameter - scaling; seq 9; exit 1")
    with pytest.raises(InputError, match="Unrecognized parameter - scaling"):
        Ilp("coin_cmd")


@pytest.mark.parametrize("cause", ["Illegal instruction", "Exec format error"])
def test_a_cbc_that_cannot_run_on_this_processor_is_not_available(cause, monkeypatch, tmp_path):
    path = on_the_path(monkeypatch, tmp_path, "ulimit -c 0; kill -ILL $$")
    if cause == "Exec format error":
        path.write_bytes(b"\xcf\xfa\xed\xfe a program for another system")
    monkeypatch.setitem(ilp._CBC, "PULP_CBC_CMD", str(path))
    (info,) = (info for info in backends() if info.name == "ilp")
    assert cause in info.problem and "solver=highs" in info.problem


def test_a_newer_cbc_may_prove_infeasibility_before_its_search(fake_cbc):
    verdict = "Bound tightening: infeasibility proved — skipping solve."
    assert fake_cbc(verdict, (0, 0), seconds=0).solve(EITHER, Run()) is None


def test_bounds_are_read_from_the_tables_of_a_newer_cbc():
    bounds = []
    run = Run(bound=bounds.append)
    log = Log(Question.of(EITHER, Goal(Expression((), 100), unit=10), run), run)
    for line in (
        "✔ LP Optimal — Frac: 5/9 (55.6%)   Obj: 20.7   Iters: 11   Time: 0.117s",
        "2     3837       14    257      76.45           9999    0.180",
        "0        1      0               —                      30.9        —     0.360",
        "★      17       15     15          90 B&B             40.9   65.13%      1.63",
        "27       13     11          90                      50.9   65.13%      1.85",
    ):
        log.read(line)
    assert (bounds, log.nodes, log.improved) == ([121, 131, 151], 27, True)
    assert run.statistics["lp_bound"] == 13


@pytest.mark.parametrize(
    "ending", ["kill -9 $$", "echo std::bad_alloc; ulimit -c 0; kill -ABRT $$"]
)
def test_a_cbc_that_runs_out_of_memory_is_a_stop(ending, monkeypatch, tmp_path):
    trial = 'if [ "$1" = trial.lp ]; then echo Result - Optimal solution found; exit; fi'
    on_the_path(monkeypatch, tmp_path, f"{trial}\n{ending}")
    with pytest.raises(Stopped) as stop:
        Ilp("coin_cmd").optimize(EITHER, Run())
    assert stop.value.reason == "out-of-memory"


def test_a_highs_backend_serves_any_number_of_threads_in_turn():
    backend = Ilp("highs")
    assert [backend.optimize(EITHER, Run(threads=n)) for n in (1, 2, 1)] == [{1}] * 3


def test_a_prepared_highs_starts_no_process_for_its_search(monkeypatch):
    (backend := Ilp("highs")).prepare(2)
    monkeypatch.delattr(subprocess, "Popen")
    assert backend.optimize(EITHER, Run(threads=2)) == {1}


def odd_cycles():
    """A vertex cover of 20 triangles. The LP needs 30 vertices, and a solution 40."""
    edges = tuple((at + a, at + b) for at in range(0, 60, 3) for a, b in ((1, 2), (2, 3), (1, 3)))
    return Program(60, clauses=edges, objectives=(Sum(tuple((1, v) for v in range(1, 61))),))


@pytest.mark.parametrize(
    ("solver", "parameters"),
    [("cbc", "probingCuts=off maxNodes=3"), ("highs", {"presolve": "off", "mip_max_nodes": 0})],
)
def test_a_limit_among_the_parameters_is_a_stop_and_no_proof(solver, parameters):
    with pytest.raises(Stopped):
        Ilp(solver, parameters).optimize(odd_cycles(), Run())


def test_cbc_reports_its_nodes_and_its_bound_at_the_root():
    with pytest.raises(Stopped):
        Ilp("cbc", "probingCuts=off maxNodes=3").optimize(odd_cycles(), run := Run())
    assert run.statistics["lp_bound"] == 30 and run.statistics["nodes"] >= 3


def test_highs_reports_its_nodes_and_its_bound_at_the_root():
    Ilp("highs", "presolve=off").optimize(odd_cycles(), run := Run())
    assert 30 <= run.statistics["lp_bound"] <= 40 and run.statistics["nodes"] >= 1


@pytest.mark.parametrize(
    ("name", "tolerances"), [("dream", {"fit": "0.1", "size": 2}), ("liver", {"fit": "0.02"})]
)
def test_ilp_and_cpsat_write_the_same_networks_as_asp(shared, tmp_path, name, tolerances):
    files = shared / "bench" / name / "pkn.sif", shared / "bench" / name / "data.csv"
    written = set()
    for backend in "asp", "ilp", "cpsat":
        result = learn(*files, backend=backend, **tolerances)
        assert result.complete
        save(result, tmp_path / backend)
        written.add((tmp_path / backend / "networks.csv").read_bytes())
    assert len(written) == 1

import os
import sys
import time
from decimal import Decimal

import psutil
import pytest

from logicfit import Dataset, Network, Settings, Setup, learn
from logicfit.problem.problem import compile_problem
from logicfit_compare import bench, generate
from logicfit_compare.benchmark import peer
from logicfit_compare.benchmark.measuring import features
from logicfit_compare.benchmark.plan import read_plan
from logicfit_compare.benchmark.runs import tasks
from logicfit_compare.benchmark.supervising import execute

PLUGIN = """
import mmap, os, signal, subprocess, sys, time
from logicfit import Backend, Stopped, hookimpl

class Unruly(Backend):
    name = "unruly"

    def __init__(self, code, start=""):
        self.code, self.start = code, start

    def prepare(self, threads):
        exec(self.start)

    def optimize(self, program, run):
        exec(self.code)

    solve = optimize

@hookimpl
def logicfit_backend():
    return Unruly
"""
INSTANCES = {"small": {"generate": {"nodes": 12, "noise": 0.3}}}


def task(solver, **plan):
    return next(tasks(read_plan({"instances": INSTANCES, "solvers": {"it": solver}, **plan})))


@pytest.fixture
def unruly(tmp_path, monkeypatch):
    """Run a plugin whose search is this code."""
    (info := tmp_path / "unruly-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: unruly\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[logicfit]\nunruly = unruly\n")
    (tmp_path / "unruly.py").write_text(PLUGIN)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    return lambda code, start="", **plan: execute(
        task({"backend": "unruly", "options": {"code": code, "start": start}}, **plan)
    )


def test_a_run_gives_the_answer_of_learn_with_its_times_and_versions():
    instance = generate(nodes=12, noise=0.3)
    result = learn(instance.network, instance.dataset, size=1)
    row, raw = (
        execute(task({"backend": "asp", "presolve": on}, settings={"size": 1}))
        for on in (True, False)
    )
    assert (row.status, row.proved) == ("solved", True)
    assert (row.error, row.size, row.models) == (result.error, result.size, result.models)
    assert row.compile + row.solve + row.enumerate == pytest.approx(row.search)
    assert row.version.startswith("clingo") and "cores" in row.machine
    assert row.fingerprint == raw.fingerprint and row.variables < raw.variables
    assert (row.found_by, row.bound, row.states) == (result.found_by, result.error, raw.states)
    assert row.events[-1][1:] == (row.error, row.size, row.error, row.found_by)
    assert 0 < row.events[-1].seconds <= row.search and row.cpu > 0


def test_the_features_count_cycles_inputs_and_states():
    edges = ["sa", "ab", "ba", "bc", "ca", "cd"]
    network = Network([(source, 1, target) for source, target in edges])
    dataset = Dataset(Setup(("s",), (), ("d",)), ((0,), (1,)), ((Decimal(0),), (Decimal(1),)))
    found = features(compile_problem(network, dataset, Settings(compress="none")))
    # Without the stimulus nothing is on, so each other node has one state.
    assert (found["cycles"], found["in_degree"], found["states"]) == (2, 3, 4)


IDLE = "while True: time.sleep(0.01); run.check()"


def test_a_solver_that_finds_nothing_has_no_model_unless_local_search_is_asked_for(unruly):
    alone = unruly(IDLE, time_limit=0.6)
    assert (alone.status, alone.error, alone.found_by) == ("time-limit", None, None)
    helped = unruly(IDLE, time_limit=0.6, settings={"local_search": True})
    assert helped.error is not None and helped.found_by == "local-search"


@pytest.mark.parametrize(
    ("end", "status"), [("time.sleep(600)", "time-limit"), ("os._exit(9)", "crash")]
)
def test_a_run_that_is_killed_or_dies_keeps_what_it_had_reported(unruly, end, status):
    reports = "run.statistics['cores'] += 4; run.found(frozenset()); run.bound(1)"
    row = unruly(f"{reports}; {end}", time_limit=0.5)
    assert (row.status, row.size, row.models, row.proved) == (status, 0, 1, False)
    assert row.events[0].bound < row.bound == row.events[-1].bound < row.error
    assert row.statistics == {"cores": 4} and row.found_by and row.nodes


def test_start_up_is_not_charged_to_the_limit(unruly):
    row = unruly("run.check(); run.found(frozenset()); 1/0", start="time.sleep(1)", time_limit=0.4)
    assert (row.status, row.size) == ("crash", 0)


def test_the_processor_time_of_a_solvers_own_process_counts(unruly):
    work = "import time\nwhile time.process_time() < 0.2: pass"
    row = unruly(f"subprocess.run([sys.executable, '-c', {work!r}]); raise Stopped")
    assert row.cpu >= 0.19


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("os.kill(os.getpid(), signal.SIGKILL)", "signal 9"),
        ("os._exit(0)", "exit 0"),
        ("1/0", "by zero"),
    ],
)
def test_a_crash_is_a_row_that_says_why(unruly, code, message):
    row = unruly(code)
    assert row.status == "crash" and message in row.message


def test_a_search_that_ignores_the_limit_is_killed_with_what_it_started(unruly, tmp_path):
    row = unruly(
        "child = subprocess.Popen(['sleep', '600'], start_new_session=True)\n"
        f"print(child.pid, file=open({str(tmp_path / 'pid')!r}, 'w'), flush=True)\n"
        "child.wait()",
        time_limit=0.5,
    )
    assert (row.status, row.message) == ("time-limit", "killed during the search")
    pid, deadline = int((tmp_path / "pid").read_text()), time.monotonic() + 10
    while running(pid):
        assert time.monotonic() < deadline
        time.sleep(0.01)


def running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_the_memory_of_a_solvers_own_process_counts(unruly):
    hog = "import time; held = b'x' * 200_000_000; time.sleep(600)"
    row = unruly(f"subprocess.run([sys.executable, '-c', {hog!r}])", memory_limit=150)
    assert row.status == "memory-limit" and row.memory > 150


def test_address_space_that_is_only_reserved_does_not_count(unruly):
    row = unruly("held = mmap.mmap(-1, 10**9); time.sleep(0.3); os._exit(7)", memory_limit=150)
    assert (row.status, row.message) == ("crash", "exit 7")


def test_a_peers_model_is_scored_as_learn_scores_it():
    asked = task({"caspo": sys.executable}, settings={"discretization": "floor", "factor": 10})
    best = learn(asked.network, asked.dataset, **asked.settings).best
    columns = peer.score(asked, [(gate.target, list(gate.inputs)) for gate in best])
    assert [columns[key] for key in ("error", "size", "mse")] == [best.error, best.size, best.mse]


def test_what_caspo_cannot_do_is_a_row_with_the_reason():
    row = execute(task({"caspo": sys.executable}, settings={"discretization": "exact"}))
    assert (row.status, row.message) == ("unsupported", "caspo has no exact discretization")


@pytest.mark.skipif(
    "CASPO_PYTHON" not in os.environ, reason="CASPO_PYTHON names no Python with caspo"
)
def test_caspo_agrees_on_its_own_problem(tmp_path):
    solvers = {"asp": {}, "caspo": {"caspo": os.environ["CASPO_PYTHON"]}}
    settings = {"connected": True, "compress": "none", "fit": 0.2, "size": 1}
    done = bench({"instances": INSTANCES, "solvers": solvers, "settings": settings}, tmp_path)
    assert done.agree and done.rows[1].models > 1

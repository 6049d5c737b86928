import csv
import json
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path

import psutil
import pytest

from logicfit_compare import bench, generate
from logicfit_compare.benchmark.journal import open_journal

SOLVERS = "[solvers]\nasp = {}\n"
SMALL = "[instances]\nsmall = { generate = { nodes = 12 } }\n"
HARD = 'hard = { generate = { kind = "cascade", nodes = 300, conditions = 60, noise = 1 } }\n'


@pytest.fixture
def plan(tmp_path):
    def write(text):
        (tmp_path / "plan.toml").write_text(text)
        return tmp_path / "plan.toml"

    return write


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (answer := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    return answer


def test_the_command_runs_the_grid_past_a_crash_and_writes_a_row_for_each_run(cli, plan, tmp_path):
    generate(nodes=12).save(tmp_path / "folder")
    # This Python has no caspo, so the peer crashes.
    path = plan(
        f"[solvers]\npeer = {{ caspo = '{sys.executable}' }}\nasp = {{}}\nreference = {{}}\n"
        "[instances]\n'=1+1' = 'folder'\n[settings]\nfit = 0.1\n"
    )
    ran = cli("bench", path, "--json")
    assert (ran.status, ran.json["agree"]) == (0, True)
    rows = list(csv.DictReader((tmp_path / "plan-results/runs.csv").read_text().splitlines()))
    assert [row["status"] for row in rows] == ["crash", "solved", "solved"]
    assert "No module named 'caspo'" in rows[0]["message"] and rows[0]["instance"] == "'=1+1"
    assert "[" not in cli("bench", path).err
    again = cli("bench", path, "--retry")
    assert again.err.count("[") == 1 and "1 crash" in again.out

    journal = tmp_path / "plan-results/runs.jsonl"
    wrong = json.loads(journal.read_text().splitlines()[1]) | {"size": 99}
    journal.write_text(f"{journal.read_text()}{json.dumps(wrong)}\n")
    ran = cli("bench", path)
    assert ran.status == 1 and "DISAGREEMENT on =1+1: asp calls" in ran.out


def test_only_runs_that_are_new_or_changed_are_done_again(plan, tmp_path):
    def fresh(text):
        rows = []
        done = bench(plan(text), tmp_path, progress=lambda row, *_: rows.append(row.repeat))
        return rows, done

    text = f"{SOLVERS}[instances]\nit = '.'\n[settings]\ndiscretization = 'exact'\n"
    generate(nodes=12).save(tmp_path)
    _, first = fresh(text)
    with (tmp_path / "runs.jsonl").open("a") as journal:
        journal.write('{"key": "torn')
    repeats, second = fresh(f"repeats = 2\n{text}")
    assert repeats == [2] and second.rows[0] == first.rows[0]
    assert isinstance(second.rows[0].error, Decimal)
    generate(nodes=12, noise=0.2).save(tmp_path)
    repeats, third = fresh(text)
    assert repeats == [1] and len(third.rows) == 1


@pytest.mark.parametrize(
    ("settings", "kept"),
    [
        ("compress = 'none'\nconnected = false", "unconnected"),
        ("compress = 'none'", "connected"),
        ("connected = false", None),
    ],
)
def test_a_run_that_version_0_1_saved_is_kept_where_the_problem_is_the_same(
    plan, tmp_path, settings, kept
):
    # Its plans had compress = "none", then also connected = true, and then no settings at all.
    shutil.copytree(Path(__file__).with_name("version-0.1"), tmp_path, dirs_exist_ok=True)
    (tmp_path / "runs.csv").write_text("as version 0.1 left it")
    saved = (tmp_path / "runs.jsonl").read_text()
    lines = dict(zip(["unconnected", "connected"], saved.splitlines(), strict=False))
    done = bench(plan(f"{SOLVERS}[instances]\nit = '.'\n[settings]\n{settings}"), tmp_path)
    (row,) = done.rows
    assert (row.found_by == "unknown", done.unused) == (bool(kept), 2 if kept else 3)
    assert not kept or row.search == json.loads(lines[kept])["search"]
    assert (tmp_path / "runs.jsonl").read_text().startswith(saved)


def test_a_file_of_the_users_is_not_replaced(cli, plan, tmp_path):
    (tmp_path / "runs.csv").write_text("mine")
    ran = cli("bench", plan(SOLVERS + SMALL), "--out", tmp_path)
    assert ran.status == 2 and (tmp_path / "runs.csv").read_text() == "mine"


@pytest.mark.parametrize("how", ["SIGKILL", "SIGINT"])
def test_a_stopped_benchmark_keeps_its_rows_and_leaves_no_run_behind(plan, tmp_path, how):
    path, journal = plan(SOLVERS + SMALL + HARD), tmp_path / "runs.jsonl"
    with psutil.Popen(
        [sys.executable, "-m", "logicfit", "bench", path, "--out", tmp_path]
    ) as harness:
        try:
            eventually(lambda: journal.exists() and journal.read_text())
            (run,) = eventually(lambda: runs_of(harness))
        finally:
            harness.send_signal(getattr(signal, how))
        assert harness.wait(60) == {"SIGKILL": -9, "SIGINT": 130}[how]
    eventually(lambda: not alive(run))
    done = bench(plan(SOLVERS + SMALL), tmp_path)
    assert [row.search for row in done.rows] == [json.loads(journal.read_text())["search"]]


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_two_benchmarks_cannot_share_a_folder(cli, plan, tmp_path):
    with open_journal(tmp_path / "runs.jsonl"):
        ran = cli("bench", plan(SOLVERS + SMALL), "--out", tmp_path)
    assert ran.status == 2 and "another benchmark" in ran.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("repeats = ", "not TOML"),
        (SOLVERS, "needs a table [instances]"),
        (f"time_limt = 1\n{SOLVERS}{SMALL}", "nearest: time_limit"),
        (f"time_limit = 0\n{SOLVERS}{SMALL}", "above 0"),
        (f"seeds = 3\n{SOLVERS}{SMALL}", "seeds must be a list"),
        (f"baseline = 'ilp'\n{SOLVERS}{SMALL}", "baseline must name"),
        (f"{SOLVERS}{SMALL}[settings.wide]\nfit = -1", "settings wide: fit must be"),
        (f"{SOLVERS}{SMALL}[settings]\nconnected = 'false'", "true or false"),
        (f"{SOLVERS}{SMALL}lost = 'nowhere'", "instance lost: "),
        (f"{SOLVERS}{SMALL}half = {{ network = 'a.sif' }}", "network and data"),
        (f"{SMALL}{SOLVERS}clingo = {{}}", "solver clingo: there is no backend"),
        (f"{SMALL}{SOLVERS}ilp = 'highs'", "solver ilp: expected a table"),
        (f"{SMALL}{SOLVERS}peer = {{ caspo = './python' }}", "must name a Python"),
    ],
)
def test_a_faulty_plan_is_refused_before_any_run(cli, plan, tmp_path, text, message):
    ran = cli("bench", plan(text))
    assert ran.status == 2 and message in ran.err
    assert not (tmp_path / "plan-results").exists()


def test_a_dask_cluster_does_every_run_once_though_a_worker_is_killed_mid_run(plan, tmp_path):
    pytest.importorskip("distributed")
    found = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:

        def start(role, *words):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *local, *words]
            process = stack.enter_context(psutil.Popen([*command, "--scheduler-file", found]))
            stack.callback(lambda: alive(process) and process.kill())
            return process

        start("scheduler", "--port", "0")
        doomed, _ = (start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2))
        eventually(lambda: found.exists() and found.read_text().endswith("}"))
        path = plan(f"repeats = 8\n{SOLVERS}{SMALL}")
        words = ["bench", path, "--json", "--scheduler", json.loads(found.read_text())["address"]]
        harness = subprocess.Popen(
            [sys.executable, "-m", "logicfit", *words], stdout=subprocess.PIPE
        )
        stack.enter_context(harness)
        stack.callback(harness.kill)
        eventually(lambda: runs_of(doomed))
        doomed.kill()
        summary = json.loads(harness.communicate(timeout=120)[0])
    assert summary["solvers"]["asp"]["statuses"] == {"solved": 8}
    lines = (tmp_path / "plan-results/runs.jsonl").read_text().splitlines()
    assert sorted(json.loads(line)["repeat"] for line in lines) == list(range(1, 9))


def runs_of(parent):
    return [child for child in parent.children() if "child.py" in " ".join(arguments(child))]


def arguments(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []

"""Running one task in a process of its own, under hard limits."""

from __future__ import annotations

import os
import pickle
import platform
import select
import signal
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from time import monotonic
from typing import Any

import psutil

from logicfit import __version__
from logicfit_compare.benchmark import peer
from logicfit_compare.benchmark.runs import Row, Task

GRACE = 0.5
"""Seconds past the time limit in which a search may stop by itself and keep what it found."""

_UNTIMED = 60
"""Seconds for the imports before a search, and again for summing up after it."""

_TICK = 0.02
_STAGES = ("searching", "searched", "done")


def execute(task: Task, within: str | None = None) -> Row:
    """The row of one run, whatever becomes of its process. Its files go `within` a folder."""
    started, date = monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
    row = replace(task.row, logicfit=__version__, machine=_machine(), date=date)
    if task.solver.python and (reason := peer.lacks(task)):
        return replace(row, status="unsupported", message=reason)
    with TemporaryDirectory(prefix="logicfit-", dir=within) as scratch:
        folder = Path(scratch)
        (folder / "job.pickle").write_bytes(pickle.dumps(_job(task, folder), protocol=4))
        try:
            columns = _supervise(task, folder)
        except OSError as error:
            return replace(row, message=str(error))
        for stage in filter(Path.exists, map(folder.joinpath, _STAGES)):
            columns = pickle.loads(stage.read_bytes()) | columns
    if "gates" in columns:
        columns = peer.score(task, columns.pop("gates")) | columns
    row = replace(row, **columns, wall=monotonic() - started)
    late = row.solved and (row.search or 0) > task.time_limit
    return replace(row, status="time-limit") if late else row


def _job(task: Task, folder: Path) -> dict[str, Any]:
    solver = task.solver
    if solver.python:
        return {"peer": True, "seed": task.row.seed, **peer.prepare(task, folder)}
    return {
        "peer": False,
        "network": task.network,
        "data": task.dataset,
        "backend": solver.backend,
        "options": dict(solver.options),
        **task.settings,
        "presolve": solver.presolve and task.settings.get("presolve", True),
        "time_limit": task.time_limit,
        "seed": task.row.seed,
    }


def _supervise(task: Task, folder: Path) -> dict[str, Any]:
    """Run the child to its end. Returns its peak memory, and how it failed if it did."""
    script = Path(__file__).with_name("child.py")
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen(
            [task.solver.python or sys.executable, script, folder],
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Files that a killed solver leaves then go with the folder.
            env={**os.environ, "TMPDIR": str(folder), "PYTHONSAFEPATH": "1"},
            start_new_session=True,
        ) as child,
    ):
        try:
            columns = _watch(child, task, folder)
        finally:
            _kill(child)
    if "status" in columns or (folder / "done").exists():
        return columns
    return columns | {"status": "crash", "message": _last_words(child.returncode, folder / "log")}


def _watch(child: subprocess.Popen[bytes], task: Task, folder: Path) -> dict[str, Any]:
    # Solvers reserve far more address space than they use, so RLIMIT_AS would kill sound runs.
    assert child.stdin
    root = psutil.Process(child.pid)
    tree, peak, stage = [root], 0.0, 0
    deadline, rescan = monotonic() + _UNTIMED, monotonic() + 5 * _TICK
    # The pipe to the child breaks when it ends, which cuts the wait short.
    while select.select([child.stdin], [], [], _TICK) and child.poll() is None:
        now = monotonic()
        if now > rescan:
            with suppress(psutil.Error):
                tree = [root, *root.children(recursive=True)]
            rescan = now + 10 * _TICK
        peak = max(peak, sum(map(_megabytes, tree)))
        if peak > task.memory_limit:
            return {"memory": peak, "status": "memory-limit"}
        while stage < 2 and (folder / _STAGES[stage]).exists():
            deadline = now + (_UNTIMED if stage else task.time_limit + GRACE)
            stage += 1
        if now > deadline:
            when = ("before", "during", "after")[stage]
            return {"memory": peak, "status": "time-limit", "message": f"killed {when} the search"}
    return {"memory": peak}


def _kill(child: subprocess.Popen[bytes]) -> None:
    """End the child's process group, and those of its descendants that have left the group."""
    descendants = []
    if child.returncode is None:
        with suppress(psutil.Error):
            descendants = psutil.Process(child.pid).children(recursive=True)
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, signal.SIGKILL)
    for process in descendants:
        with suppress(psutil.Error):
            process.kill()


def _megabytes(process: psutil.Process) -> float:
    try:
        return process.memory_info().rss / 1e6
    except psutil.Error:
        return 0


def _last_words(status: int, log: Path) -> str:
    with log.open("rb") as file:
        file.seek(max(log.stat().st_size - 1000, 0))
        last = file.read().decode(errors="replace").strip().rpartition("\n")[2]
    cause = f"signal {-status} ({signal.strsignal(-status)})" if status < 0 else f"exit {status}"
    return f"{cause}: {last}" if last else cause


@cache
def _machine() -> str:
    processor = platform.machine()
    with suppress(OSError), open("/proc/cpuinfo", encoding="utf-8") as lines:
        names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(names, processor)
    memory = psutil.virtual_memory().total / 1e9
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"

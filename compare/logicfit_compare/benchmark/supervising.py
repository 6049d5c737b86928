"""Running one task in a process of its own, under hard limits."""

from __future__ import annotations

import os
import pickle
import platform
import sys
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from time import monotonic, sleep
from typing import Any, BinaryIO

import psutil

from logicfit import __version__
from logicfit.solving.processes import Process, Workspace
from logicfit_compare.benchmark import peer
from logicfit_compare.benchmark.measuring import cpu_seconds
from logicfit_compare.benchmark.runs import Event, Row, Task

GRACE = 0.5
"""Seconds past the time limit in which a search may stop by itself."""

_UNTIMED = 60
"""Seconds for the start-up before a search, and again for summing up after it."""

_TICK = 0.02
_MEMORY_EVERY = 0.1
_NEXT_STAGE = {"searching": "during", "searched": "after", "done": "done"}


class _Reports:
    """What a run's process has said so far.

    Attributes:
        stage: Where it stands to its search: `before`, `during`, `after` or `done`.
        columns: The latest value of each column.
    """

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.stage = "before"
        self.columns: dict[str, Any] = {}
        self.events: list[Event] = []
        self.pid, self.cpu_before = 0, 0.0

    def read(self) -> None:
        """Take in the reports that are whole by now."""
        while True:
            start = self._file.tell()
            try:
                kind, columns = pickle.load(self._file)
            except (EOFError, pickle.UnpicklingError):
                self._file.seek(start)
                return
            self.stage = _NEXT_STAGE.get(kind, self.stage)
            self.pid = columns.pop("pid", self.pid)
            self.cpu_before = columns.pop("cpu_before", self.cpu_before)
            if kind == "progress":
                self._note(Event(*(columns[name] for name in Event._fields)))
                del columns["seconds"]
                columns["models"] = max(columns["models"], int(columns["error"] is not None))
            self.columns |= columns

    def _note(self, event: Event) -> None:
        if not self.events or event[1:] != self.events[-1][1:]:
            self.events.append(event)


def execute(task: Task) -> Row:
    """The row of one run, whatever becomes of its process."""
    started, date = monotonic(), datetime.now(UTC).isoformat(timespec="seconds")
    row = replace(task.row, logicfit=__version__, machine=_machine(), date=date)
    if task.solver.python and (reason := peer.lacks(task)):
        return replace(row, status="unsupported", message=reason)
    with Workspace() as space, (space.folder / "reports").open("w+b") as file:
        job = pickle.dumps(_job(task, space.folder), protocol=4)
        (space.folder / "job.pickle").write_bytes(job)
        try:
            process = _start(task, space)
        except OSError as error:
            return replace(row, message=str(error))
        reports = _Reports(file)
        with process:
            ending = _watch(process, task, reports)
    columns = reports.columns | ending
    if "gates" in columns:
        columns = peer.score(task, columns.pop("gates")) | columns
    row = replace(row, **columns, events=tuple(reports.events), wall=monotonic() - started)
    late = row.solved and (row.search or 0) > task.time_limit
    return replace(row, status="time-limit") if late else row


def _job(task: Task, folder: Path) -> dict[str, Any]:
    solver = task.solver
    if solver.python:
        return {"peer": True, "seed": task.row.seed, **peer.prepare(task, folder)}
    return {
        "peer": False,
        "network": task.network,
        "dataset": task.dataset,
        "backend": solver.backend,
        "options": dict(solver.options),
        "keywords": {**task.settings, "time_limit": task.time_limit, "seed": task.row.seed},
    }


def _start(task: Task, space: Workspace) -> Process:
    """The process begins in the workspace, but its relative paths must mean what ours do."""
    paths = filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))
    env = {"PYTHONSAFEPATH": "1", "PYTHONPATH": os.pathsep.join(map(os.path.abspath, paths))}
    python, script = task.solver.python or sys.executable, Path(__file__).with_name("child.py")
    return space.start([python, script, space.folder, Path.cwd()], env)


def _watch(process: Process, task: Task, reports: _Reports) -> dict[str, Any]:
    """Wait for the run to end or to pass a limit. Returns its peak memory, and how it failed."""
    peak, stage = 0.0, reports.stage
    deadline, reading_due = monotonic() + _UNTIMED, monotonic() + _MEMORY_EVERY
    while True:
        sleep(_TICK)
        ended = process.wait(0) is not None
        reports.read()
        now = monotonic()
        if now > reading_due or reports.stage == "done":
            # Solvers reserve more address space than they use, so RLIMIT_AS would kill sound runs.
            peak, reading_due = max(peak, process.megabytes()), now + _MEMORY_EVERY
        if reports.stage != stage:
            stage = reports.stage
            deadline = now + (task.time_limit + GRACE if stage == "during" else _UNTIMED)
        if peak > task.memory_limit:
            return {"memory": peak, **_killed("memory-limit", reports)}
        if stage == "done":
            return {"memory": peak}
        if ended:
            return {"memory": peak, "status": "crash", "message": process.last_words()}
        if now > deadline:
            return {"memory": peak, **_killed("time-limit", reports)}


def _killed(status: str, reports: _Reports) -> dict[str, Any]:
    if reports.stage == "done":
        return {"status": status}
    columns: dict[str, Any] = {"status": status, "message": f"killed {reports.stage} the search"}
    if reports.stage == "during":
        columns["cpu"] = max(cpu_seconds(reports.pid) - reports.cpu_before, 0)
    return columns


@cache
def _machine() -> str:
    processor = platform.machine()
    with suppress(OSError), open("/proc/cpuinfo", encoding="utf-8") as lines:
        names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
        processor = next(names, processor)
    memory = psutil.virtual_memory().total / 1e9
    return f"{processor}, {os.cpu_count()} cores, {memory:.0f} GB, {platform.system()}"

"""`bench`: run what is left of a plan, and write its table and its page."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, fields
from functools import partial
from tempfile import TemporaryDirectory

from logicfit.errors import InputError
from logicfit.executors import completed, executor
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import prepare_folder
from logicfit.formats.midas import write_rows
from logicfit.solving.plugins import get_backend
from logicfit_compare.benchmark.journal import open_journal
from logicfit_compare.benchmark.page import write_page
from logicfit_compare.benchmark.plan import PlanSource, Solver, read_plan
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Row, tasks
from logicfit_compare.benchmark.supervising import execute

FILES = ("runs.jsonl", "runs.csv", "bench.html")


def bench(
    plan: PlanSource,
    out: FilePath,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    retry: bool = False,
    progress: Callable[[Row, int, int], None] | None = None,
) -> Benchmark:
    """Do each run of a plan that `out` does not hold yet, and write runs.csv and bench.html there.

    Ctrl-C ends the benchmark early. The result then counts the runs that are `missing`.

    Args:
        plan: A TOML file, or a mapping with the same content.
        jobs: How many runs go at once. By default one, since runs slow each other down.
        scheduler: The address of a Dask scheduler to run on.
        retry: Also do again the runs that crashed.
        progress: Called with each new row, the number of runs done, and the number in all.
    """
    read = read_plan(plan)
    if scheduler is None:
        jobs = 1 if jobs is None else jobs
        for name, solver in read.solvers.items():
            _require(name, solver)
    log, table, page = prepare_folder(out, FILES, [plan])
    wanted = list(tasks(read))
    # Local workers are killed on Ctrl-C, so it falls to this process to remove their files.
    with open_journal(log) as journal, TemporaryDirectory(prefix="logicfit-") as scratch:
        run = partial(execute, within=None if scheduler else scratch)
        kept = {key for key, row in journal.rows.items() if not (retry and row.status == "crash")}
        left = [task for task in wanted if task.key not in kept]
        with suppress(KeyboardInterrupt), executor(jobs, scheduler, tasks=len(left)) as pool:
            first = len(wanted) - len(left) + 1
            for done, (task, row) in enumerate(completed(pool, run, left), first):
                journal.append(task.key, row)
                if progress:
                    progress(row, done, len(wanted))
        rows = tuple(journal.rows[task.key] for task in wanted if task.key in journal.rows)
        benchmark = Benchmark(read, rows, len(wanted) - len(rows))
        header = [field.name for field in fields(Row)]
        write_rows(header, (list(map(_cell, astuple(row))) for row in rows), table)
        write_page(benchmark, page)
    return benchmark


def _require(name: str, solver: Solver) -> None:
    """Refuse now what would only crash on every instance."""
    try:
        if solver.python is None:
            get_backend(solver.backend, solver.options)
        elif not shutil.which(solver.python):
            raise InputError(f"caspo must name a Python that has it, and {solver.python} is none")
    except InputError as error:
        raise InputError(f"solver {name}: {error}") from None


def _cell(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.6g}"
    return as_text(value) if isinstance(value, str) else value

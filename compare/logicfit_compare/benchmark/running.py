"""`bench`: run what is left of a plan, and write its results."""

from __future__ import annotations

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from logicfit.errors import InputError
from logicfit.executors import completed, executor
from logicfit.formats.common.reading import FilePath
from logicfit.solving.plugins import get_backend
from logicfit_compare.benchmark import files
from logicfit_compare.benchmark.entries import within
from logicfit_compare.benchmark.journal import open_journal
from logicfit_compare.benchmark.plan import PlanSource, Solver, read_plan
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Row, tasks
from logicfit_compare.benchmark.supervising import execute

FILES = ("runs.jsonl", *files.FILES)


def bench(
    plan: PlanSource,
    out: FilePath,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    retry: bool = False,
    progress: Callable[[Row, int, int], None] | None = None,
) -> Benchmark:
    """Do each run of a plan that `out` does not hold yet, and write the results there.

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
            with within(f"solver {name}"):
                _require(solver)
    log = Path(out, FILES[0]).expanduser()
    files.reserve(log.parent, [plan], adopt=log.exists())
    wanted = list(tasks(read))
    with open_journal(log) as journal:
        left = [
            task
            for task in wanted
            if (row := journal.find(task)) is None or (retry and row.status == "crash")
        ]
        with suppress(KeyboardInterrupt), executor(jobs, scheduler, tasks=len(left)) as pool:
            first = len(wanted) - len(left) + 1
            for done, (task, row) in enumerate(completed(pool, execute, left), first):
                journal.append(task.keys[0], row)
                if progress:
                    progress(row, done, len(wanted))
        rows = [row for row in map(journal.find, wanted) if row]
        unused = journal.rows.keys() - {key for task in wanted for key in task.keys}
        benchmark = Benchmark.of(read, rows, len(wanted) - len(rows), len(unused))
        files.write_results(benchmark, log.parent)
    return benchmark


def _require(solver: Solver) -> None:
    """Refuse now what would only crash on every instance."""
    if solver.python is None:
        get_backend(solver.backend, solver.options)
    elif not shutil.which(solver.python):
        raise InputError(f"caspo must name a Python that has it, and {solver.python} is none")

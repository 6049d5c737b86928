"""The process of one run. It reads job.pickle in its folder, and appends to `reports` there.

Each report is on disk at once, so a run that is killed loses nothing that it had said.
caspo's Python runs this script too and need not have logicfit, so each solver is imported late.
"""

from __future__ import annotations

import os
import pickle
import platform
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter, process_time
from typing import Any


def main(folder: Path, working_directory: str) -> None:
    os.chdir(working_directory)
    job = pickle.loads((folder / "job.pickle").read_bytes())
    with (folder / "reports").open("ab", buffering=0) as reports:

        def report(kind: str, **columns: Any) -> None:
            reports.write(pickle.dumps((kind, columns), protocol=4))

        report("started", python=platform.python_version(), pid=os.getpid())
        try:
            if job.pop("peer"):
                answer = _caspo(report, folder, **job)
            else:
                from logicfit_compare.benchmark.measuring import measure

                answer = measure(report, **job)
        except Exception as error:
            answer = {"status": "crash", "message": f"{type(error).__name__}: {error}"}
        report("done", **answer)
    # The supervisor takes a last reading of memory and then kills this process, since tearing a
    # large search down takes time that nobody needs to wait for.
    os.read(0, 1)


def _caspo(
    report: Callable[..., None],
    folder: Path,
    strategy: str | None,
    threads: int,
    seed: int,
    compress: bool,
    problem: tuple[int, str, int],
    tolerances: tuple[float, int],
) -> dict[str, Any]:
    from importlib import import_module
    from importlib.metadata import version

    core, learning = import_module("caspo.core"), import_module("caspo.learn")
    graph = core.Graph.read_sif(str(folder / "pkn.sif"))
    dataset = core.Dataset(str(folder / "data.csv"), 1)
    if compress:
        graph = graph.compress(dataset.setup)
    learner = learning.Learner(graph, dataset, *problem)

    def configure(clingo: Any) -> None:
        clingo.solve.parallel_mode = str(threads)
        if strategy:
            clingo.solver.opt_strategy = strategy
        if seed:
            clingo.solver.seed = str(seed % 2**31)

    versions = f"caspo {version('caspo')}, clingo {import_module('clingo').__version__}"
    report("searching", version=versions, cpu_before=(cpu_before := process_time()))
    started = perf_counter()
    learner.learn(*tolerances, configure=configure)
    search, solve = perf_counter() - started, learner.stats["time_optimum"]
    cpu = process_time() - cpu_before
    report("searched", search=search, solve=solve, enumerate=search - solve, cpu=cpu)
    gates = [
        (str(target), [(str(one.variable), int(one.signature)) for one in clause])
        for target, clauses in learner.optimum.formulas_iter()
        for clause in clauses
    ]
    return {"models": len(learner.networks), "nodes": len(graph), "gates": gates}


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])

"""The process of one run. It works in a folder: job.pickle in, a file for each stage out.

caspo's Python runs this script too and need not have logicfit, so each solver is imported late.
"""

from __future__ import annotations

import os
import pickle
import platform
import shutil
import signal
import sys
from pathlib import Path
from threading import Thread
from time import perf_counter
from typing import Any


def main(folder: Path) -> None:
    Thread(target=_die_with_parent, args=(folder,), daemon=True).start()
    job = pickle.loads((folder / "job.pickle").read_bytes())
    answer = _caspo(folder, **job) if job.pop("peer") else _logicfit(folder, **job)
    _reach(folder, "done", **answer)
    # Tearing a large search down takes time that nobody needs to wait for.
    os._exit(0)


def _die_with_parent(folder: Path) -> None:
    """Standard input is a pipe that closes when the harness ends, however it ends."""
    os.read(0, 1)
    shutil.rmtree(folder, ignore_errors=True)
    os.killpg(os.getpid(), signal.SIGKILL)


def _reach(folder: Path, stage: str, **columns: Any) -> None:
    (folder / "draft").write_bytes(pickle.dumps(columns, protocol=4))
    (folder / "draft").replace(folder / stage)


def _logicfit(folder: Path, backend: str, options: dict[str, str], **job: Any) -> dict[str, Any]:
    from logicfit.problem.lowering import lower
    from logicfit.solving.plugins import get_backend
    from logicfit.values.digests import digest
    from logicfit.workflows.learn.learn import learn

    solver = get_backend(backend, options)
    _reach(folder, "searching", version=solver.version, python=platform.python_version())
    result = learn(backend=solver, **job)
    seconds = {key: result.seconds[key] for key in ("search", "compile", "solve", "enumerate")}
    _reach(folder, "searched", **seconds)
    answer: dict[str, Any] = {
        key: getattr(result, key) for key in ("error", "size", "mse", "models")
    }
    answer |= {
        "status": result.stopped or "solved",
        "proved": result.status == "optimal",
        "nodes": len(result.problem.nodes),
        "candidates": len(result.problem.candidates),
    }
    if result.complete:
        family = result.family
        counts = sorted(family.distribution().items()), sorted(family.occurrences().items())
        answer["fingerprint"] = digest(*counts)
    if not solver.direct:
        program = lower(result.problem)
        parts = program.definitions, program.clauses, program.arcs, program.bounds
        answer |= {"variables": program.variables, "constraints": sum(map(len, parts))}
    return answer


def _caspo(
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
    _reach(folder, "searching", version=versions, python=platform.python_version())
    started = perf_counter()
    learner.learn(*tolerances, configure=configure)
    search, solve = perf_counter() - started, learner.stats["time_optimum"]
    _reach(folder, "searched", search=search, solve=solve, enumerate=search - solve)
    gates = [
        (str(target), [(str(one.variable), int(one.signature)) for one in clause])
        for target, clauses in learner.optimum.formulas_iter()
        for clause in clauses
    ]
    return {"models": len(learner.networks), "nodes": len(graph), "gates": gates}


if __name__ == "__main__":
    main(Path(sys.argv[1]))

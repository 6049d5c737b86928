"""One search by a logicfit backend, as the process of a run carries it out and reports it."""

from __future__ import annotations

import os
import resource
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from typing import Any

import psutil

from logicfit.problem import presolve
from logicfit.problem.lowering import lower
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import split_settings
from logicfit.solving.plugins import get_backend
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit.workflows.learn.learn import Progress, learn
from logicfit.workflows.learn.result import Result

_LATE_IMPORTS = ("logicfit.problem.differences",)
"""What logicfit imports only once it needs it, which would be while the clock runs."""


def measure(
    report: Callable[..., None],
    network: Network,
    dataset: Dataset,
    backend: str,
    options: dict[str, str],
    keywords: dict[str, Any],
) -> dict[str, Any]:
    """Search, and return the columns of the answer. All start-up comes before the clock starts."""
    solver = get_backend(backend, options)
    settings = replace(split_settings(keywords)[0], presolve=True)
    report(
        "prepared", version=solver.version, **features(compile_problem(network, dataset, settings))
    )
    for name in _LATE_IMPORTS:
        import_module(name)
    solver.prepare(keywords.get("threads", 1))

    def tell(progress: Progress) -> None:
        known = "seconds", "error", "size", "bound", "found_by", "proved", "models"
        columns = {name: getattr(progress, name) for name in known}
        report("progress", **columns, statistics=dict(progress.statistics))

    report("searching", cpu_before=(cpu_before := cpu_seconds(os.getpid())))
    keywords = {"local_search": False, **keywords}
    result = learn(network, dataset, backend=solver, on_event=tell, progress=tell, **keywords)
    seconds = {key: result.seconds[key] for key in ("search", "compile", "solve", "enumerate")}
    report("searched", **seconds, cpu=cpu_seconds(os.getpid()) - cpu_before, **_answer(result))
    return _summed_up(result, solver.direct)


def features(problem: Problem) -> dict[str, int]:
    """The columns that describe a problem, whichever solver is given it."""
    sources = [{source for source, _ in node.inputs} for node in problem.nodes]
    cyclic = [set(component) for component in problem.components if len(component) > 1]
    return {
        "nodes": len(problem.nodes),
        "edges": len(problem.network.edges),
        "conditions": len(problem.conditions),
        "candidates": len(problem.candidates),
        # The circuit rank: a strong component has arcs - nodes + 1 independent cycles.
        "cycles": sum(sum(len(sources[n] & part) for n in part) - len(part) + 1 for part in cyclic),
        "in_degree": max((len(node.inputs) for node in problem.nodes), default=0),
        "states": sum(
            len(set(own) - {presolve.OFF, presolve.ON}) for own in presolve.states(problem)
        ),
    }


def cpu_seconds(pid: int) -> float:
    """The processor time that a process and its descendants, living or ended, have used."""
    total = 0.0
    with suppress(psutil.Error):
        root = psutil.Process(pid)
        tree = [root, *root.children(recursive=True)]
        if pid == os.getpid():
            # These clocks are finer than the hundredths of a second that psutil reads.
            ended = resource.getrusage(resource.RUSAGE_CHILDREN)
            total, tree = time.process_time() + ended.ru_utime + ended.ru_stime, tree[1:]
        for process in tree:
            with suppress(psutil.Error):
                total += sum(process.cpu_times()[:4])
    return total


def _answer(result: Result) -> dict[str, Any]:
    known = "error", "size", "mse", "models", "bound", "found_by"
    return {name: getattr(result, name) for name in known} | {
        "status": "memory-limit"
        if result.stopped == "out-of-memory"
        else result.stopped or "solved",
        "proved": result.status in ("optimal", "infeasible"),
        # A backend such as `auto` knows only now which solver it has used.
        "version": result.solver["version"],
        "statistics": dict(result.statistics),
    }


def _summed_up(result: Result, direct: bool) -> dict[str, Any]:
    """The columns that take time to work out, and so wait until the answer has been reported."""
    columns: dict[str, Any] = {}
    if result.complete:
        columns["fingerprint"] = result.family.fingerprint
    if not direct:
        program = lower(result.problem)
        parts = program.definitions, program.clauses, program.arcs, program.bounds
        columns |= {"variables": program.variables, "constraints": sum(map(len, parts))}
    return columns

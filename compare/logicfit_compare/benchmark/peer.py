"""caspo as an outside peer: what it can be asked, and the scoring of its answer."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif
from logicfit.problem.problem import compile_problem
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Network
from logicfit.values.simulation import Plate
from logicfit_compare.benchmark.plan import problem_settings
from logicfit_compare.benchmark.runs import Task


def lacks(task: Task) -> str | None:
    """What the task needs that caspo does not have, if anything."""
    settings, setup = problem_settings(task.settings), task.dataset.setup
    needs = {
        f"{settings.discretization} discretization": settings.discretization in ("binary", "exact"),
        "absolute tolerance": settings.fit_abs,
        "search for one optimum alone": task.settings.get("one"),
        "demands on models": settings.require or settings.forbid or settings.constraints,
        "limit or penalty on size": settings.max_size is not None or settings.penalty,
        "time courses": setup.steps > 1,
        "treatments": setup.treatments,
        "edge costs": task.network.costs,
        "declared AND gates": task.network.gates,
        "way to spell one of the cues": any(header.count(":") > 1 for header in setup.headers),
    }
    return next((f"caspo has no {what}" for what, needed in needs.items() if needed), None)


def prepare(task: Task, folder: Path) -> dict[str, Any]:
    """Write the inputs as plain files, and return the child's job."""
    settings = problem_settings(task.settings)
    write_sif(Network(task.network.edges), folder / "pkn.sif")
    write_midas(replace(task.dataset, time=Decimal(1)), folder / "data.csv")
    return {
        "strategy": task.solver.options.get("strategy"),
        "threads": task.settings.get("threads", 1),
        "compress": settings.compress != "none",
        "problem": (settings.length, settings.discretization, settings.factor),
        "tolerances": (float(settings.fit), settings.size),
    }


def score(task: Task, gates: list[tuple[str, list[tuple[str, int]]]]) -> dict[str, Any]:
    """The columns for caspo's optimum, which is scored here as any backend's would be."""
    model = Model(frozenset(Gate(t, tuple(sorted(map(Input._make, ins)))) for t, ins in gates))
    settings = replace(problem_settings(task.settings), compress="none")
    problem = compile_problem(Network((), task.network.nodes), task.dataset, settings)
    values = Plate(task.dataset.setup, problem.conditions).values(model)
    vectors = [values.get(node.name, 0) for node in problem.nodes]
    error = problem.costs.error(vectors)
    return {
        "status": "solved",
        "proved": True,
        "found_by": "solver",
        "error": error,
        "bound": error,
        "size": model.size,
        "mse": problem.mse(vectors),
    }

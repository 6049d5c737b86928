"""One run: what it is asked, and the row that it leaves."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from typing import Any

from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.benchmark.plan import Plan, Solver


@dataclass(frozen=True)
class Row:
    """One line of runs.csv. docs/benchmarks.md explains each column."""

    instance: str
    settings: str
    solver: str
    seed: int
    repeat: int
    status: str = "crash"
    search: float | None = None
    compile: float | None = None
    solve: float | None = None
    enumerate: float | None = None
    wall: float | None = None
    memory: float | None = None
    proved: bool = False
    error: int | Decimal | None = None
    size: int | None = None
    mse: float | None = None
    models: int | None = None
    fingerprint: str | None = None
    nodes: int | None = None
    candidates: int | None = None
    variables: int | None = None
    constraints: int | None = None
    message: str = ""
    version: str = ""
    logicfit: str = ""
    python: str = ""
    machine: str = ""
    date: str = ""

    @property
    def solved(self) -> bool:
        return self.status == "solved"


@dataclass(frozen=True)
class Task:
    """All that a worker needs for a run, so that it need not see the plan's files.

    Attributes:
        key: A digest of everything else. A finished run is reused only under the same key.
        row: The run's row with just its names filled in.
    """

    key: str
    row: Row
    network: Network = field(repr=False)
    dataset: Dataset = field(repr=False)
    solver: Solver
    settings: Mapping[str, Any]
    time_limit: float
    memory_limit: int


def tasks(plan: Plan) -> Iterator[Task]:
    """The plan's runs. Solvers take turns, so that a slow spell of the machine hits them alike."""
    contents = {name: digest(inputs) for name, inputs in plan.instances.items()}
    limits = plan.time_limit, plan.memory_limit
    repeats = range(1, plan.repeats + 1)
    grid = product(repeats, plan.seeds, plan.instances, plan.settings, plan.solvers)
    for repeat, seed, instance, named, name in grid:
        solver, settings = plan.solvers[name], plan.settings[named]
        names = instance, named, name, seed, repeat
        asked = solver.backend, sorted(solver.options.items()), solver.presolve, solver.python
        key = digest((names, contents[instance], asked, sorted(settings.items()), limits))
        yield Task(key, Row(*names), *plan.instances[instance], solver, settings, *limits)


def digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]

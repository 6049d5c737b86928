"""One run: what it is asked, and the row that it leaves."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import product
from typing import Any, NamedTuple

from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.benchmark import keys
from logicfit_compare.benchmark.plan import Plan, Solver

Exact = int | Decimal


class Event(NamedTuple):
    """What a run knew just after it had found a better model or a better bound.

    Attributes:
        seconds: Since the search began.
        error: That of the best model so far. None before the first.
        bound: An error, with any penalty on size, that no model is below.
        found_by: Whether the solver or logicfit's local search found that model.
    """

    seconds: float
    error: Exact | None
    size: Exact | None
    bound: Exact
    found_by: str | None


@dataclass(frozen=True)
class Row:
    """One line of runs.csv. docs/benchmarks.md explains each column.

    Attributes:
        statistics: The solver's own counters. Each becomes a column.
        events: Every better model and bound, in order. They go to events.csv.
    """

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
    error: Exact | None = None
    size: Exact | None = None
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
    found_by: str | None = None
    bound: Exact | None = None
    gap: float | None = None
    cpu: float | None = None
    primal_integral: float | None = None
    edges: int | None = None
    conditions: int | None = None
    cycles: int | None = None
    in_degree: int | None = None
    states: int | None = None
    statistics: Mapping[str, float] = field(default_factory=dict, hash=False)
    events: tuple[Event, ...] = field(default=(), repr=False)

    @property
    def solved(self) -> bool:
        return self.status == "solved"


@dataclass(frozen=True)
class Task:
    """All that a worker needs for a run, so that it need not see the plan's files.

    Attributes:
        keys: Digests of everything else. A finished run is reused only under one of these, and
            a new one is saved under the first.
        row: The run's row with just its names filled in.
        settings: The keywords for `learn`, with the instance's and the solver's own among them.
    """

    keys: tuple[str, ...]
    row: Row
    network: Network = field(repr=False)
    dataset: Dataset = field(repr=False)
    solver: Solver
    settings: Mapping[str, Any]
    time_limit: float
    memory_limit: int


def tasks(plan: Plan) -> Iterator[Task]:
    """The plan's runs. Solvers take turns, so that a slow spell of the machine hits them alike."""
    contents = {name: keys.content(*inputs) for name, inputs in plan.instances.items()}
    limits = plan.time_limit, plan.memory_limit
    repeats = range(1, plan.repeats + 1)
    grid = product(repeats, plan.seeds, plan.instances, plan.settings, plan.solvers)
    for repeat, seed, instance, named, name in grid:
        solver, settings = plan.solvers[name], plan.keywords(instance, named)
        names = instance, named, name, seed, repeat
        yield Task(
            keys.of_run(names, contents[instance], solver, settings, limits),
            Row(*names),
            *plan.instances[instance],
            solver,
            solver.applied(settings),
            *limits,
        )

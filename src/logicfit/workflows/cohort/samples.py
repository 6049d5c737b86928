"""One sample of a cohort, and the fitting of it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import cached_property
from typing import Any, NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.writing import ReadFiles
from logicfit.formats.inputs import Inputs
from logicfit.problem.settings import Settings
from logicfit.solving.backend import Backend, Run, start_run
from logicfit.solving.plugins import get_backend
from logicfit.values.dataset import Dataset
from logicfit.values.network import Edge, Network
from logicfit.workflows.learn.learn import learn
from logicfit.workflows.learn.result import Result


@dataclass(frozen=True)
class Fitter:
    """How every sample is fitted. The attributes are the keywords of `learn`."""

    settings: Settings
    backend: str | Backend
    options: Mapping[str, object] | None
    one: bool
    count: bool
    time_limit: float | None
    threads: int
    seed: int

    def solver(self) -> Backend:
        return get_backend(self.backend, self.options)

    def start(self) -> Run:
        """A run whose time starts now."""
        return start_run(self.time_limit, self.threads, self.seed)

    def fit(self, name: str, network: Network, dataset: Dataset) -> Result:
        """Learn from the data of the sample with this name."""
        keywords = {
            one.name: getattr(part, one.name)
            for part in (self, self.settings)
            for one in fields(part)
            if one.name != "settings"
        }
        try:
            return learn(network, dataset, **keywords)
        except InputError as error:
            raise InputError(f"sample {name}: {error}") from None


class EdgeCost(NamedTuple):
    """How much a sample's least error rises `without` an edge, and `having` it.

    Under a penalty, the error includes the penalty. One of the two is always 0. The other is None
    if no model is left.
    """

    without: int | Decimal | None
    having: int | Decimal | None


@dataclass(frozen=True)
class Sample:
    """A sample with its separate fit.

    Attributes:
        result: None if the run was interrupted before this sample's turn.
        resumed: Whether the result was read from an earlier run's folder.
        evidence: The proved costs of the edges that were asked about.
    """

    name: str
    inputs: Inputs = field(repr=False)
    result: Result | None = field(default=None, repr=False)
    resumed: bool = False
    evidence: Mapping[Edge, EdgeCost] = field(default_factory=dict, repr=False)

    @property
    def status(self) -> str:
        """As in `Result`."""
        return self.result.status if self.result else "unknown"

    @property
    def stopped(self) -> str | None:
        """As in `Result`."""
        return self.result.stopped if self.result else "interrupt"

    @property
    def proved(self) -> bool:
        """Whether the optimum is proved and, unless only one was asked for, the family is whole."""
        return self.status == "optimal" and not self.stopped

    @property
    def shortfall(self) -> str:
        """In words, what keeps the sample from being `proved`. Empty if nothing does."""
        words = {
            "optimal": "optimum proved, family INCOMPLETE",
            "feasible": "NOT PROVED optimal",
            "infeasible": "no model meets the demands",
            "unknown": "no model found" if self.result else "not fitted",
        }
        return "" if self.proved else words[self.status]

    @cached_property
    def shares(self) -> dict[Edge, float]:
        """As `lean_shares`. Empty if there is no model."""
        return lean_shares(self.result) if self.result else {}

    def figures(self) -> dict[str, Any]:
        """The separate fit, in plain values."""
        keys = "error", "size", "mse", "bound", "gap", "models", "lean", "best"
        summary = self.result.summary() if self.result else {}
        return {
            "status": self.status,
            "complete": bool(self.result and self.result.complete),
            "stopped": self.stopped,
            **{key: summary.get(key) for key in keys},
            **({"conflict": summary["conflict"]} if "conflict" in summary else {}),
        }


def lean_shares(result: Result) -> dict[Edge, float]:
    """For each edge that a model could have, the share of the lean models that have it."""
    return result.family.lean.edge_frequencies() if result.family else {}


def files_read(inputs: Iterable[Inputs]) -> ReadFiles:
    """The files that any of the samples was read from."""
    return {file["name"]: file for one in inputs for file in one.files.values()}

"""What learning gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.formats.inputs import Inputs
from logicfit.problem.problem import Problem
from logicfit.values.model import Model

_SHOWN_IN_NOTEBOOKS = (
    *("status", "stopped", "conflict", "error", "size", "mse", "bound"),
    *("models", "lean", "behaviors"),
)


@dataclass(frozen=True)
class Result:
    """A learned family, with what is proved about it.

    Attributes:
        status: `optimal` where the optimum is proved, `feasible` where a model was found but a
            better one may exist, `unknown` where the search stopped before it had any, and
            `infeasible` where no model meets the demands.
        stopped: Why the work ended early, such as `time-limit`, `max-models` or `interrupt`.
        bound: No model's `objective` is below this. Without a penalty, that is its error.
        behaviors: The family's behaviors, if they were asked for and there was time to find them.
        listed: Whether `save` writes the models out. False under `count`.
        representatives: Where the family is made of whole groups, the selection of one model of
            each, with the group's number of models by size. They are enough to build it again.
        found_by: Who found the best model: `solver` or `local-search`. None if there is none, or
            if a saved result does not say.
        statistics: The solver's own figures, such as `conflicts`.
        conflict: Under `infeasible`, demands that no model meets together. They are a smallest such
            set, unless the search was `stopped`.
        solver: The backend's name, version and options, and the limits of the search.
        seconds: `read`, then `compile`, `solve` and `enumerate`, which add up to `search`.
    """

    status: str
    stopped: str | None
    bound: int | Decimal
    family: Family
    inputs: Inputs = field(repr=False)
    problem: Problem = field(repr=False)
    solver: Mapping[str, Any]
    seconds: Mapping[str, float]
    behaviors: tuple[Behavior, ...] | None = field(default=None, repr=False)
    listed: bool = True
    representatives: Mapping[int, Mapping[int, int]] = field(default_factory=dict, repr=False)
    found_by: str | None = None
    statistics: Mapping[str, float] = field(default_factory=dict, repr=False)
    conflict: tuple[str, ...] = ()

    @property
    def complete(self) -> bool:
        """Whether the family is proved whole."""
        return bool(self.family.complete)

    @property
    def best(self) -> Model | None:
        """The first model of the family: an optimum, where the status is `optimal`."""
        return self.family[0] if self.family else None

    @property
    def error(self) -> int | Decimal | None:
        """The best model's error."""
        return self.family.buckets[0].error if self.family else None

    @property
    def size(self) -> int | Decimal | None:
        """The best model's size."""
        return self.family.buckets[0].size if self.family else None

    @property
    def objective(self) -> int | Decimal | None:
        """The best model's error, plus any penalty on its size in the same units."""
        problem, error = self.problem, self.error
        if error is None or not problem.price:
            return error
        size = self.family.buckets[0].diagram_size
        objective, _ = problem.rank(int(Fraction(error) / problem.error_unit), size)
        return problem.reported(objective)

    @property
    def gap(self) -> float | None:
        """How far the optimum can be below the best model, as a share of that model's objective."""
        objective = self.objective
        return None if objective is None else relative_gap(objective, self.bound)

    @property
    def mse(self) -> float | None:
        """The best model's mean squared error, on the values as written."""
        return self.family.buckets[0].mse if self.family else None

    @property
    def models(self) -> int:
        """The number of models found."""
        return self.family.total

    def to_frame(self, readable: bool = False) -> Any:
        """A pandas frame with a row for each model: see `Family.to_frame`."""
        return self.family.to_frame(readable)

    def _repr_html_(self) -> str:
        from logicfit.family.tables import summary_table

        summary = self.summary()
        facts = {key: summary[key] for key in _SHOWN_IN_NOTEBOOKS if key in summary}
        return summary_table(facts, self.best) + self.family._repr_html_()

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        family, best = self.family, self.best
        summary: dict[str, Any] = {
            "status": self.status,
            "complete": self.complete,
            "stopped": self.stopped,
            "error": plain(self.error),
            "size": plain(self.size),
            "mse": self.mse,
            "bound": plain(self.bound),
            "objective": plain(self.objective),
            "gap": self.gap,
            "models": self.models,
            "lean": family.lean.total,
            "candidates": len(family.candidates),
            "backend": self.solver["backend"],
            "seconds": dict(self.seconds),
            "best": None if best is None else list(map(str, best)),
            "always_off": [] if best is None else best.always_off,
            "found_by": self.found_by,
            "statistics": dict(self.statistics),
        }
        if self.conflict:
            summary["conflict"] = list(self.conflict)
        if isinstance(self.bound, Decimal):
            summary["exact_bound"] = f"{self.bound:f}"
        if isinstance(self.error, Decimal):
            summary["exact_error"] = f"{self.error:f}"
        if self.behaviors is not None:
            summary["behaviors"] = len(self.behaviors)
        if not self.listed:
            for key, models in ("lean_frequencies", family.lean), ("frequencies", family):
                summary[key] = {str(gate): share for gate, share in models.frequencies().items()}
            for kind in "always", "sometimes", "never":
                summary[kind] = len(getattr(family, kind))
            summary["distribution"] = [
                {"error": plain(error), "size": plain(size), "models": models}
                for (error, size), models in family.distribution().items()
            ]
        return summary


def relative_gap(objective: int | Decimal | Fraction, bound: int | Decimal | Fraction) -> float:
    """The distance from an objective down to a bound, as a share of the objective."""
    return float(1 - Fraction(bound) / Fraction(objective)) if objective else 0.0


def plain(number: int | Decimal | None) -> int | float | None:
    """An error or a size as a JSON number."""
    return float(number) if isinstance(number, Decimal) else number

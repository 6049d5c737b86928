"""What learning gives back."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Any

from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.formats.inputs import Inputs
from logicfit.problem.problem import Problem
from logicfit.values.model import Model


@dataclass(frozen=True)
class Result:
    """A learned family, with what is proved about it.

    Attributes:
        status: `optimal` where the optimum is proved, `feasible` where a model was found but a
            better one may exist, and `unknown` where the search stopped before it had any.
        stopped: Why the work ended early: `time-limit`, `max-models`, `interrupt`, or None.
        bound: An error that no model is below.
        behaviors: The family's behaviors, if they were asked for and there was time to find them.
        listed: Whether `save` writes the models out. False under `count`.
        representatives: Where the family is made of whole groups, the selection of one model of
            each. With the problem, they are enough to build it again.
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
    representatives: tuple[int, ...] = field(default=(), repr=False)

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
    def size(self) -> int | None:
        """The best model's size."""
        return self.family.buckets[0].size if self.family else None

    @property
    def mse(self) -> float | None:
        """The best model's mean squared error, on the values as written."""
        return self.family.buckets[0].mse if self.family else None

    @property
    def models(self) -> int:
        """The number of models found."""
        return self.family.total

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        family = self.family
        summary: dict[str, Any] = {
            "status": self.status,
            "complete": self.complete,
            "stopped": self.stopped,
            "error": plain(self.error),
            "size": self.size,
            "mse": self.mse,
            "bound": plain(self.bound),
            "models": self.models,
            "candidates": len(family.candidates),
            "backend": self.solver["backend"],
            "seconds": dict(self.seconds),
            "best": None if (best := self.best) is None else list(map(str, best)),
        }
        if isinstance(self.bound, Decimal):
            summary["exact_bound"] = f"{self.bound:f}"
        if isinstance(self.error, Decimal):
            summary["exact_error"] = f"{self.error:f}"
        if self.behaviors is not None:
            summary["behaviors"] = len(self.behaviors)
        if not self.listed:
            summary["frequencies"] = {str(g): share for g, share in family.frequencies().items()}
            for kind in "always", "sometimes", "never":
                summary[kind] = len(getattr(family, kind))
            summary["distribution"] = [
                {"error": plain(error), "size": size, "models": models}
                for (error, size), models in family.distribution().items()
            ]
        return summary


def plain(error: int | Decimal | None) -> int | float | None:
    """An error as a JSON number."""
    return float(error) if isinstance(error, Decimal) else error

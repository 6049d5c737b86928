"""Behaviors: the sets of a family's models that no experiment tells apart."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from logicfit.values.model import Model


@dataclass(frozen=True)
class Behavior:
    """Models that give the same readouts under every combination of cues, at every time.

    Attributes:
        model: One of the smallest of them.
        models: How many they are.
    """

    model: Model
    models: int

    @property
    def error(self) -> int | Decimal | None:
        return self.model.error

    @property
    def mse(self) -> float | None:
        return self.model.mse

    @property
    def size(self) -> int | Decimal:
        return self.model.size


class Behaviors(tuple[Behavior, ...]):
    """A tuple of behaviors, best first.

    Attributes:
        family_complete: `Family.complete` of the models that were sorted.
        stopped: Why some of the family's models were not sorted, or None if all were.
    """

    family_complete: bool | None
    stopped: str | None

    def __new__(
        cls,
        behaviors: Iterable[Behavior] = (),
        family_complete: bool | None = None,
        stopped: str | None = None,
    ) -> Behaviors:
        made = super().__new__(cls, behaviors)
        made.family_complete, made.stopped = family_complete, stopped
        return made

    @property
    def complete(self) -> bool | None:
        """Whether these are proved to be all the behaviors. None where the files do not say."""
        return False if self.stopped else self.family_complete

    @property
    def models(self) -> int:
        """The number of models that were sorted."""
        return sum(behavior.models for behavior in self)

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "behaviors": len(self),
            "models": self.models,
            "complete": self.complete,
            "family_complete": self.family_complete,
            "stopped": self.stopped,
            "counts": [behavior.models for behavior in self],
        }

    def to_frame(self) -> Any:
        """A pandas frame with a row for each behavior, numbered from 1."""
        import pandas

        rows = [(b.models, b.error, b.mse, b.size, str(b.model)) for b in self]
        numbers = pandas.RangeIndex(1, len(rows) + 1, name="behavior")
        return pandas.DataFrame(rows, numbers, ["models", "error", "mse", "size", "rules"])

"""The settings that say which problem is solved, whichever backend solves it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from logicfit.arguments import MAX_DIGITS, Number, amount, whole_number
from logicfit.errors import InputError

DISCRETIZATIONS = ("round", "floor", "ceil", "binary", "exact")
COMPRESSIONS = ("structural", "caspo", "none")


@dataclass(frozen=True)
class Settings:
    """What counts as a model, how it is scored, and how far from the best a family reaches.

    Attributes:
        discretization: How a value times `factor` becomes an integer. `binary` and `exact`
            take no factor.
        factor: The scale of the discretized values.
        length: The most inputs that a gate may have. 0 sets no limit.
        fit: The family's tolerance on error, as a share of the optimum's.
        fit_abs: A further tolerance on error, in the error's own units.
        size: The family's tolerance on size.
        connected: Leave out models with an input that nothing drives or a gate that nothing uses.
        compress: How nodes that are neither cue nor readout are removed.
        presolve: Fold constants and merge states before solving. The family stays the same.
    """

    discretization: str = "round"
    factor: int = 100
    length: int = 0
    fit: Number = 0
    fit_abs: Number = 0
    size: int = 0
    connected: bool = True
    compress: str = "structural"
    presolve: bool = True

    def __post_init__(self) -> None:
        for name, allowed in ("discretization", DISCRETIZATIONS), ("compress", COMPRESSIONS):
            if (given := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not {given!r}")
        for name, least in ("factor", 1), ("length", 0), ("size", 0):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least))
        for name in "fit", "fit_abs":
            object.__setattr__(self, name, amount(name, getattr(self, name)))
        if self.factor > 10**MAX_DIGITS:
            raise InputError(f"factor must be at most 10^{MAX_DIGITS}")


class ProblemKeywords(TypedDict, total=False):
    """The fields of `Settings` that decide the optimum, as the type of `**keywords`."""

    discretization: str
    factor: int
    length: int
    connected: bool
    compress: str
    presolve: bool


class SettingsKeywords(ProblemKeywords, total=False):
    """All the fields of `Settings`: those above, and the family's tolerances."""

    fit: Number
    fit_abs: Number
    size: int


def split_settings(keywords: Mapping[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings that some of these keywords make, and the other keywords."""
    names = {field.name for field in fields(Settings)}
    others = {name: value for name, value in keywords.items() if name not in names}
    return Settings(**{name: keywords[name] for name in names & keywords.keys()}), others

"""The settings that say which problem is solved, whichever backend solves it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from decimal import Decimal
from functools import partial
from typing import Any, TypedDict

from logicfit.arguments import MAX_DIGITS, Number, amount, whole_number
from logicfit.compiling.formulation import Formulation
from logicfit.errors import InputError
from logicfit.problem.constraints import Constraint, spelled
from logicfit.values.model import Gate
from logicfit.values.network import Edge

DISCRETIZATIONS = ("round", "floor", "ceil", "binary", "exact")
COMPRESSIONS = ("structural", "caspo", "none")
_AUTOMATIC = Formulation()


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
        require: Edges (`A->B`, `A-|B`) and gates (`B<-A+!C`) that every model has.
        forbid: Edges and gates that no model has.
        constraints: Further constraints that every model meets.
        max_size: The greatest size of a model. None sets no limit.
        penalty: The squared error that one unit of size must save to be part of the optimum.
        delay: In a time course, the longest delay of an input, as a number of times.
        formulation: How the problem is put to the solver. The family stays the same.
    """

    discretization: str = "round"
    factor: int = 100
    length: int = 0
    fit: Number = 0
    fit_abs: Number = 0
    size: Number = 0
    connected: bool = True
    compress: str = "structural"
    presolve: bool = True
    require: Sequence[str] = ()
    forbid: Sequence[str] = ()
    constraints: Sequence[Constraint] = ()
    max_size: Number | None = None
    penalty: Number = 0
    delay: int = 1
    formulation: Formulation | Mapping[str, str] = _AUTOMATIC

    def __post_init__(self) -> None:
        for name, allowed in ("discretization", DISCRETIZATIONS), ("compress", COMPRESSIONS):
            if (given := getattr(self, name)) not in allowed:
                raise InputError(f"{name} must be one of {', '.join(allowed)}, not {given!r}")
        store = partial(object.__setattr__, self)
        for name, least in ("factor", 1), ("length", 0), ("delay", 0):
            store(name, whole_number(name, getattr(self, name), least))
        for name in "fit", "fit_abs", "penalty":
            store(name, amount(name, getattr(self, name)))
        store("size", _size("size", self.size))
        store("max_size", None if self.max_size is None else _size("max_size", self.max_size))
        for name in "require", "forbid":
            store(name, _texts(name, getattr(self, name)))
        given = [self.constraints] if isinstance(self.constraints, Constraint) else self.constraints
        store("constraints", tuple(dict.fromkeys(map(Constraint.of, given))))
        store("formulation", Formulation.of(self.formulation))
        if self.factor > 10**MAX_DIGITS:
            raise InputError(f"factor must be at most 10^{MAX_DIGITS}")


def _size(name: str, given: Number) -> int | Decimal:
    """A size, which need not be whole where edges have costs."""
    size = amount(name, given)
    return int(size) if size == int(size) else size


def _texts(name: str, given: object) -> tuple[str, ...]:
    """One edge or gate, or several, as text and each once."""
    several = [given] if isinstance(given, str | Edge | Gate) else given
    if not isinstance(several, Iterable):
        raise InputError(f"{name} must be a list of edges and gates, not {given!r}")
    return tuple(dict.fromkeys(map(spelled, several)))


class ProblemKeywords(TypedDict, total=False):
    """The fields of `Settings` that decide the optimum, as the type of `**keywords`."""

    discretization: str
    factor: int
    length: int
    connected: bool
    compress: str
    presolve: bool
    require: Sequence[str]
    forbid: Sequence[str]
    constraints: Sequence[Constraint]
    max_size: Number | None
    penalty: Number
    delay: int
    formulation: Formulation | Mapping[str, str]


class SettingsKeywords(ProblemKeywords, total=False):
    """All the fields of `Settings`: those above, and the family's tolerances."""

    fit: Number
    fit_abs: Number
    size: Number


def split_settings(keywords: Mapping[str, Any]) -> tuple[Settings, dict[str, Any]]:
    """The settings that some of these keywords make, and the other keywords."""
    names = {field.name for field in fields(Settings)}
    others = {name: value for name, value in keywords.items() if name not in names}
    return Settings(**{name: keywords[name] for name in names & keywords.keys()}), others

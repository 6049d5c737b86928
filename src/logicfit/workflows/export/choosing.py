"""Picking the model to export, and saying what is not proved about it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.caspo import SetupSource
from logicfit.formats.common.ledger import saved_result
from logicfit.formats.result_json import (
    FamilySource,
    read_family,
    read_list,
    restore,
    result_file,
    setup_for,
)
from logicfit.messages import count, listing
from logicfit.values.dataset import Setup
from logicfit.values.model import Model
from logicfit.workflows.learn.result import Result


@dataclass(frozen=True)
class Chosen:
    """One model of a family.

    Attributes:
        number: Its place in the family, from 1.
        models: The size of the family. None for a list, which is read only as far as the model.
        status: That of the result. None where the models come without one.
        complete: That of the family.
    """

    model: Model
    setup: Setup
    number: int
    models: int | None
    status: str | None
    complete: bool | None

    @property
    def title(self) -> str:
        return f"model {self.number:,}" + (f" of {self.models:,}" if self.models else " of a list")

    @property
    def notices(self) -> list[str]:
        """What a reader of the model must know."""
        said = caveats(self.status, self.complete)
        if off := replace(self.model, setup=self.setup).always_off:
            said.append(f"always off, for lack of a rule: {listing(off)}")
        return said


def caveats(status: str | None, complete: bool | None) -> list[str]:
    """What a reader must not assume of a family or of its first model."""
    said = []
    if status == "feasible":
        said.append("the optimum is not proved, so better models may exist")
    if complete is False:
        said.append("the family is incomplete, so it may lack models that fit as well")
    if status is None and not complete:
        said.append("these models come without their result, so none is known to be optimal")
    return said


def choose_model(source: FamilySource, setup: SetupSource | None, number: int) -> Chosen:
    """The model with this number, without reading or listing those that follow it."""
    number = whole_number("the model's number", number, 1)
    status: str | None
    if not isinstance(source, str | PathLike):
        family = read_family(source, setup if hasattr(source, "columns") else None)
        models, status = family.total, source.status if isinstance(source, Result) else None
    elif result := result_file(path := Path(source).expanduser()):
        content, _, family, _ = restore(result, number)
        models, status, setup = content["models"], content["status"], setup_for(path, setup)
    else:
        family, models = read_list(path, setup, number), 0
        unproved = saved_result(path.parent).get("status") == "feasible"
        status = "feasible" if unproved else None
    if status == "infeasible":
        raise InputError("there is no model to export: none meets the demands of that run")
    if number > family.total:
        has = count(family.total, "model")
        raise InputError(f"there is no model {number}: the family has {has}, numbered from 1")
    # Another setup would have the whole family listed, so it is applied to the one model.
    alone = read_family(Family.of([model := family[number - 1]], family.setup), setup)
    return Chosen(model, alone.setup, number, models or None, status, family.complete)

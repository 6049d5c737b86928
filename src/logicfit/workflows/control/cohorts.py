"""What `control` works on where it may be given a cohort: each sample's family and scenarios."""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import NamedTuple, Protocol, TypeAlias, cast

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.result_json import FamilySource
from logicfit.formats.scenarios import ScenarioSource, read_scenarios
from logicfit.messages import listing
from logicfit.workflows.cohort.index import cohort_fingerprint, sample_folders
from logicfit.workflows.cohort.notices import merged_notices
from logicfit.workflows.control.inputs import ControlInputs, prepare


class _HasFamilies(Protocol):
    @property
    def families(self) -> Mapping[str, Family | None]: ...


CohortModels: TypeAlias = _HasFamilies | Mapping[str, FamilySource]
"""A Cohort, or each sample's models under its name. A cohort's folder is a path like any other."""


class Samples(NamedTuple):
    """The samples that have models.

    Attributes:
        names: Those of `inputs`. Empty where one family was given, and no cohort.
        complete: Whether all the samples' families are proved whole. None if that is not known.
    """

    names: tuple[str, ...]
    inputs: list[ControlInputs]
    complete: bool | None
    fingerprint: str
    notices: tuple[str, ...]


def prepare_samples(
    networks: FamilySource | CohortModels, source: ScenarioSource, bypassed: bool
) -> Samples:
    """Read one family or a cohort's families, each with the scenarios."""
    if (sources := _by_sample(networks)) is None:
        own = prepare(cast(FamilySource, networks), source, bypassed)
        return Samples((), [own], own.family.complete, own.family.fingerprint, own.notices)
    scenarios, inputs = read_scenarios(source), {}
    for name, models in sources.items():
        try:
            if models is not None:
                inputs[name] = prepare(models, scenarios, bypassed)
        except InputError as error:
            raise InputError(f"sample {name}: {error}") from None
    if not inputs:
        raise InputError("there are no models to control")
    notices = merged_notices({name: own.notices for name, own in inputs.items()})
    if missing := [name for name in sources if name not in inputs]:
        notices.append(f"these samples have no model, and are left out: {listing(missing)}")
    families = {name: own.family for name, own in inputs.items()}
    states = {family.complete for family in families.values()}
    complete = False if missing or False in states else None if None in states else True
    fingerprint = cohort_fingerprint(families)
    return Samples(tuple(inputs), list(inputs.values()), complete, fingerprint, tuple(notices))


def _by_sample(networks: object) -> Mapping[str, FamilySource | None] | None:
    """Each sample's models, or None for one that has none. None if this is no cohort."""
    if isinstance(networks, str | PathLike):
        return sample_folders(Path(networks).expanduser())
    given = networks if hasattr(networks, "columns") else getattr(networks, "families", networks)
    return {str(name): given[name] for name in given} if isinstance(given, Mapping) else None

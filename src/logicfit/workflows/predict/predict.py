"""What a family predicts for each readout, and how far its models agree."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import product
from typing import Any

from logicfit.errors import InputError
from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.family.functions import Functions, neighbourly
from logicfit.formats.caspo import SetupSource
from logicfit.formats.conditions import ConditionSource, read_conditions
from logicfit.formats.result_json import FamilySource, read_family
from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.values.simulation import Plate

MAX_CUES = 20
"""The most cues whose combinations are all listed."""


@dataclass(frozen=True)
class Predictions:
    """A family's predictions. Each behavior counts as often as it has models.

    Attributes:
        setup: The cues that vary between the conditions, and all readouts.
        agreement: The share of the conditions in which all behaviors agree on every readout.
        given: The conditions asked for. None stands for every combination of the cues.
    """

    family: Family
    setup: Setup
    agreement: float
    given: tuple[Condition, ...] | None = field(default=None, repr=False)

    @property
    def total(self) -> int:
        """The number of conditions."""
        return 1 << len(self.setup.cues) if self.given is None else len(self.given)

    @cached_property
    def conditions(self) -> tuple[Condition, ...]:
        """The conditions, over the cues of `setup`."""
        if self.given is not None:
            return self.given
        if (cues := len(self.setup.cues)) > MAX_CUES:
            raise InputError(
                f"{cues} cues have {self.total:,} combinations, and the limit for a table is"
                f" {MAX_CUES} cues. Name the conditions to predict with --conditions FILE"
            )
        return tuple(sorted(product((0, 1), repeat=cues), key=sum))

    @cached_property
    def mean(self) -> dict[str, list[float]]:
        """For each readout and condition, the share of the models that switch it on."""
        return _means(self.family.behaviors(), self.setup, self.conditions)

    @cached_property
    def variance(self) -> dict[str, list[float]]:
        """For each readout and condition, the variance over the models."""
        return {name: [p * (1 - p) for p in means] for name, means in self.mean.items()}

    def to_frame(self) -> Any:
        """A pandas frame with a row for each condition, and the columns of predictions.csv."""
        import pandas

        return pandas.DataFrame(self.columns())

    def columns(self) -> dict[str, Sequence[float]]:
        """The cues, then each readout's mean, then its variance, under caspo's column names."""
        return {
            **dict(zip(self.setup.headers, zip(*self.conditions, strict=True), strict=True)),
            **{f"AVG:{name}": values for name, values in self.mean.items()},
            **{f"VAR:{name}": values for name, values in self.variance.items()},
        }


def classify(networks: FamilySource, setup: SetupSource | None = None) -> tuple[Behavior, ...]:
    """The distinct behaviors of a family, best first. The arguments are those of `read_family`."""
    return read_family(networks, setup).behaviors()


def predict(
    networks: FamilySource,
    setup: SetupSource | None = None,
    conditions: ConditionSource | None = None,
) -> Predictions:
    """The mean and variance of each readout over a family's models.

    Args:
        conditions: A file, a frame or a list. By default, every combination of the cues that
            the models use as inputs. Any other cue can only switch itself, as a readout.
    """
    family = read_family(networks, setup)
    if not family:
        raise InputError("there is no model to predict with")
    full, models = family.setup, [behavior.model for behavior in family.behaviors()]
    if conditions is not None:
        given = read_conditions(conditions, full)
        seen = list(map(Plate(full, given).readouts, models))
        disputed = 0
        for vectors in seen:
            for vector, first in zip(vectors, seen[0], strict=True):
                disputed |= vector ^ first
        return Predictions(family, full, 1 - disputed.bit_count() / len(given), given)
    used = {source for model in models for gate in model.gates for source, _ in gate.inputs}
    stimuli = tuple(name for name in full.stimuli if name in used or name in full.readouts)
    varied = Setup(stimuli, tuple(name for name in full.inhibitors if name in used), full.readouts)
    return Predictions(family, varied, _agreement(models, varied))


def means(family: Family, conditions: Sequence[Condition]) -> dict[str, list[float]]:
    """For each readout and condition, the share of the family's models that switch it on."""
    return _means(family.behaviors(), family.setup, conditions)


def _means(
    behaviors: Sequence[Behavior], setup: Setup, conditions: Sequence[Condition]
) -> dict[str, list[float]]:
    plate = Plate(setup, conditions)
    weights: list[Counter[int]] = [Counter() for _ in setup.readouts]
    for behavior in behaviors:
        for counter, vector in zip(weights, plate.readouts(behavior.model), strict=True):
            counter[vector] += behavior.models
    return {
        name: _shares(counter, len(conditions))
        for name, counter in zip(setup.readouts, weights, strict=True)
    }


def _shares(weights: Counter[int], conditions: int) -> list[float]:
    """Add weighted vectors exactly, as one long number with a wide digit for each condition."""
    total = weights.total()
    width = total.bit_length() // 8 + 1
    digits, added = bytearray(conditions * width), 0
    for vector, weight in weights.items():
        digits[::width] = unpack(vector, conditions)
        added += weight * int.from_bytes(digits, "little")
    sums = added.to_bytes(len(digits), "little")
    return [
        int.from_bytes(sums[at : at + width], "little") / total for at in range(0, len(sums), width)
    ]


def _agreement(models: Sequence[Model], setup: Setup) -> float:
    space = Functions(setup, neighbourly(g for m in models for r in m.rules.values() for g in r))
    agreed = space.true
    for first, *others in zip(*map(space.readouts, models), strict=True):
        for other in set(others):
            agreed &= first.equiv(other)
    return space.share(agreed)

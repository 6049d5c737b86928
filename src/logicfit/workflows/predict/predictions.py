"""What `predict` gives back, and its table, which may be too large to hold."""

from __future__ import annotations

import csv
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, combinations, islice
from typing import Any, TextIO

from logicfit.errors import InputError
from logicfit.family.behaviors import Behaviors
from logicfit.family.family import Family
from logicfit.values.bits import unpack
from logicfit.values.dataset import TIME_HEADER, Condition, Setup
from logicfit.values.shares import share
from logicfit.values.simulation import Plate

MAX_CUES = 20
"""The most cues whose combinations are all listed."""

_CELLS_AT_ONCE = 1 << 19


@dataclass(frozen=True)
class Predictions:
    """A family's predictions. Each behavior counts as often as it has models.

    There is one *row* for each condition. In a time course there is one for each condition and
    time: the first condition at each of `setup.times`, then the second, and so on.

    Attributes:
        setup: The cues that vary between the conditions, all readouts, and the times.
        agreement: The share of the rows in which all behaviors agree on every readout.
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
        return tuple(self._each_condition())

    @cached_property
    def mean(self) -> dict[str, list[float]]:
        """For each readout and row, the share of the models that switch it on."""
        total, columns = self.family.behaviors().models, self._models_on(self.conditions)
        shares = {count: share(count, total) for count in set().union(*columns)}
        return {
            name: list(map(shares.__getitem__, column))
            for name, column in zip(self.setup.readouts, columns, strict=True)
        }

    @cached_property
    def variance(self) -> dict[str, list[float]]:
        """For each readout and row, the variance over the models."""
        return {name: [p * (1 - p) for p in means] for name, means in self.mean.items()}

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints. It has the means only for conditions that were given."""
        return {
            "behaviors": len(self.family.behaviors()),
            "conditions": self.total,
            "agreement": self.agreement,
            "complete": self.family.complete,
            "family_complete": self.family.complete,
            **({"times": list(map(float, self.setup.times))} if self.setup.times else {}),
            **({} if self.given is None else {"mean": self.mean, "variance": self.variance}),
        }

    def to_frame(self) -> Any:
        """A pandas frame with the rows and the columns of predictions.csv."""
        import pandas

        return pandas.DataFrame(self.columns())

    def columns(self) -> dict[str, Sequence[float]]:
        """The cues, any time, each readout's mean and then its variance, under caspo's names."""
        times = [list(map(float, self.setup.times)) * self.total] * bool(self.setup.times)
        columns = *self._cues(self.conditions), *times, *self.mean.values(), *self.variance.values()
        return dict(zip(self._header(), columns, strict=True))

    def write(self, file: TextIO, progress: Callable[[int], None] | None = None) -> None:
        """Write predictions.csv in batches. `progress` gets the number of conditions written."""
        conditions, total, setup = (
            self._each_condition(),
            self.family.behaviors().models,
            self.setup,
        )
        csv.writer(file, lineterminator="\n").writerow(header := self._header())
        # The more behaviors there are, the longer each row takes to simulate.
        work = (len(header) + len(self.family.behaviors()) // 100) * setup.steps
        written = 0
        while batch := list(islice(conditions, 1 + _CELLS_AT_ONCE // (1 + work))):
            counts = self._models_on(batch)
            shares = {count: share(count, total) for count in set().union(*counts)}
            means = {count: str(p) for count, p in shares.items()}
            variances = {count: str(p * (1 - p)) for count, p in shares.items()}
            cells = [
                *(map("01".__getitem__, cue) for cue in self._cues(batch)),
                *[list(map(str, setup.times)) * len(batch)] * bool(setup.times),
                *(map(means.__getitem__, column) for column in counts),
                *(map(variances.__getitem__, column) for column in counts),
            ]
            file.write("\n".join([*map(",".join, zip(*cells, strict=True)), ""]))
            if progress:
                progress(written := written + len(batch))

    def _header(self) -> list[str]:
        setup = self.setup
        figures = (f"{kind}:{name}" for kind in ("AVG", "VAR") for name in setup.readouts)
        return [*setup.headers, *[TIME_HEADER] * bool(setup.times), *figures]

    def _each_condition(self) -> Iterator[Condition]:
        if self.given is not None:
            return iter(self.given)
        if (cues := len(self.setup.cues)) > MAX_CUES:
            raise InputError(
                f"{cues} cues have {self.total:,} combinations, and the limit for a table is"
                f" {MAX_CUES} cues. Name the conditions to predict with --conditions FILE"
            )
        return _every_condition(cues)

    def _cues(self, conditions: Sequence[Condition]) -> Iterator[tuple[int, ...]]:
        """Each cue's column."""
        steps = range(self.setup.steps)
        return zip(*(condition for condition in conditions for _ in steps), strict=True)

    def _models_on(self, conditions: Sequence[Condition]) -> list[Sequence[int]]:
        """For each readout and row, the number of models that switch it on."""
        columns = models_on(self.family.behaviors(), Plate(self.setup, conditions))
        if not self.setup.times:
            return columns
        width = len(conditions)
        return [list(chain.from_iterable(c[at::width] for at in range(width))) for c in columns]


def models_on(behaviors: Behaviors, plate: Plate) -> list[Sequence[int]]:
    """For each readout and each bit of the plate, the number of models that switch it on."""
    weights: list[Counter[int]] = [Counter() for _ in plate.setup.readouts]
    for behavior in behaviors:
        for counter, vector in zip(weights, plate.readouts(behavior.model), strict=True):
            counter[vector] += behavior.models
    return [_weighted_sums(counter, plate.width) for counter in weights]


def _weighted_sums(weights: Counter[int], bits: int) -> Sequence[int]:
    """Add weighted vectors exactly, as one long number with a wide digit for each bit."""
    width = weights.total().bit_length() // 8 + 1
    digits, added = bytearray(bits * width), 0
    for vector, weight in weights.items():
        digits[::width] = unpack(vector, bits)
        added += weight * int.from_bytes(digits, "little")
    sums = added.to_bytes(len(digits), "little")
    if width == 1:
        return sums
    return [int.from_bytes(sums[at : at + width], "little") for at in range(0, len(sums), width)]


def _every_condition(cues: int) -> Iterator[Condition]:
    """By the number of cues applied, and then in lexicographic order."""
    for unapplied in reversed(range(cues + 1)):
        for positions in combinations(range(cues), unapplied):
            condition = [1] * cues
            for at in positions:
                condition[at] = 0
            yield tuple(condition)

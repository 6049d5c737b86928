"""Splitting data into folds, and drawing bootstrap samples. Replicates always stay together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import NamedTuple

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.values.dataset import Condition, Dataset

FOLDS = 10


class Point(NamedTuple):
    """What an observation is of: a condition, the step of its time, and the number of a readout."""

    condition: Condition
    step: int
    readout: int


UNITS: dict[str, Callable[[Point], Hashable]] = {
    "experiment": lambda point: point.condition,
    "readout": lambda point: point.readout,
    "time": lambda point: point.step,
    "point": lambda point: point,
}
"""For each way to split the data, what the observations that stay together have in common."""


def observations(dataset: Dataset) -> Iterator[tuple[Point, Decimal]]:
    """Each value that is not missing."""
    for condition, step, values in _rows(dataset):
        for readout, value in enumerate(values):
            if value is not None:
                yield Point(condition, step, readout), value


def units(dataset: Dataset, by: str) -> list[Hashable]:
    """The experiments, readouts, times or points with a value, whatever the order of the rows."""
    if by not in UNITS:
        raise InputError(f"by must be one of {', '.join(UNITS)}, not {by!r}")
    if by == "time" and dataset.setup.steps == 1:
        raise InputError("leaving out a time needs a time course: give several times, or `all`")
    return list(
        dict.fromkeys(map(UNITS[by], sorted({point for point, _ in observations(dataset)})))
    )


def split(dataset: Dataset, by: str, folds: int | None, seed: int) -> list[tuple[Dataset, Dataset]]:
    """The training data and the held-out data of each fold. Both keep the whole setup."""
    found = units(dataset, by)
    folds = max(min(FOLDS, len(found)), 2) if folds is None else whole_number("folds", folds, 2)
    if folds > len(found):
        raise InputError(f"{folds:,} folds need as many {by}s, and the data has {len(found):,}")
    Random(seed).shuffle(found)
    held = [Counter(found[fold::folds]) for fold in range(folds)]
    return [(_repeat(dataset, by, Counter(found) - h), _repeat(dataset, by, h)) for h in held]


def resample(dataset: Dataset, random: Random) -> Dataset:
    """As many experiments as the data has, drawn with replacement."""
    found = units(dataset, "experiment")
    return _repeat(dataset, "experiment", Counter(random.choices(found, k=len(found))))


def _repeat(dataset: Dataset, by: str, repeats: Mapping[Hashable, int]) -> Dataset:
    """The data with each unit's values repeated this often."""
    unit, taken, rows = UNITS[by], [], []
    for row, (condition, step, values) in enumerate(_rows(dataset)):
        copies = [repeats.get(unit(Point(condition, step, at)), 0) for at in range(len(values))]
        for copy in range(max(copies)):
            taken.append(row)
            rows.append(tuple(v if n > copy else None for v, n in zip(values, copies, strict=True)))
    return replace(dataset.take(taken), values=tuple(rows))


def _rows(dataset: Dataset) -> Iterator[tuple[Condition, int, tuple[Decimal | None, ...]]]:
    return zip(dataset.conditions, dataset.row_steps, dataset.values, strict=True)

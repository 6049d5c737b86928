"""Splitting data into folds, and drawing bootstrap samples. Replicates always stay together."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping
from dataclasses import replace
from decimal import Decimal
from random import Random

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.values.dataset import Condition, Dataset

FOLDS = 10
UNITS: dict[str, Callable[[Condition, int], Hashable]] = {
    "experiment": lambda condition, readout: condition,
    "readout": lambda condition, readout: readout,
    "point": lambda condition, readout: (condition, readout),
}


def observations(dataset: Dataset) -> Iterator[tuple[Condition, int, Decimal]]:
    """Each value that is not missing, with its condition and the number of its readout."""
    for condition, values in zip(dataset.conditions, dataset.values, strict=True):
        for readout, value in enumerate(values):
            if value is not None:
                yield condition, readout, value


def units(dataset: Dataset, by: str) -> list[Hashable]:
    """The experiments, readouts or points that have a value, whatever the order of the rows."""
    if by not in UNITS:
        raise InputError(f"by must be one of {', '.join(UNITS)}, not {by!r}")
    points = sorted({(condition, readout) for condition, readout, _ in observations(dataset)})
    return list(dict.fromkeys(UNITS[by](*point) for point in points))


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


def _repeat(dataset: Dataset, by: str, times: Mapping[Hashable, int]) -> Dataset:
    """The data with each unit's values this many times."""
    unit, conditions, rows = UNITS[by], [], []
    for condition, values in zip(dataset.conditions, dataset.values, strict=True):
        copies = [times.get(unit(condition, readout), 0) for readout in range(len(values))]
        for copy in range(max(copies)):
            conditions.append(condition)
            rows.append(tuple(v if n > copy else None for v, n in zip(values, copies, strict=True)))
    return replace(dataset, conditions=tuple(conditions), values=tuple(rows))

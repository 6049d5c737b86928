"""The squared errors of predictions, and of the constants that they are held against."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from math import fsum
from statistics import fmean
from typing import NamedTuple

from logicfit.values.dataset import Dataset
from logicfit.workflows.crossval.resampling import observations

Means = Mapping[str, Sequence[float]]
"""For each readout, the prediction for each row of some data."""


class Loss(NamedTuple):
    """The squared errors of some predictions, on the values as written."""

    squares: float
    observations: int

    @property
    def mse(self) -> float:
        return self.squares / self.observations


def loss(dataset: Dataset, predicted: Means) -> Loss:
    squares = [
        (float(value) - mean) ** 2
        for name, column in zip(
            dataset.setup.readouts, zip(*dataset.values, strict=True), strict=True
        )
        for value, mean in zip(column, predicted[name], strict=True)
        if value is not None
    ]
    return Loss(fsum(squares), len(squares))


def pooled(losses: Sequence[Loss]) -> float:
    """The mean squared error over all the observations of several losses."""
    return fsum(one.squares for one in losses) / sum(one.observations for one in losses)


def constant_losses(training: Dataset, held: Dataset) -> tuple[Loss, Loss]:
    """The held-out loss of the training values' mean, and that of each readout's own mean."""
    seen: dict[str, list[float]] = {name: [] for name in training.setup.readouts}
    for point, value in observations(training):
        seen[training.setup.readouts[point.readout]].append(float(value))
    overall, rows = fmean(v for values in seen.values() for v in values), len(held.values)
    own = {name: [fmean(values or [overall])] * rows for name, values in seen.items()}
    return loss(held, dict.fromkeys(seen, [overall] * rows)), loss(held, own)

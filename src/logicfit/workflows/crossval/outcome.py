"""What cross-validation and the bootstrap find."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import fsum, sqrt
from statistics import fmean, median_low, stdev
from typing import Any, NamedTuple

from logicfit.problem.settings import Settings
from logicfit.values.dataset import Dataset
from logicfit.values.labels import label
from logicfit.values.model import Gate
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
    for _, readout, value in observations(training):
        seen[training.setup.readouts[readout]].append(float(value))
    overall, rows = fmean(v for values in seen.values() for v in values), len(held.values)
    own = {name: [fmean(values or [overall])] * rows for name, values in seen.items()}
    return loss(held, dict.fromkeys(seen, [overall] * rows)), loss(held, own)


@dataclass(frozen=True)
class Fold:
    """The family learned without one fold. It is not `complete` if the time limit cut it short."""

    held_out: Loss
    training: Loss
    models: int
    complete: bool


@dataclass(frozen=True)
class Trial:
    """One choice of settings, on every fold."""

    settings: Settings
    folds: tuple[Fold, ...]

    @property
    def mse(self) -> float:
        """The mean squared error of the families' mean predictions, over all held-out values."""
        return pooled([fold.held_out for fold in self.folds])

    @property
    def standard_error(self) -> float:
        """That of the mean of the folds' errors."""
        return stdev(fold.held_out.mse for fold in self.folds) / sqrt(len(self.folds))

    @property
    def training_mse(self) -> float:
        return pooled([fold.training for fold in self.folds])

    @property
    def models(self) -> int:
        """The size of the median fold's family."""
        return median_low(fold.models for fold in self.folds)

    @property
    def complete(self) -> bool:
        return all(fold.complete for fold in self.folds)


@dataclass(frozen=True)
class Support:
    """What the bootstrap says of one candidate.

    Attributes:
        frequency: The share of the models that have it, on the data as it is.
        confidence: That share, averaged over the samples.
        in_some: The share of the samples in which some model has it.
        in_all: The share of the samples in which every model has it.
    """

    frequency: float
    confidence: float
    in_some: float
    in_all: float


@dataclass(frozen=True)
class Bootstrap:
    """The support of each candidate, the best supported first, under one choice of settings."""

    settings: Settings
    samples: int
    complete: bool
    support: Mapping[Gate, Support]


def support(
    whole: Mapping[Gate, float], samples: Sequence[Mapping[Gate, float]]
) -> dict[Gate, Support]:
    """From the frequencies on the whole data and on each sample, where a missing gate has 0."""
    found = {}
    for gate, frequency in whole.items():
        shares = [sample.get(gate, 0) for sample in samples]
        some, every = fmean(s > 0 for s in shares), fmean(s == 1 for s in shares)
        found[gate] = Support(frequency, fmean(shares), some, every)
    return dict(sorted(found.items(), key=lambda pair: -pair[1].confidence))


@dataclass(frozen=True)
class CrossValidation:
    """Held-out errors for each choice of settings, beside those of predictors that know no logic.

    Attributes:
        by: What the folds hold out: `experiment`, `readout` or `point`.
        constant_mse: The held-out error of the mean of all training values.
        readout_mse: The held-out error of each readout's own training mean.
        fingerprint: That of the inputs.
        notices: What the user should know about the inputs.
    """

    by: str
    seed: int
    trials: tuple[Trial, ...]
    constant_mse: float
    readout_mse: float
    fingerprint: str
    notices: tuple[str, ...] = ()
    bootstrap: Bootstrap | None = None

    @property
    def folds(self) -> int:
        return len(self.trials[0].folds)

    @property
    def best(self) -> Trial:
        """The first trial with the least held-out error. An incomplete one is the last resort."""
        return min(self.trials, key=lambda trial: (not trial.complete, trial.mse))

    @property
    def complete(self) -> bool:
        """Whether every family was proved whole."""
        return all(part.complete for part in (*self.trials, self.bootstrap) if part)

    def trial_rows(self) -> list[dict[str, Any]]:
        """The rows of crossval.csv."""
        best = self.best
        return [
            {
                **_varied(trial.settings),
                "mse": trial.mse,
                "standard_error": trial.standard_error,
                "training_mse": trial.training_mse,
                "constant_mse": self.constant_mse,
                "readout_mse": self.readout_mse,
                "models": trial.models,
                "best": trial is best,
                "complete": trial.complete,
                "by": self.by,
                "folds": self.folds,
                "seed": self.seed,
                "inputs": self.fingerprint,
            }
            for trial in self.trials
        ]

    def bootstrap_rows(self) -> list[dict[str, Any]]:
        """The rows of bootstrap.csv."""
        if (found := self.bootstrap) is None:
            return []
        same: dict[str, Any] = {
            "samples": found.samples,
            "complete": found.complete,
            **_varied(found.settings),
            "inputs": self.fingerprint,
        }
        return [{"mapping": label(g), **vars(one), **same} for g, one in found.support.items()]

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "by": self.by,
            "folds": self.folds,
            "complete": self.complete,
            "mse": self.best.mse,
            "constant_mse": self.constant_mse,
            "readout_mse": self.readout_mse,
            "best": _varied(self.best.settings),
            "trials": self.trial_rows(),
            "bootstrap": self.bootstrap_rows(),
        }


def _varied(settings: Settings) -> dict[str, float]:
    fits = {"fit": float(settings.fit), "fit_abs": float(settings.fit_abs)}
    return {"length": settings.length, **fits, "size": settings.size}

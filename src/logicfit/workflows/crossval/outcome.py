"""What cross-validation finds."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from math import sqrt
from statistics import median_low, stdev
from typing import Any

from logicfit.problem.settings import Settings
from logicfit.values.labels import label
from logicfit.workflows.crossval.bootstrap import Bootstrap
from logicfit.workflows.crossval.losses import Loss, pooled

VARIED = ("length", "fit", "fit_abs", "size", "penalty", "delay")
"""The settings that may be given as lists."""


@dataclass(frozen=True)
class Fold:
    """The family learned without one fold. It is not `complete` if the time limit cut it short.

    Attributes:
        constant: The held-out loss of the mean of all training values.
        readout_constant: The held-out loss of each readout's own training mean.
    """

    held_out: Loss
    training: Loss
    models: int
    complete: bool
    constant: Loss
    readout_constant: Loss


@dataclass(frozen=True)
class Trial:
    """One choice of settings, on the `folds` that were finished out of those `planned`."""

    settings: Settings
    folds: tuple[Fold, ...]
    planned: int

    @property
    def mse(self) -> float:
        """The mean squared error of the families' mean predictions, over all held-out values."""
        return pooled([fold.held_out for fold in self.folds])

    @property
    def standard_error(self) -> float | None:
        """That of the mean of the folds' errors. None if a stop left only one fold."""
        errors = [fold.held_out.mse for fold in self.folds]
        return stdev(errors) / sqrt(len(errors)) if errors[1:] else None

    @property
    def training_mse(self) -> float:
        return pooled([fold.training for fold in self.folds])

    @property
    def constant_mse(self) -> float:
        """The error of the mean of all training values, on the same folds."""
        return pooled([fold.constant for fold in self.folds])

    @property
    def readout_mse(self) -> float:
        """The error of each readout's own training mean, on the same folds."""
        return pooled([fold.readout_constant for fold in self.folds])

    @property
    def beats_constant(self) -> bool:
        """Whether it predicts better than both of those."""
        return self.mse < min(self.constant_mse, self.readout_mse)

    @property
    def models(self) -> int:
        """The size of the median fold's family."""
        return median_low(fold.models for fold in self.folds)

    @property
    def complete(self) -> bool:
        """Whether every fold was finished, and its family proved whole."""
        return len(self.folds) == self.planned and all(fold.complete for fold in self.folds)


@dataclass(frozen=True)
class CrossValidation:
    """Held-out errors for each choice of settings, beside those of predictors that know no logic.

    Attributes:
        by: What the folds hold out: `experiment`, `readout`, `time` or `point`.
        fingerprint: That of the inputs.
        input_notices: What the user should know about the inputs.
        stopped: `interrupt` if Ctrl-C ended the work early, and otherwise None.
    """

    by: str
    seed: int
    trials: tuple[Trial, ...]
    fingerprint: str
    input_notices: tuple[str, ...] = ()
    bootstrap: Bootstrap | None = None
    stopped: str | None = None

    @property
    def folds(self) -> int:
        return self.trials[0].planned

    @property
    def best(self) -> Trial:
        """The first trial with the least held-out error. An incomplete one is the last resort.

        It is only the best of those tried: see its `beats_constant`.
        """
        return min(self.trials, key=lambda one: (not one.complete, -len(one.folds), one.mse))

    @property
    def constant_mse(self) -> float:
        """The held-out error of the mean of all training values."""
        return self.best.constant_mse

    @property
    def readout_mse(self) -> float:
        """The held-out error of each readout's own training mean."""
        return self.best.readout_mse

    @property
    def complete(self) -> bool:
        """Whether every family was learned and proved whole."""
        parts = (part for part in (*self.trials, self.bootstrap) if part)
        return not self.stopped and all(part.complete for part in parts)

    @property
    def warning(self) -> str | None:
        """A sentence that says so if even the best trial predicts no better than a constant."""
        if (best := self.best).beats_constant:
            return None
        rival = "a constant" if best.constant_mse <= best.mse else "a constant per readout"
        return (
            f"the logic predicts held-out data no better than {rival} does, even with the best"
            " settings tried. `logicfit diagnose` can show why"
        )

    @property
    def notices(self) -> tuple[str, ...]:
        """What the user should know: about the inputs, and any `warning`."""
        return (*self.input_notices, *filter(None, [self.warning]))

    def trial_rows(self) -> list[dict[str, Any]]:
        """The rows of crossval.csv."""
        best = self.best
        return [
            {
                **_varied(trial.settings),
                "mse": trial.mse,
                "standard_error": trial.standard_error,
                "training_mse": trial.training_mse,
                "constant_mse": trial.constant_mse,
                "readout_mse": trial.readout_mse,
                "models": trial.models,
                "best": trial is best,
                "beats_constant": trial.beats_constant,
                "complete": trial.complete,
                "by": self.by,
                "folds": self.folds,
                "finished_folds": len(trial.folds),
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

    def to_frame(self) -> Any:
        """A pandas frame with the rows of crossval.csv."""
        import pandas

        return pandas.DataFrame(self.trial_rows())

    def bootstrap_frame(self) -> Any:
        """A pandas frame with the rows of bootstrap.csv. It is empty without a bootstrap."""
        import pandas

        return pandas.DataFrame(self.bootstrap_rows())

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "by": self.by,
            "folds": self.folds,
            "complete": self.complete,
            "stopped": self.stopped,
            "mse": self.best.mse,
            "constant_mse": self.constant_mse,
            "readout_mse": self.readout_mse,
            "beats_constant": self.best.beats_constant,
            "best": _varied(self.best.settings),
            "notices": list(self.notices),
            "trials": self.trial_rows(),
            "bootstrap": self.bootstrap_rows(),
        }


def _varied(settings: Settings) -> Mapping[str, float]:
    """The settings that may vary, as JSON numbers."""
    values = {name: getattr(settings, name) for name in VARIED}
    return {name: v if isinstance(v, int) else float(v) for name, v in values.items()}

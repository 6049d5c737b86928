"""Running the shuffles, and what they show."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from decimal import Decimal
from math import inf
from typing import NamedTuple

from logicfit.problem.problem import Problem
from logicfit.solving.backend import Run
from logicfit.workflows.crossval.runner import Runner
from logicfit.workflows.diagnose.narrowing import Objective
from logicfit.workflows.diagnose.trials import Outcome, Trial


class Comparison(NamedTuple):
    """A permutation test of the fit.

    Attributes:
        as_good: How many shuffles have a model that fits at least as well as the best model.
        undecided: How many were stopped before that was known.
        p_value: Counts the undecided shuffles as good, so that it is never too small.
    """

    shuffles: int
    as_good: int
    undecided: int
    p_value: float


class Chance(NamedTuple):
    """What the best repair gains where the residuals are shuffled, so that no repair is real.

    Attributes:
        gain: The greatest gain in any finished trial. A trial solves only its most promising
            changes, so this is an estimate, and chance can gain more.
    """

    trials: int
    finished: int
    gain: int | Decimal


@dataclass
class Shuffles:
    """The trials of some kinds. A later search takes up those that an earlier one left open.

    Attributes:
        trial: Makes the trial of a kind and a number, to be stopped at a time.
    """

    kinds: Sequence[str]
    count: int
    trial: Callable[[str, int, float | None], Trial]
    jobs: int | None
    scheduler: str | None
    _outcomes: dict[tuple[str, int], Outcome] = field(init=False)

    def __post_init__(self) -> None:
        self._outcomes = {(k, n): Outcome() for n in range(self.count) for k in self.kinds}

    def open(self) -> list[tuple[str, int]]:
        return [key for key, outcome in self._outcomes.items() if not outcome.complete]

    def search(self, run: Run, needed: float, progress: Callable[[int, int], None]) -> None:
        """Run the open trials. Each may take the `needed` seconds, even if later ones get none."""
        keys, left = self.open(), run.remaining
        until = None if left is None else time.time() + left
        # Trials differ much in their time, so each may take several times an equal share.
        limit = inf if left is None else round(max(needed, 4 * left / len(keys)), 3)
        answers: dict[int, Outcome] = {}
        try:
            with ExitStack() as stack:
                runner = Runner(stack, self.jobs, self.scheduler, limit, len(keys), progress)
                runner.run([self.trial(*key, until) for key in keys], answers)
        finally:
            for at, new in answers.items():
                old = self._outcomes[keys[at]]
                uppers = (upper for upper in (old.upper, new.upper) if upper is not None)
                lower = max(old.lower, new.lower)
                self._outcomes[keys[at]] = Outcome(lower, min(uppers, default=None), new.complete)

    def comparison(self, kind: str, objective: Objective) -> Comparison | None:
        """The test of a model with this objective. None if no shuffles were asked for."""
        if not (outcomes := [self._outcomes[kind, number] for number in range(self.count)]):
            return None
        as_good = sum(one.upper is not None and one.upper <= objective for one in outcomes)
        not_worse = sum(one.lower <= objective for one in outcomes)
        p_value = (1 + not_worse) / (1 + self.count)
        return Comparison(self.count, as_good, not_worse - as_good, p_value)

    def chance(self, problem: Problem) -> Chance | None:
        """The greatest gain over the trials. None if there are none."""
        if not (outcomes := self._outcomes.values()):
            return None
        gain = problem.reported(max(one.lower for one in outcomes))
        return Chance(self.count, sum(one.complete for one in outcomes), gain)

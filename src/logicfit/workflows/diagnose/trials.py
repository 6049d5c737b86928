"""One shuffle and its search, as a task that a worker can run."""

from __future__ import annotations

import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.family.loading import TooLarge
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import Settings
from logicfit.solving.backend import Backend, Run, Stopped, start_run
from logicfit.solving.plugins import get_backend
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit.workflows.diagnose.floors import Floors
from logicfit.workflows.diagnose.narrowing import Interval, Objective, narrow
from logicfit.workflows.diagnose.ranking import Ranking
from logicfit.workflows.diagnose.shuffling import (
    shuffled_data,
    shuffled_network,
    shuffled_residuals,
)
from logicfit.workflows.questions.questions import Questions

_TRIED = 3
"""How many changes are solved for a gain by chance. Proving the best would take far longer."""


class Outcome(NamedTuple):
    """What a trial proved of its figure: that it is from `lower` to `upper`, which may be unknown.

    Attributes:
        complete: Whether that answers the trial's question.
    """

    lower: Objective = 0
    upper: Objective | None = None
    complete: bool = False


@dataclass(frozen=True, eq=False)
class Trial:
    """One shuffle.

    Attributes:
        kind: What is shuffled. For `data` and `network`, the figure is the optimum, and the
            question is whether that is as good as `objective`. For `residuals`, the figure is the
            gain of the best repair.
        network: The user's network, and `compressed` is that of the problem.
        selection: The best model of the problem itself, and `objective` is its objective.
        until: The `time.time()` at which to stop, if any.
    """

    kind: str
    number: int
    seed: int
    network: Network
    compressed: Network
    dataset: Dataset
    settings: Settings
    selection: int
    objective: Objective
    backend: str | Backend
    options: Mapping[str, object] | None
    any_node: bool
    threads: int
    until: float | None

    def __call__(self, time_limit: float | None = None) -> Outcome:
        limits = [time_limit, None if self.until is None else max(0.0, self.until - time.time())]
        seconds = min((limit for limit in limits if limit is not None), default=None)
        run = start_run(seconds and round(seconds, 3), self.threads, self.seed)
        backend = get_backend(self.backend, self.options)
        # A shuffled network can be too large to solve. Then nothing is proved of it.
        with suppress(Stopped, TooLarge, InputError):
            run.check()
            figure = self._gain if self.kind == "residuals" else self._optimum
            return figure(self.problem(), backend, run)
        return Outcome()

    def problem(self) -> Problem:
        """The shuffled problem, which depends on nothing but the kind, the number and the seed."""
        random = Random(f"{self.kind} {self.seed} {self.number}")
        if self.kind == "network":
            # Demands name edges that are gone. Without them, a shuffle can only fit better.
            free = replace(self.settings, compress="none", require=(), forbid=(), constraints=())
            network = shuffled_network(self.compressed, self.dataset.setup, random)
            return compile_problem(network, self.dataset, free)
        if self.kind == "data":
            dataset = shuffled_data(self.dataset, random)
        else:
            problem = compile_problem(self.network, self.dataset, self.settings)
            dataset = shuffled_residuals(problem, self.selection, random)
        return compile_problem(self.network, dataset, self.settings)

    def _optimum(self, problem: Problem, backend: Backend, run: Run) -> Outcome:
        def decided(known: Interval) -> bool:
            as_good = known.upper is not None and known.upper <= self.objective
            return as_good or known.lower > self.objective

        if not decided(known := Interval(Floors(problem).total)):
            questions = Questions(problem, backend, run)
            program = replace(questions.program, objectives=questions.program.objectives[:1])
            known = narrow(questions.backend, program, run, decided)
            if known.proved and known.upper is None:
                # It has no model at all, and so none that is as good.
                known = Interval(self.objective + 1)
        return Outcome(known.lower, known.upper, decided(known))

    def _gain(self, problem: Problem, backend: Backend, run: Run) -> Outcome:
        optimum = Questions(problem, backend, run).optimum()
        assert optimum, "the values of the data do not decide whether there is a model"
        ranking = Ranking(self.network, Floors(problem), optimum, backend, 1, 1, self.any_node)
        ranking.try_promising(_TRIED, run)
        best = min([optimum.objective, *(one.objective for one in ranking.listed)])
        run.check()
        return Outcome(optimum.objective - best, complete=True)

"""The stages of a diagnosis, and how they share the time."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from time import perf_counter
from typing import Any, NamedTuple

from logicfit.formats.inputs import Inputs
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.plugins import get_backend
from logicfit.workflows.diagnose.diagnosis import Diagnosis, Repair
from logicfit.workflows.diagnose.floors import Floors
from logicfit.workflows.diagnose.narrowing import share_of, until_time_is_up
from logicfit.workflows.diagnose.ranking import Ranking, Solved
from logicfit.workflows.diagnose.readouts import ReadoutFits
from logicfit.workflows.diagnose.shuffles import Chance, Shuffles
from logicfit.workflows.diagnose.split import split_error
from logicfit.workflows.diagnose.trials import Trial
from logicfit.workflows.questions.findings import common_fields
from logicfit.workflows.questions.questions import Questions, Step

_ROUNDS = 3
"""A stage that ran out of its share of the time is taken up again, with what the others left."""


class Plan(NamedTuple):
    """The arguments of `diagnose` that its stages need."""

    shuffles: int
    repairs: int | None
    per_node: int
    any_node: bool
    jobs: int | None
    scheduler: str | None
    backend: str | Backend
    options: Mapping[str, object] | None


class _Stage(NamedTuple):
    """Part of the work, whose share of the time goes by `weight` among the unfinished stages."""

    name: str
    weight: int
    unfinished: Callable[[], object]
    work: Callable[[Run], None]


@dataclass
class Work:
    """One diagnosis. Its `result` has what is known, at any time."""

    inputs: Inputs
    questions: Questions
    plan: Plan
    optimized: bool = False
    ranking: Ranking | None = None
    seconds: dict[str, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        plan, workers = self.plan, (self.plan.jobs, self.plan.scheduler)
        self.floors = Floors(self.questions.problem)
        self.fits = ReadoutFits(self.questions, self.floors)
        self.tests = Shuffles(("data", "network"), plan.shuffles, self._trial, *workers)
        self.luck = Shuffles(("residuals",), plan.shuffles, self._trial, *workers)

    def run(self) -> None:
        """Work through the stages.

        Raises:
            Stopped: Some stage is unfinished.
        """
        questions, whole = self.questions, self.questions.run
        stages = [
            _Stage("optimum", 12, lambda: not self.optimized, self._find_optimum),
            _Stage("readouts", 2, lambda: questions.known and self.fits.unproved(), self._split),
            _Stage("shuffles", 3, lambda: questions.known and self.tests.open(), self._shuffle),
            _Stage("repairs", 6, self._lacks_repairs, self._repair),
            _Stage("chance", 2, self._lacks_chance, self._try_chance),
        ]
        for _ in range(_ROUNDS):
            for at, stage in enumerate(stages):
                if stage.unfinished():
                    whole.check()
                    # A stage that has not had its first turn may only be waiting for this one.
                    later = [s for s in stages[at:] if s.unfinished() or s.name not in self.seconds]
                    self._spend(stage, share_of(whole, stage.weight / sum(s.weight for s in later)))
                self.seconds.setdefault(stage.name, 0.0)
        if any(stage.unfinished() for stage in stages):
            raise Stopped("time-limit" if whole.deadline else "out-of-memory")

    def result(self) -> Diagnosis:
        found: dict[str, Any] = {}
        if known := self.questions.known:
            found = vars(split_error(self.fits)) | {
                "shuffled_data": self.tests.comparison("data", known[0].objective),
                "shuffled_networks": self.tests.comparison("network", known[0].objective),
            }
        if ranking := self.ranking:
            chance = self.luck.chance(self.floors.problem) if ranking.listed else None
            found |= {
                "repairs": [self._described(ranking, one, chance) for one in ranking.listed],
                "considered_repairs": ranking.considered,
                "open_repairs": len(ranking.open()),
                "chance": chance,
            }
        return Diagnosis(
            **common_fields(self.questions),
            **found,
            inputs=self.inputs,
            network=self.inputs.network,
            seconds=self.seconds,
        )

    def _spend(self, stage: _Stage, run: Run) -> None:
        started = perf_counter()
        try:
            with until_time_is_up():
                stage.work(run)
        finally:
            self.seconds[stage.name] = self.seconds.get(stage.name, 0) + perf_counter() - started

    def _say(self, words: str) -> None:
        self.questions.on_step(Step(words))

    def _find_optimum(self, run: Run) -> None:
        # A conflict that was left from an earlier turn may not be a smallest one.
        self.questions.run, self.questions.conflict = run, ()
        self.questions.optimum()
        self.optimized = True

    def _split(self, run: Run) -> None:
        self._say("fitting each readout alone")
        self.fits.search(run)

    def _shuffle(self, run: Run) -> None:
        self._run_trials(self.tests, "shuffles", run, searches=3)

    def _try_chance(self, run: Run) -> None:
        self._run_trials(self.luck, "trials of what chance gains", run, searches=10)

    def _run_trials(self, shuffles: Shuffles, noun: str, run: Run, searches: int) -> None:
        """A trial is expected to take at most as long as this many searches for the optimum."""

        def progress(done: int, total: int) -> None:
            self._say(f"{done:,} of {total:,} {noun}")
            run.tick()

        progress(0, len(shuffles.open()))
        shuffles.search(run, 1 + searches * self.seconds["optimum"], progress)

    def _lacks_repairs(self) -> bool:
        best, proved, _ = self.questions.answer(())
        wanted = self.plan.repairs != 0 and proved and best is not None
        return wanted and (self.ranking is None or bool(self.ranking.open()))

    def _lacks_chance(self) -> bool:
        return bool(self.ranking and self.ranking.listed and self.luck.open())

    def _repair(self, run: Run) -> None:
        plan = self.plan
        ranking = self.ranking = self.ranking or Ranking(
            self.inputs.network,
            self.floors,
            self.questions.known[0],
            get_backend(plan.backend, plan.options),
            plan.repairs or 0,
            plan.per_node,
            plan.any_node,
            {readout: self.fits.known(readout).lower for readout in self.floors.readouts},
        )
        said = 0.0

        def tick() -> None:
            nonlocal said
            if perf_counter() > said + 0.2:
                said = perf_counter()
                self._say(f"repairs: {len(ranking.open()):,} of {ranking.considered:,} are open")
            run.tick()

        ranking.search(replace(run, tick=tick))

    def _trial(self, kind: str, number: int, until: float | None) -> Trial:
        problem, run, best = self.floors.problem, self.questions.run, self.questions.known[0]
        return Trial(
            kind=kind,
            number=number,
            seed=run.seed,
            network=self.inputs.network,
            compressed=problem.network,
            dataset=problem.dataset,
            settings=problem.settings,
            selection=best.selection,
            objective=best.objective,
            backend=self.plan.backend,
            options=self.plan.options,
            any_node=self.plan.any_node,
            threads=run.threads,
            until=until,
        )

    def _described(self, ranking: Ranking, one: Solved, chance: Chance | None) -> Repair:
        gain = self.floors.problem.reported(ranking.optimum.objective - one.objective)
        beats = None
        if chance and gain <= chance.gain:
            beats = False
        elif chance and chance.finished == chance.trials:
            beats = True
        return Repair(*one.change, one.model, gain, tuple(ranking.ties(one)), beats)

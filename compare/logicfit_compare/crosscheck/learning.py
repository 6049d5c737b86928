"""`compare`: do the backends learn the same family, and if not, which is wrong?

No solver is trusted and no vote is taken. A model is scored again from the definitions, and then
counts against whoever gave it wrongly, or whoever claimed that there is no such model.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from fractions import Fraction
from itertools import permutations
from math import isclose
from typing import Any

from logicfit import Model, Settings, read_inputs
from logicfit.formats.inputs import DataSource, NetworkSource, Time
from logicfit.testing.brute_force import judge_of
from logicfit.testing.definitions import Judge, Score
from logicfit.testing.instances import Instance
from logicfit.workflows.learn.learn import MAX_MODELS
from logicfit_compare.crosscheck.answers import Answer, answer_of, oracle_answer
from logicfit_compare.crosscheck.entrants import ORACLE, Backends, Contest, Entrant, entrants
from logicfit_compare.crosscheck.verdicts import Comparison


def compare(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    backends: Backends = None,
    options: Mapping[str, object] | None = None,
    cell_line: str | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    one: bool = False,
    count: bool = False,
    behaviors: bool = False,
    max_models: int = MAX_MODELS,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_start: Callable[[str], None] | None = None,
    **settings: Any,
) -> Comparison:
    """Learn with several backends, and check that their optima and whole families agree.

    The other arguments are those of `logicfit.learn`. Limits apply to each run.

    Args:
        backends: By default, all that can run. `ilp:solver=highs` gives one its own options, and
            `oracle` is brute force, for small problems.
        options: Each goes to every backend that has it.
        on_start: Called with each backend's label before it runs.
        settings: The fields of `logicfit.Settings`, such as `fit` and `size`.
    """
    if unknown := settings.keys() - {known.name for known in fields(Settings)}:
        raise TypeError(f"compare() got an unexpected keyword argument {min(unknown)!r}")
    chosen, notices = entrants(backends, options)
    inputs = read_inputs(network, data, time, cell_line=cell_line, rename=rename, ignore=ignore)
    contest = Contest(chosen, time_limit, on_start)
    instance = Instance(inputs.network, inputs.dataset, Settings(**settings))
    scope = {"one": one, "count": count, "max_models": max_models}
    hold(contest, instance, behaviors=behaviors, threads=threads, seed=seed, **scope)
    return contest.comparison([*inputs.notices, *notices])


def assert_agree(
    network: NetworkSource, data: DataSource, time: Time = None, **keywords: Any
) -> Comparison:
    """`compare`, for a test: an AssertionError with the whole verdict unless all agree."""
    __tracebackhide__ = True
    comparison = compare(network, data, time, **keywords)
    if comparison.interrupted:
        raise KeyboardInterrupt
    if not comparison.agree:
        raise AssertionError(f"the backends are not shown to agree\n{comparison}")
    return comparison


def hold(contest: Contest, instance: Instance, behaviors: bool, **keywords: Any) -> None:
    """Run a contest on a learning problem, and record each fault in it."""

    def attempt(entrant: Entrant) -> Answer:
        if entrant.backend == ORACLE:
            return oracle_answer(instance, behaviors)
        solver, limit = entrant.solver(), contest.time_limit
        return answer_of(
            instance.learn(backend=solver, behaviors=behaviors, time_limit=limit, **keywords)
        )

    sides: list[_Side] = []
    for label, answer in contest.results(attempt, Answer.figures):
        if twin := next((side for side in sides if answer.same_as(side.answer)), None):
            twin.labels.append(label)
        else:
            sides.append(_Side(answer, [label]))
        # One family is kept for each distinct answer, and no other through the next run.
        del answer
    if sides:
        judge = judge_of(instance.network, instance.dataset, instance.settings)
        _Trial(contest, judge).examine(sides)


@dataclass(eq=False)
class _Side:
    """The backends that gave one answer."""

    answer: Answer
    labels: list[str]
    sound: bool = field(default=True, init=False)

    @property
    def name(self) -> str:
        return " and ".join(self.labels)


@dataclass
class _Trial:
    contest: Contest
    judge: Judge

    def examine(self, sides: list[_Side]) -> None:
        for side in sides:
            if family := side.answer.family:
                for model in dict.fromkeys((family[0], family[-1])):
                    self._admits(side, model)
        found = {side: side.answer.family[0] for side in sides if side.sound and side.answer.family}
        if not found:
            return
        finder = min(found, key=lambda side: _claimed(found[side]))
        best = found[finder]
        better = f"{finder.name} found a model with {_claimed(best)}"
        for side in sides:
            if side.answer.proved and side in found and _claimed(found[side]) > _claimed(best):
                claim = f"it claimed that {_claimed(found[side])} is optimal"
                self._blame(side, "false-optimum", f"{claim}, but {better}", best)
            elif side.sound and side.answer.bound > _claimed(best).error:
                claim = f"it claimed that no error is below {side.answer.bound}"
                self._blame(side, "false-bound", f"{claim}, but {better}", best)
        most = self.judge.limits(_claimed(best))
        proved = [side for side in found if side.sound and side.answer.proved]
        for side in proved:
            self._admits(side, side.answer.family[-1], most)
        for side, other in permutations(proved, 2):
            if other.answer.family.complete:
                self._confront(side, other, most)
        self._check_behaviors([s for s in proved if s.sound and s.answer.family.complete])

    def _confront(self, side: _Side, other: _Side, most: Score) -> None:
        """Look for a model that one side has and the other, which claims to have all, lacks."""
        model = side.answer.beyond(other.answer)
        if model is None or not self._admits(side, model, most):
            return
        score = self.judge.score(model.gates)
        if side.answer.repeats(model):
            self._blame(side, "invalid", f"it listed a model with {score} twice", model)
        else:
            reason = f"it claimed a complete family, but lacks a model with {score}"
            self._blame(other, "lost", f"{reason} that {side.name} found", model)

    def _admits(self, side: _Side, model: Model, most: Score | None = None) -> bool:
        """Whether a side's model is what the side says. If not, the side is blamed."""
        if complaint := self._complaint(model, most):
            self._blame(side, "invalid", complaint, model)
        return not complaint

    def _complaint(self, model: Model, most: Score | None) -> str | None:
        if flaw := self.judge.flaw(model.gates):
            return f"it gave gates that are no model: {flaw}"
        score = self.judge.score(model.gates)
        if model.error is not None and score != _claimed(model):
            return f"it gave {_claimed(model)} for a model with {score}"
        if model.mse is not None and not isclose(model.mse, mse := self.judge.mse(model.gates)):
            return f"it gave mse {model.mse} for a model with mse {float(mse)}"
        if most and (score.error > most.error or score.size > most.size):
            return f"it gave a model with {score}, but the family ends at {most}"
        return None

    def _check_behaviors(self, sides: list[_Side]) -> None:
        """These have the same models. Truth tables settle a difference in their behaviors."""
        counted = {s: s.answer.behaviors for s in sides if s.answer.behaviors is not None}
        if len({tuple(counts) for counts in counted.values()}) > 1:
            tables = Counter(self.judge.behavior(m.gates) for m in sides[0].answer.family)
            for side, counts in counted.items():
                if counts != (right := sorted(tables.values())):
                    reason = f"its behaviors have {counts} models, but truth tables give {right}"
                    self._blame(side, "behaviors", reason, None)

    def _blame(self, side: _Side, kind: str, reason: str, witness: Model | None) -> None:
        side.sound = False
        for label in side.labels:
            self.contest.blame(label, kind, reason, witness)


def _claimed(model: Model) -> Score:
    return Score(Fraction(model.error or 0), model.size)

"""`compare`: do the backends learn the same family, and if not, which is wrong?"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, Unpack

from logicfit import read_inputs
from logicfit.formats.inputs import DataSource, NetworkSource, Time
from logicfit.problem.settings import split_settings
from logicfit.testing.brute_force import judge_of
from logicfit.testing.instances import Instance
from logicfit.workflows.learn.learn import LearnKeywords
from logicfit_compare.crosscheck.answers import Answer, answer_of, oracle_answer
from logicfit_compare.crosscheck.entrants import ORACLE, Backends, Contest, Entrant, entrants
from logicfit_compare.crosscheck.trial import Side, Trial
from logicfit_compare.crosscheck.verdicts import Comparison


def compare(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    backends: Backends = None,
    options: Mapping[str, object] | None = None,
    one: bool = False,
    count: bool = False,
    behaviors: bool = False,
    max_models: int | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_start: Callable[[str], None] | None = None,
    **keywords: Unpack[LearnKeywords],
) -> Comparison:
    """Learn with several backends, and check that their optima and whole families agree.

    The other arguments are those of `logicfit.learn`. Limits apply to each run.

    Args:
        backends: By default, all that can run. `ilp:solver=highs` gives one its own options, and
            `oracle` is brute force, for small problems.
        options: Each goes to every backend that has it.
        on_start: Called with each backend's label before it runs.
        keywords: The fields of `Settings`, such as `fit`, and the keywords of `read_inputs`.
    """
    settings, reading = split_settings(keywords)
    chosen, notices = entrants(backends, options)
    inputs = read_inputs(network, data, time, **reading)
    contest = Contest(chosen, time_limit, on_start)
    instance = Instance(inputs.network, inputs.dataset, settings)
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

    sides: list[Side] = []
    for label, answer in contest.results(attempt, Answer.figures):
        if twin := next((side for side in sides if answer.same_as(side.answer)), None):
            twin.labels.append(label)
        else:
            sides.append(Side(answer, [label]))
        # One family is kept for each distinct answer, and no other through the next run.
        del answer
    if sides:
        judge = judge_of(instance.network, instance.dataset, instance.settings)
        Trial(contest, judge).examine(sides)

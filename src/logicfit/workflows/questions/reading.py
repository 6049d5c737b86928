"""From a user's arguments to a problem that is ready for questions."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Mapping

from logicfit.formats.inputs import (
    DataSource,
    Inputs,
    NetworkSource,
    ReadingKeywords,
    Time,
    read_inputs,
)
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import ProblemKeywords, split_settings
from logicfit.solving.backend import Backend, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.workflows.questions.questions import Questions, Step


class QuestionKeywords(ProblemKeywords, ReadingKeywords, total=False):
    """The keywords of `learn` that bear on the optimum and on the search for it."""

    backend: str | Backend
    options: Mapping[str, object] | None
    time_limit: float | None
    threads: int
    seed: int
    on_read: Callable[[Inputs, Problem], None] | None
    progress: Callable[[Step], None] | None


def read_questions(
    network: NetworkSource, data: DataSource, time: Time, keywords: QuestionKeywords
) -> tuple[Inputs, Questions]:
    """Read the inputs and compile them. The time limit counts from when they have been read."""
    settings, others = split_settings(keywords)
    backend = get_backend(others.pop("backend", DEFAULT_BACKEND), others.pop("options", None))
    limits = {key: others.pop(key) for key in ("time_limit", "threads", "seed") if key in others}
    on_read, progress = others.pop("on_read", None), others.pop("progress", None)
    inputs = read_inputs(network, data, time, **others)
    latest = deque([Step("the optimum")], maxlen=1)
    run = start_run(**limits, report=(lambda: progress(latest[0])) if progress else None)
    problem = compile_problem(inputs.network, inputs.dataset, settings)
    if on_read:
        on_read(inputs, problem)
    return inputs, Questions(problem, backend, run, latest.append)

"""The Pareto front of error against size, by the epsilon-constraint method.

It starts at the optimum. Each next point is the optimum among the models that are smaller than the
last point, so there is one question for each point.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Unpack

from logicfit.compiling.program import Bound, Sum
from logicfit.drawing.figure import Figure
from logicfit.formats.inputs import DataSource, NetworkSource, Time
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run
from logicfit.values.model import Model
from logicfit.workflows.front.plot import front_figure
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.questions.findings import Findings, common_fields, figures
from logicfit.workflows.questions.questions import Known, Question, Questions
from logicfit.workflows.questions.reading import QuestionKeywords, read_questions


@dataclass(frozen=True, kw_only=True)
class Front(Findings):
    """Each size at which the least error falls, up to the optimum.

    Attributes:
        points: A model for each proved point, the smallest first. If the work was stopped, these
            are the front's largest points, with none missing between them.
        unproved: If the work was stopped, the best models that were found at smaller sizes.
    """

    FILES = ("front.json", "front.csv", "front.svg")
    COLUMNS = ("size", "error", "mse", "proved")

    points: tuple[Model, ...]
    unproved: tuple[Model, ...]

    def rows(self) -> list[dict[str, Any]]:
        kinds = (self.unproved, False), (self.points, True)
        return [figures(model) | {"proved": proved} for some, proved in kinds for model in some]

    def summary(self) -> dict[str, Any]:
        rows, first = self.rows(), len(self.unproved)
        return super().summary() | {"front": rows[first:], "unproved": rows[:first]}

    def figure(self) -> Figure:
        """The plot of error against size."""
        return front_figure(self.summary())

    def _repr_svg_(self) -> str:
        return self.figure().svg

    def _write(self, paths: Sequence[Path]) -> None:
        super()._write(paths)
        self.figure().save(paths[2])


def front(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    **keywords: Unpack[QuestionKeywords],
) -> Front:
    """Find each size at which the least error falls, up to the optimum, and a model for each.

    A penalty only decides where the front ends. A time limit or Ctrl-C ends the work early, with
    the points that were proved by then.

    Args:
        keywords: As for `evidence`.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    inputs, questions = read_questions(network, data, time, keywords)
    return replace(_front(questions), inputs=inputs)


def front_of(problem: Problem, backend: Backend, run: Run) -> Front:
    """The same for a compiled problem, such as a result's."""
    return _front(Questions(problem, backend, run))


@collecting_rarely
def _front(questions: Questions) -> Front:
    problem, unpenalized = questions.problem, questions
    if problem.price:
        settings = replace(problem.settings, penalty=0)
        unpenalized = replace(questions, problem=replace(problem, settings=settings))
    points: list[Known] = []
    asked: list[Question] = []
    with questions.until_stopped():
        point = questions.optimum()
        while point:
            points.append(point)
            if not point.size:
                break
            wiring, limit = Wiring.of(unpenalized.program), point.size - 1
            asked.append((Bound(wiring.objectives.size, limit),))
            words = f"below size {problem.reported_size(point.size)}"
            point = unpenalized.ask(asked[-1], words, (Bound(_inputs_used(wiring), limit),))
    # A later point may refute an earlier one, which only a wrong backend allows. `answer` raises.
    for one in points:
        questions.keep(one.solution)
    for question in asked:
        unpenalized.answer(question)
    met = [*questions.known, *unpenalized.known]
    unproved = _undominated(one for one in met if not points or one.size < points[-1].size)
    return Front(
        points=tuple(map(questions.model, reversed(points))),
        unproved=tuple(map(questions.model, unproved)),
        **common_fields(questions),
    )


def _inputs_used(wiring: Wiring) -> Sum:
    """The size, but with an input that several gates of a rule share counted once.

    It has a term for each input where the size has one for each candidate, so a solver reasons
    about a bound on it several times faster.
    """
    problem = wiring.problem
    return Sum(
        tuple(
            (problem.sizes[node.gates[1 << at]], literal)
            for node, uses in zip(problem.nodes, wiring.uses, strict=True)
            for at, literal in enumerate(uses)
        )
    )


def _undominated(models: Iterable[Known]) -> list[Known]:
    kept: list[Known] = []
    for model in sorted(models, key=lambda one: (one.size, one.error)):
        if not kept or model.error < kept[-1].error:
            kept.append(model)
    return kept

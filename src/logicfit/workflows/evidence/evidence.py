"""For each edge, the optimum when that edge is forbidden."""

from __future__ import annotations

from dataclasses import dataclass, replace
from decimal import Decimal
from math import inf
from pathlib import Path
from typing import Any, Unpack

from logicfit.formats.common.reading import FilePath
from logicfit.formats.inputs import DataSource, NetworkSource, Time
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Backend, Run, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.values.model import Model
from logicfit.values.network import Edge
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.learn.result import plain
from logicfit.workflows.questions.findings import Findings, common_fields, saved_summary, scores
from logicfit.workflows.questions.questions import Known, Questions
from logicfit.workflows.questions.reading import QuestionKeywords, read_questions


@dataclass(frozen=True)
class EdgeEvidence:
    """What is known of the models that lack one edge.

    Attributes:
        best: The best of them that was found, with its error and size.
        proved: Whether that is their optimum or, if there is none, whether every model that meets
            the demands has the edge.
        bound: None of them has an objective below this. Without a penalty, that is an error.
        increase: How far their optimum's objective is above that of the problem's own optimum.
            None unless both optima exist and are proved.
    """

    edge: Edge
    best: Model | None
    proved: bool
    bound: int | Decimal
    increase: int | Decimal | None


@dataclass(frozen=True, kw_only=True)
class Evidence(Findings):
    """The optimum without each edge of the compressed network.

    Attributes:
        edges: Those with the strongest proved evidence come first.
    """

    FILES = ("evidence.json", "evidence.csv")
    COLUMNS = (
        *("edge", "source", "sign", "target"),
        *("error", "size", "mse", "increase", "proved", "bound"),
    )

    edges: tuple[EdgeEvidence, ...]

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "edge": str(one.edge),
                **one.edge._asdict(),
                **scores(one.best),
                **_changes(self.best, one.best),
                "increase": plain(one.increase),
                "proved": one.proved,
                "bound": plain(one.bound),
            }
            for one in self.edges
        ]

    def summary(self) -> dict[str, Any]:
        return super().summary() | {"edges": self.rows()}


def evidence(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    **keywords: Unpack[QuestionKeywords],
) -> Evidence:
    """Find how much worse the best model is without each edge of the compressed network.

    A time limit or Ctrl-C ends the work early. Edges that were not settled by then have the best
    model found and a bound, and are not `proved`.

    Args:
        keywords: As for `learn`, but for those that describe the family. `progress` is called with
            a `Step`.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    inputs, questions = read_questions(network, data, time, keywords)
    return replace(_evidence(questions), inputs=inputs)


def evidence_of(problem: Problem, backend: Backend, run: Run) -> Evidence:
    """The same for a compiled problem, such as a result's."""
    return _evidence(Questions(problem, backend, run))


def evidence_summary(
    problem: Problem, folder: FilePath | None, time_limit: float | None
) -> dict[str, Any]:
    """The summary of a problem's evidence: the one saved in a folder, or else a new one.

    A saved one that is incomplete is used unless the default backend proves more within the time
    limit. Ctrl-C is passed on, as the caller has other work to stop too.
    """
    saved = saved_summary(Path(folder, Evidence.FILES[0]).expanduser(), problem) if folder else None
    if saved and saved["complete"]:
        return saved
    found = evidence_of(problem, get_backend(DEFAULT_BACKEND), start_run(time_limit))
    if found.stopped == "interrupt":
        raise KeyboardInterrupt
    summaries = filter(None, (saved, found.summary()))
    return max(summaries, key=lambda summary: sum(edge["proved"] for edge in summary["edges"]))


@collecting_rarely
def _evidence(questions: Questions) -> Evidence:
    edges = questions.problem.network.edges
    with questions.until_stopped():
        if optimum := questions.optimum():
            used = [edge for edge in edges if not optimum.meets((questions.without(edge),))]
            for number, edge in enumerate(used, 1):
                words = f"without {edge}, edge {number} of {len(used)}"
                questions.ask((questions.without(edge),), words)
    overall = questions.answer(())
    found = (_of_edge(questions, edge, overall.best) for edge in edges)
    return Evidence(edges=tuple(sorted(found, key=_weakness)), **common_fields(questions))


def _of_edge(questions: Questions, edge: Edge, optimum: Known | None) -> EdgeEvidence:
    best, proved, bound = questions.answer((questions.without(edge),))
    reported = questions.problem.reported
    return EdgeEvidence(
        edge,
        questions.model(best) if best else None,
        proved,
        reported(bound),
        reported(best.objective - optimum.objective) if proved and best and optimum else None,
    )


def _changes(optimum: Model | None, other: Model | None) -> dict[str, list[str] | None]:
    """The gates that turn the optimum into another model."""
    if optimum is None or other is None:
        return dict.fromkeys(("dropped", "added"))
    return {
        "dropped": sorted(map(str, optimum.gates - other.gates)),
        "added": sorted(map(str, other.gates - optimum.gates)),
    }


def _weakness(one: EdgeEvidence) -> tuple[float | Decimal, bool, float | Decimal]:
    """Sorts by the proved bound. At the same bound, open questions and larger models come first."""
    if one.best is None:
        return -inf if one.proved else -one.bound, one.proved, -inf
    return -one.bound, one.proved, -one.best.size

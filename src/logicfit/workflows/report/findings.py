"""The parts of the page that need further optima: the evidence, the front and the diagnosis.

Each is what the caller gave, or else what the result's folder holds. The first two are quick
enough to be solved for the page where neither has them.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from time import monotonic
from typing import Any

from logicfit.messages import count
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Backend, Run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.workflows.evidence.evidence import evidence_of
from logicfit.workflows.front.front import front_of
from logicfit.workflows.front.plot import front_figure
from logicfit.workflows.learn.result import Result
from logicfit.workflows.questions.findings import Findings, problem_fingerprint, saved_summary
from logicfit.workflows.report.diagnosis import split_figure
from logicfit.workflows.report.draft import Draft
from logicfit.workflows.report.evidence import evidence_figure, supports

Summary = Mapping[str, Any]

_FRONT_SHARE = 0.25
"""The share of the time left that the front may take. It is slow to prove whole, and its sizes
near the optimum, which matter most, are proved first."""


def add_findings(
    draft: Draft,
    result: Result,
    folder: Path | None,
    given: Mapping[str, Findings | None],
    run: Run | None,
) -> None:
    """Add the findings that are at hand, and solve what is missing within `run`, if given."""
    problem = result.problem
    if run and not _may_finish(result, run):
        run = None
    for name, solve, add in ("evidence", evidence_of, _add_evidence), ("front", _front, _add_front):
        summary = _known(draft, name, problem, folder, given[name])
        if summary is None and run and run.remaining != 0:
            found = solve(problem, get_backend(DEFAULT_BACKEND), run)
            if found.stopped == "interrupt":
                raise KeyboardInterrupt
            summary = found.summary()
        if summary and summary["status"] == "optimal":
            add(draft, summary)
    if diagnosis := _known(draft, "diagnosis", problem, folder, given["diagnosis"]):
        _add_diagnosis(draft, diagnosis)


def _front(problem: Problem, backend: Backend, run: Run) -> Findings:
    if (seconds := run.remaining) is not None:
        run = replace(run, deadline=monotonic() + _FRONT_SHARE * seconds)
    return front_of(problem, backend, run)


def _may_finish(result: Result, run: Run) -> bool:
    """Both start by proving the optimum again, which is hopeless if `learn` took longer."""
    seconds = run.remaining
    return result.status == "optimal" and (seconds is None or result.seconds["solve"] < seconds)


def _known(
    draft: Draft, name: str, problem: Problem, folder: Path | None, given: Findings | None
) -> Summary | None:
    if given:
        if problem_fingerprint(given.problem) == problem_fingerprint(problem):
            return given.summary()
        source = f"The {name} that was given"
    elif folder and (path := folder / f"{name}.json").exists():
        if saved := saved_summary(path, problem):
            return saved
        source = path.name
    else:
        return None
    draft.notices.append(
        f"{source} is not used: it is not as logicfit made it for this network, data and settings."
    )
    return None


def _add_evidence(draft: Draft, summary: Summary) -> None:
    edges = supports(summary)
    kinds = {
        kind: [one.edge for one in edges if one.kind == kind]
        for kind in ("indispensable", "worse", "larger", "spare", "open")
    }
    measure = "error with its penalty" if summary["penalty"] else "error"
    draft.facts["evidence"] = kinds | {
        "words": {one.edge: one.words for one in edges},
        "measure": measure,
        "optimum": summary["bound"],
    }
    if drawn := [one for one in edges if one.kind not in ("larger", "spare")]:
        unproved = count(len(kinds["open"]), "edge")
        notes = [f"Incomplete: the search stopped with {unproved} open."] if kinds["open"] else []
        draft.figures["evidence"] = evidence_figure(drawn, measure, notes)


def _add_front(draft: Draft, summary: Summary) -> None:
    draft.facts["front"] = summary
    draft.figures["front"] = front_figure(summary)


def _add_diagnosis(draft: Draft, summary: Summary) -> None:
    draft.facts["diagnosis"] = summary
    if any(row["observations"] for row in summary["readouts"]):
        proved = summary["status"] == "optimal" and all(r["proved"] for r in summary["readouts"])
        notes = [] if proved else ["Incomplete: the search stopped, so this split is not proved."]
        draft.figures["diagnosis"] = split_figure(summary["readouts"], notes)

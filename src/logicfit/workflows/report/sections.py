"""The facts and figures about a family that the page's templates show."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.messages import count
from logicfit.solving.backend import Run, Stopped
from logicfit.values.shares import percent
from logicfit.workflows.learn.result import Result
from logicfit.workflows.predict.predict import means
from logicfit.workflows.report.behaviors import behaviors_figure, shown_behaviors
from logicfit.workflows.report.courses import courses
from logicfit.workflows.report.draft import Draft
from logicfit.workflows.report.family_charts import sizes_figure
from logicfit.workflows.report.fit import compare
from logicfit.workflows.report.gates import add_gates, best_name, off_notes
from logicfit.workflows.report.heatmap import heat_map
from logicfit.workflows.report.statement import listed_settings

MOST_ROWS = 1000


def caveats(result: Result) -> list[str]:
    """What a figure of this result must say, so that it is not misread away from the page."""
    if result.complete:
        return []
    note = f"Incomplete result: this shows only the {count(result.models, 'model')} found."
    if result.status != "optimal":
        note += f" The best is not proved optimal (gap {percent(result.gap or 0, places=1)})."
    return [note]


def add_family(draft: Draft, result: Result, run: Run) -> None:
    """Add all that follows from a result alone, without listing its models."""
    family, files = result.family, result.inputs.files
    try:
        found: Sequence[Behavior] = family.behaviors(run.check)
    except Stopped as stop:
        found = ()
        late = stop.reason == "time-limit"
        draft.notices.append(
            f"Finding the behaviors {'passed the time limit' if late else 'took too much memory'},"
            " so they are left out, and the predictions are the best model's."
            + " `logicfit report --time-limit SECONDS` allows longer."
            * late
        )
    draft.facts |= {
        "title": Path(files["data"]["name"]).name if "data" in files else None,
        "settings": result.problem.settings,
        "listed_settings": listed_settings(result.problem),
        "stopped": str(
            Stopped(result.stopped) if result.stopped else "only one optimum was asked for"
        ),
        "most_rows": MOST_ROWS,
    }
    add_gates(draft, result)
    _add_fit(draft, result, family if found else Family.of([family[0]], family.setup))
    draft.figures["sizes"] = sizes_figure(family, draft.caveats)
    _add_behaviors(draft, result, found)


def _add_fit(draft: Draft, result: Result, family: Family) -> None:
    problem = result.problem
    models = "the family" if result.complete else "the models found"
    predictor = f"{models}, on average" if family.total > 1 else best_name(result)
    fit = compare(problem.dataset, problem.conditions, means(family, problem.conditions), predictor)
    grids = {"fit": heat_map(fit, draft.caveats)}
    if family.setup.times:
        grids["courses"] = courses(fit, draft.caveats)
    draft.figures |= {name: grid.whole for name, grid in grids.items()}
    draft.facts |= {"fit": fit, "grids": grids, "idle_mse": problem.mse([0] * len(problem.nodes))}


def _add_behaviors(draft: Draft, result: Result, found: Sequence[Behavior]) -> None:
    setup = result.family.setup
    draft.facts["behaviors"] = len(found)
    if len(found) > 1:
        draft.figures["behaviors"] = behaviors_figure(found, setup, draft.caveats)
        first = found[0].model.gates
        draft.facts["changes"] = [
            (
                index,
                sorted(other.model.gates - first),
                sorted(first - other.model.gates),
                off_notes(other.model, "this model"),
            )
            for index, other in shown_behaviors(found).items()
        ][1:]

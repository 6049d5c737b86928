"""The facts and figures about a family that the page's templates show."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from logicfit.drawing.figure import Figure
from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.solving.backend import Run, Stopped
from logicfit.values.model import Gate, Model
from logicfit.values.network import Edge
from logicfit.workflows.learn.result import Result
from logicfit.workflows.predict.predict import means
from logicfit.workflows.report import behaviors, charts, fit, network

MOST_BARS, MOST_ROWS = 16, 1000


@dataclass
class Draft:
    """A page in the making."""

    figures: dict[str, Figure] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def add_family(draft: Draft, result: Result, run: Run) -> None:
    """Add all that follows from a result alone, without listing its models."""
    family, best = result.family, result.family[0]
    try:
        found: Sequence[Behavior] = family.behaviors(run.check)
    except Stopped:
        found = ()
        draft.notices.append(
            "Finding the behaviors passed the time limit, so they are left out, and the predictions"
            " are the best model's. `logicfit report --time-limit SECONDS` allows longer."
        )
    files = result.inputs.files
    draft.facts |= {
        "title": Path(files["data"]["name"]).name if "data" in files else None,
        "best": best,
        "settings": asdict(result.problem.settings),
        "most_rows": MOST_ROWS,
    }
    _add_gates(draft, result, best)
    _add_fit(draft, result, family if found else Family.of([best], family.setup))
    draft.figures["sizes"] = charts.sizes_figure(family.distribution())
    draft.facts["behaviors"] = len(found)
    if len(found) > 1:
        draft.figures["behaviors"] = behaviors.behaviors_figure(found, family.setup)
        first = found[0].model.gates
        draft.facts["changes"] = [
            (index, sorted(other.model.gates - first), sorted(first - other.model.gates))
            for index, other in behaviors.shown_behaviors(found).items()
        ][1:]


def _add_gates(draft: Draft, result: Result, best: Model) -> None:
    family, prior, setup = result.family, result.problem.network, result.family.setup
    always, sometimes = family.always, family.sometimes
    shares = family.frequencies()
    ranked = sorted([*always, *sometimes], key=lambda gate: -shares[gate])
    used = {gate: shares[gate] for gate in ranked}
    commonest: dict[Edge, Gate] = {}
    for gate in ranked:
        for source, sign in gate.inputs:
            commonest.setdefault(Edge(source, sign, gate.target), gate)
    drawn = network.drawn_gates(used, best)
    draft.figures["network"] = network.family_figure(drawn, prior, setup)
    draft.figures["best"] = network.model_figure(best, prior, setup)
    if len(prior.edges) <= network.MOST_EDGES:
        draft.figures["prior"] = network.prior_figure(set(commonest), prior, setup)
    if sometimes:
        open_gates = sorted(sometimes, key=lambda gate: -shares[gate])[:MOST_BARS]
        title = "Gates that only some models have"
        draft.figures["gates"] = charts.gates_figure(title, open_gates, shares, "the models")
    draft.facts |= {
        "shares": used,
        "always": len(always),
        "sometimes": len(sometimes),
        "most_bars": MOST_BARS,
        "undrawn": [share for gate, share in used.items() if gate not in drawn],
        "edges": [
            (edge, commonest.get(edge), prior.paths.get(edge, ()))
            for edge in (*commonest, *(edge for edge in prior.edges if edge not in commonest))
        ],
    }


def _add_fit(draft: Draft, result: Result, family: Family) -> None:
    dataset, conditions = result.problem.dataset, result.problem.conditions
    compared = fit.compare(dataset, conditions, means(family, conditions))
    predictor = "the family, on average" if family.total > 1 else "the best model"
    draft.figures["fit"] = fit.fit_figure(compared, predictor)
    draft.facts |= {
        "fit": compared,
        "most_conditions": fit.MOST_CONDITIONS,
        "most_readouts": fit.MOST_READOUTS,
        "idle_mse": result.problem.mse([0] * len(result.problem.nodes)),
    }

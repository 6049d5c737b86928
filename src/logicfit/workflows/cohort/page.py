"""A cohort's report: one page, with nothing outside it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from logicfit.drawing.figure import Figure
from logicfit.values.bits import unpack
from logicfit.values.model import Model
from logicfit.workflows.cohort.comparison import LEVEL
from logicfit.workflows.cohort.edge_figures import Shares, edge_map, sample_columns, shared_network
from logicfit.workflows.cohort.grid import Cell, Columns, grid_figure
from logicfit.workflows.cohort.outcome import Cohort
from logicfit.workflows.cohort.samples import files_read
from logicfit.workflows.learn.result import Result
from logicfit.workflows.report.fit import Fit, compare
from logicfit.workflows.report.gates import MOST_EDGES
from logicfit.workflows.report.heatmap import MOST_READOUTS, heat_map, part_shown
from logicfit.workflows.report.pages import render
from logicfit.workflows.report.report import Report
from logicfit.workflows.report.saving import Origin

_MOST_HEAT_MAPS = 15


def cohort_report(found: Cohort) -> Report:
    """Make the page. Its figures are `edges`, `joint`, `network` and `fit`, where they apply."""
    samples, joint = found.samples, found.joint
    unproved = [name for name, sample in samples.items() if not sample.proved]
    notes = ["Incomplete: the run was stopped."] * bool(found.stopped)
    notes += ["One optimum for each sample. Others may fit as well."] * found.fitter.one
    shares: Shares = {name: sample.shares for name, sample in samples.items()}
    columns = sample_columns(found, shares, unproved)
    scale = "share of the lean models, from none to all"
    figures = {"edges": edge_map(found, shares, columns, scale, notes)}
    if joint and joint.models:
        chosen = found.joint_edges
        shares = {name: {edge: edge in chosen[name] for edge in shares[name]} for name in samples}
        notes = ["The joint fit is not proved optimal."] * (joint.status != "optimal")
        scale = "dark where the joint model has the edge"
        figures["joint"] = edge_map(found, shares, sample_columns(found, shares, ()), scale, notes)
    nodes: list[dict[str, Any]] = []
    if 0 < len(found.edges) <= MOST_EDGES:
        figures["network"], nodes = shared_network(found, shares, columns.colours, notes)
    fits = {name: _fit(one, best) for name, one in found.results.items() if (best := one.best)}
    figures["fit"] = _fit_map(fits, columns)
    heat_maps = {
        name: heat_map(fit, filter(None, [samples[name].shortfall])).whole
        for name, fit in fits.items()
        if len(fits) <= _MOST_HEAT_MAPS
    }
    facts: dict[str, Any] = {
        "figures": figures,
        "nodes": nodes,
        "fits": fits,
        "heat_maps": heat_maps,
    }
    facts |= {"found": found, "unproved": unproved, "level": LEVEL}
    html = render(__package__, "cohort.html", facts)
    origin = Origin(
        found.fingerprint, None, files_read(sample.inputs for sample in samples.values())
    )
    return Report(html, figures, found.notices, origin)


def _fit(result: Result, model: Model) -> Fit:
    problem = result.problem
    vectors, width = problem.plate.values(model), problem.plate.width
    readouts = problem.dataset.setup.readouts
    predicted = {name: list(unpack(vectors.get(name, 0), width)) for name in readouts}
    predictor = "the best model" + " found" * (result.status != "optimal")
    return compare(problem.dataset, problem.conditions, predicted, predictor)


def _fit_map(fits: Mapping[str, Fit], columns: Columns) -> Figure:
    """The mean squared error of each readout in each sample."""
    errors: dict[str, dict[str, float]] = {}
    for name, fit in fits.items():
        for readout in fit.cells:
            if (mse := fit.mse(readout)) is not None:
                errors.setdefault(readout, {})[name] = mse
    worst = sorted(errors, key=lambda readout: -sum(errors[readout].values()))[:MOST_READOUTS]
    most = max((mse for readout in worst for mse in errors[readout].values()), default=0) or 1

    def cells(own: Mapping[str, float]) -> Sequence[Cell]:
        known = {
            name: Cell(mse / most, f"mean squared error {mse:.3f}") for name, mse in own.items()
        }
        return [known.get(name, Cell(None, "no value")) for name in columns.names]

    rows = {readout: cells(errors[readout]) for readout in worst}
    scale = f"mean squared error, from 0 to {most:.2f}"
    notes = part_shown(len(worst), len(errors), "readouts")
    return grid_figure("Fit by readout and sample", columns, rows, scale, {}, notes)

"""Taking up what an earlier run has finished and saved in a sample's folder."""

from __future__ import annotations

import json
from dataclasses import replace
from decimal import Decimal
from pathlib import Path

from logicfit.errors import InputError
from logicfit.formats.common.ledger import saved_result
from logicfit.formats.common.writing import atomic, writing
from logicfit.values.network import Edge
from logicfit.workflows.cohort.index import EDGE_COSTS
from logicfit.workflows.cohort.samples import EdgeCost, Fitter, Sample
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import read_result
from logicfit.workflows.questions.findings import problem_fingerprint, saved_summary


def resumed(sample: Sample, folder: Path, fitter: Fitter) -> Sample:
    """The sample with what an earlier run finished for the same inputs, settings and backend."""
    saved = saved_result(folder)
    if saved.get("fingerprints", {}).get("inputs") != sample.inputs.fingerprint:
        return sample
    try:
        result = read_result(folder)
    except InputError:
        return sample
    solver = fitter.solver()
    settings = replace(fitter.settings, presolve=fitter.settings.presolve and not solver.direct)
    wanted = settings, solver.name, fitter.one, not fitter.count
    found = (
        result.problem.settings,
        result.solver.get("requested"),
        result.solver["one"],
        result.listed,
    )
    if result.stopped or found != wanted:
        return sample
    result = replace(result, inputs=sample.inputs)
    return replace(sample, result=result, resumed=True, evidence=_read_costs(result, folder))


def save_costs(sample: Sample, folder: Path) -> None:
    """Keep a sample's evidence beside its result. Numbers are text, so that they stay exact."""
    assert sample.result
    edges = [
        [*edge, *(None if rise is None else str(rise) for rise in cost)]
        for edge, cost in sample.evidence.items()
    ]
    content = {"problem": problem_fingerprint(sample.result.problem), "edges": edges}
    with (
        writing(folder, [EDGE_COSTS], sample.inputs.fingerprint),
        atomic(folder / EDGE_COSTS) as file,
    ):
        print(json.dumps(content), file=file)


def _read_costs(result: Result, folder: Path) -> dict[Edge, EdgeCost]:
    def number(text: str | None) -> int | Decimal | None:
        return None if text is None else int(text) if text.isdigit() else Decimal(text)

    saved = saved_summary(folder / EDGE_COSTS, result.problem) or {"edges": []}
    return {Edge(*row[:3]): EdgeCost(*map(number, row[3:])) for row in saved["edges"]}

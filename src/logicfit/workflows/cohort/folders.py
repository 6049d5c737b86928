"""A cohort's folder: one ordinary result for each sample, from which a stopped run resumes."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from unicodedata import normalize

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.common.ledger import saved_result
from logicfit.formats.common.writing import atomic, writing
from logicfit.values.digests import digest
from logicfit.values.network import Edge
from logicfit.workflows.cohort.samples import EdgeCost, Fitter, Sample
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import read_result
from logicfit.workflows.questions.findings import problem_fingerprint, saved_summary

SUMMARY = "cohort.json"
EDGE_COSTS = "edge-costs.json"
JOINT_MODEL = "joint-model.csv"

_LONGEST = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """A folder's name for each sample: its own, if that is safe and distinct on every system.

    Otherwise it is the name's letters and digits, followed by a hash of the whole name.
    """
    keys = {name: normalize("NFKC", name).casefold() for name in names}
    uses = Counter(keys.values())
    folders = {}
    for name, key in keys.items():
        safe = re.sub(r"[^\w-]+", "_", name).strip("_-")[:_LONGEST]
        usable = safe and safe == name and not _RESERVED_ON_WINDOWS.fullmatch(name)
        hashed = f"{safe or 'sample'}-{digest(name)[1:9]}"
        folders[name] = name if usable and uses[key] == 1 else hashed
    return folders


def sample_folders(folder: Path) -> dict[str, Path] | None:
    """The folder of each sample of a saved cohort, or None if this is not a cohort's folder."""
    path = folder if folder.name == SUMMARY else folder / SUMMARY
    if not path.is_file():
        return None
    try:
        names = list(json.loads(path.read_bytes())["samples"].keys())
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not as `logicfit cohort` wrote it. Run that again") from None
    return {name: path.with_name(safe) for name, safe in folder_names(names).items()}


def cohort_fingerprint(families: Mapping[str, Family]) -> str:
    """The same for the same samples with the same models."""
    return digest(sorted((name, family.fingerprint) for name, family in families.items() if family))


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
    wanted = settings, solver.name, fitter.one
    found = result.problem.settings, result.solver["backend"], result.solver["one"]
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

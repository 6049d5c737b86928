"""A result as a folder: result.json and caspo's files."""

from __future__ import annotations

import json
from contextlib import ExitStack
from decimal import Decimal
from pathlib import Path
from typing import Any, TextIO

from logicfit import __version__
from logicfit.formats import caspo
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, refuse_overwriting
from logicfit.formats.inputs import Inputs
from logicfit.formats.result_json import (
    expecting_result,
    network_record,
    record,
    representatives,
    restore,
    stored_network,
)
from logicfit.workflows.learn.result import Result

FILES = ("result.json", "networks.csv", "stats-networks.csv", "setup.json", "behaviors.csv")


def save(result: Result, folder: FilePath) -> list[Path]:
    """Write a result's files, and return their paths. No file is replaced until all are whole.

    The folder's networks.csv or behaviors.csv of an earlier result is removed if this one has none,
    since it would be taken for this one's.
    """
    folder, family = Path(folder).expanduser(), result.family
    refuse_overwriting(
        [folder / name for name in FILES], [file["name"] for file in result.inputs.files.values()]
    )
    stale = set(FILES) if (folder / "result.json").exists() else set()
    written = []
    with ExitStack() as drafts:

        def draft(name: str) -> TextIO:
            written.append(folder / name)
            stale.discard(name)
            return drafts.enter_context(atomic(folder / name))

        _write_json(_content(result), draft("result.json"))
        caspo.write_setup(family.setup, draft("setup.json"))
        listed = result.listed or not result.representatives
        columns = caspo.write_networks(family, draft("networks.csv")) if listed else None
        caspo.write_statistics(family, draft("stats-networks.csv"), columns)
        if result.behaviors is not None:
            caspo.write_behaviors(family, result.behaviors, draft("behaviors.csv"))
    for name in stale:
        (folder / name).unlink(missing_ok=True)
    return written


def read_result(folder: FilePath) -> Result:
    """Load what `save` or `learn --out` wrote."""
    path = Path(folder).expanduser()
    path = path / "result.json" if path.is_dir() else path
    content, problem, family = restore(path)
    with expecting_result(path):
        notices, exact = tuple(content["notices"]), problem.settings.discretization == "exact"
        return Result(
            status=content["status"],
            stopped=content["stopped"],
            bound=Decimal(content["exact_bound"]) if exact else content["bound"],
            family=family,
            inputs=Inputs(
                stored_network(content["prior"]),
                problem.dataset,
                notices,
                content["inputs"],
                (),
                content["cell_line"],
            ),
            problem=problem,
            solver=content["solver"],
            seconds=content["seconds"],
            behaviors=family.behaviors() if "behaviors" in content else None,
            listed="distribution" not in content,
            representatives=tuple(representatives(content, problem)),
        )


def _content(result: Result) -> dict[str, Any]:
    return {
        "logicfit": __version__,
        **result.summary(),
        "solver": dict(result.solver),
        "inputs": result.inputs.files,
        "cell_line": result.inputs.cell_line,
        "notices": result.inputs.notices,
        "prior": network_record(result.inputs.network),
        **record(result.problem, result.family, result.representatives),
    }


def _write_json(content: dict[str, Any], file: TextIO) -> None:
    """One key a line, so that the answer is easy to see above the bulky parts."""
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in content.items())
    file.write("{\n" + ",\n".join(lines) + "\n}\n")

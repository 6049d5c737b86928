"""A result as a folder: result.json and caspo's files."""

from __future__ import annotations

import os
from collections.abc import Iterable
from decimal import Decimal
from pathlib import Path
from typing import Any

from logicfit import __version__
from logicfit.errors import InputError
from logicfit.formats import caspo
from logicfit.formats.common.batch import note
from logicfit.formats.common.ledger import RESULT_FILES, file_hash, saved_result
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.signals import postponing
from logicfit.formats.common.writing import atomic, refuse_overwriting, reserve_folder, writing
from logicfit.formats.family_json import family_record
from logicfit.formats.inputs import Inputs
from logicfit.formats.problem_json import network_record, problem_record, stored_network
from logicfit.formats.result_json import expecting_result, restore, result_file, write_result
from logicfit.values.digests import digest
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.stale import discard_stale

FILES = (*RESULT_FILES, "behaviors.csv")
MAX_LIST_BYTES = 100 * 10**6
"""The largest networks.csv that is written unless `max_models` asks for it."""


def prepare_result(
    folder: FilePath | None, inputs: Iterable[object], also: Iterable[FilePath | None] = ()
) -> None:
    """Check, before the search, that its result and the run's other outputs can be written.

    A report.html among `also` counts as named by logicfit, so one of the user's own is refused.
    """
    inputs, others = list(inputs), [Path(path) for path in also if path]
    if folder:
        reserve_folder(folder, FILES, inputs, also=others)
    refuse_overwriting(others, inputs)
    for path in others:
        reserve_folder(path.parent, [path.name] if path.name == "report.html" else [], inputs)


@postponing(1)
def save(result: Result, folder: FilePath) -> list[Path]:
    """Write a result's files, and return their paths. No file changes until all are whole.

    An earlier result in the folder is replaced, and what other commands computed from it is
    cleared away. Files that the user made or edited are never lost.
    """
    if not isinstance(result, Result):
        raise InputError(f"expected the Result of `learn`, not a {type(result).__name__}")
    folder, family = Path(folder).expanduser(), result.family
    reserve_folder(folder, FILES, files=result.inputs.files)
    written = ["result.json", "setup.json", "stats-networks.csv"]
    with writing(folder, FILES, result_fingerprint(result)) as batch:
        columns = None
        if _worth_listing(result):
            written.insert(2, "networks.csv")
            with atomic(folder / "networks.csv") as file:
                columns = caspo.write_networks(family, file)
        with atomic(folder / "setup.json") as file:
            caspo.write_setup(family.setup, file)
        with atomic(folder / "stats-networks.csv") as file:
            caspo.write_statistics(family, file, columns)
        if result.behaviors is not None:
            written.append("behaviors.csv")
            with atomic(folder / "behaviors.csv") as file:
                caspo.write_behaviors(family, result.behaviors, file)
        with atomic(folder / "result.json") as file:
            write_result(_content(result, folder), file)
        inputs = [Path(file["name"]).expanduser() for file in result.inputs.files.values()]
        discard_stale(batch, folder.resolve(), _still_valid(result, folder), inputs)
    return [folder / name for name in written]


def read_result(folder: FilePath) -> Result:
    """Load what `save` or `learn --out` wrote.

    Raises:
        InputError: It is not a result, or it has been changed since it was saved.
    """
    if not isinstance(folder, str | os.PathLike):
        raise InputError(f"expected the folder of a saved result, not a {type(folder).__name__}")
    given = Path(folder).expanduser()
    path = result_file(given) or (given / "result.json" if given.is_dir() else given)
    content, problem, family, representatives = restore(path)
    with expecting_result(path):
        files = content["inputs"].items()
        return Result(
            status=content["status"],
            stopped=content["stopped"],
            bound=Decimal(content["exact_bound"]) if "exact_bound" in content else content["bound"],
            family=family,
            inputs=Inputs(
                stored_network(content["prior"]),
                problem.dataset,
                tuple(content["notices"]),
                {role: {key: file[key] for key in ("name", "sha256")} for role, file in files},
                cell_line=content["cell_line"],
                rest_rows=content.get("rest_rows", 0),
            ),
            problem=problem,
            solver=content["solver"],
            seconds=content["seconds"],
            behaviors=family.behaviors() if "behaviors" in content else None,
            listed="distribution" not in content,
            representatives=representatives,
            found_by=content.get("found_by"),
            statistics=content.get("statistics", {}),
            conflict=tuple(content.get("conflict", ())),
        )


def result_fingerprint(result: Result) -> str:
    """The `source` of files, such as a report, that are true of this run of `learn` alone."""
    return digest(result.inputs.fingerprint, result.status, sorted(result.seconds.items()))


def _worth_listing(result: Result) -> bool:
    if not result.listed:
        return False
    size = result.models * (2 * len(result.family.candidates) + 24)
    if size <= MAX_LIST_BYTES or result.solver["max_models"] is not None:
        return True
    note(
        f"networks.csv is left out, as the {result.models:,} models would take"
        f" {size // 10**6:,} MB. result.json holds them all, and every command reads the folder."
        " --max-models N lists the best N, and 0 lists all"
    )
    return False


def _still_valid(result: Result, folder: Path) -> list[str]:
    """The fingerprints that this result shares with the one that it replaces."""
    old, inputs = saved_result(folder), result.inputs.fingerprint
    alike = old.get("fingerprints", {}).get("inputs") == inputs
    if alike and (old["status"], old["complete"]) == (result.status, result.complete):
        return [inputs, result.family.fingerprint]
    return [inputs]


def _content(result: Result, folder: Path) -> dict[str, Any]:
    inputs = result.inputs
    return {
        "logicfit": __version__,
        **result.summary(),
        "solver": dict(result.solver),
        "inputs": {role: _located(file, folder) for role, file in inputs.files.items()},
        "cell_line": inputs.cell_line,
        "rest_rows": inputs.rest_rows,
        "notices": inputs.notices,
        "fingerprints": {
            "inputs": inputs.fingerprint,
            "family": result.family.fingerprint,
            "result": result_fingerprint(result),
        },
        "prior": network_record(inputs.network),
        **problem_record(result.problem),
        "family": family_record(result.family, result.representatives),
    }


def _located(file: dict[str, str], folder: Path) -> dict[str, str]:
    """An input with its path from the folder, by which it is known even after it is edited."""
    path = Path(file["name"]).expanduser().resolve()
    if path.anchor == folder.resolve().anchor and file_hash(path) == file["sha256"]:
        return file | {"path": os.path.relpath(path, folder.resolve())}
    return file

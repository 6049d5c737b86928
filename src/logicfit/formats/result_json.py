"""result.json, and loading a family from it or from a list of models."""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import groupby, islice
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, Protocol, TextIO, TypeAlias

from logicfit.errors import CheckError, InputError
from logicfit.family.buckets import Bucket, sizer
from logicfit.family.family import Family
from logicfit.formats.caspo import SetupSource, check_setup, read_json, read_networks, read_setup
from logicfit.formats.common.batch import note
from logicfit.formats.common.ledger import file_hash, read_ledger, saved_result
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import TableSource
from logicfit.formats.family_json import Representatives, stored_buckets
from logicfit.formats.problem_json import stored_problem
from logicfit.problem.problem import Problem

FORMAT = 2

_CHECKED = (
    *("status", "complete", "stopped", "error", "size", "bound", "models", "best"),
    *("prior", "settings", "network", "dataset", "family"),
)
"""The keys that the checksum covers: the claims, and all that the models are built from."""


class HasFamily(Protocol):
    """A `Result`, or anything else that holds a family."""

    @property
    def family(self) -> Family: ...


FamilySource: TypeAlias = Family | HasFamily | TableSource


class Restored(NamedTuple):
    """The content of a result.json, and what is built from it."""

    content: dict[str, Any]
    problem: Problem
    family: Family
    representatives: Representatives


def write_result(content: Mapping[str, Any], file: TextIO) -> None:
    """One key a line, so that the answer is easy to see above the bulky parts."""
    plain = json.loads(json.dumps({**content, "format": FORMAT}, default=str))
    plain["checksum"] = _checksum(plain)
    lines = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in plain.items())
    file.write("{\n" + ",\n".join(lines) + "\n}\n")


def restore(path: Path, first: int | None = None) -> Restored:
    """Load a result.json of any format, and check that it is as it was saved.

    Args:
        first: How many models are wanted. The family may then hold only those.
    """
    content = read_json(path)
    with expecting_result(path):
        if content["format"] > FORMAT:
            raise InputError(
                f"{path} is in format {content['format']}: upgrade logicfit to read it"
            )
        if content["format"] > 1 and content["checksum"] != _checksum(content):
            raise ValueError("it has been changed since, so its checksum is wrong")
        problem = stored_problem(content)
        buckets, representatives = stored_buckets(content, problem, path.parent, first)
        data, complete = problem.dataset, content["complete"]
        network = problem.network if problem.settings.compress == "structural" else None
        files = content["inputs"]
        family = Family(problem.candidates, data.setup, buckets, complete, data, network, files)
        if family.total != content["models"] and family.total != first:
            raise ValueError(f"it holds {family.total} models, not {content['models']}")
        if content["format"] == 1 and family:
            best = family[0]
            found = list(map(str, best)), float(best.error or 0), best.size
            if found != (content["best"], float(content["error"]), content["size"]):
                raise ValueError("its first model is not the best one that it states")
    return Restored(content, problem, family, representatives)


@contextmanager
def expecting_result(path: FilePath) -> Iterator[None]:
    """Report what a damaged or foreign result.json causes as bad input."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, ArithmeticError, CheckError) as error:
        cause = error if type(error) is ValueError else repr(error)
        raise InputError(f"{path} is not a result as logicfit wrote it: {cause}") from None


def result_file(source: FilePath) -> Path | None:
    """The result.json that holds the same models as a folder or a file, if there is one."""
    path = Path(source).expanduser()
    if path.suffix == ".json" and not path.is_dir():
        return path
    result = (path if path.is_dir() else path.parent) / "result.json"
    listing, ledger = result.with_name("networks.csv"), read_ledger(result.parent)
    if not (result.exists() and path in (result.parent, listing)):
        return None
    if {listing.name, result.name} <= ledger.keys():
        if path == listing:
            same = all(file_hash(p) == ledger[p.name].sha256 for p in (listing, result))
            return result if same else None
        # The list is written first, so it need not be read unless it is the newer.
        newer = listing.stat().st_mtime > result.stat().st_mtime
        if newer and file_hash(listing) != ledger[listing.name].sha256:
            note(f"{listing} has been changed. The models are those of result.json, as learned")
    if path == listing and not listing.exists():
        raise InputError(f"{path.parent} has its family in compact form only. Give that folder")
    return None if path == listing else result


def read_family(networks: FamilySource, setup: SetupSource | None = None) -> Family:
    """Load a family.

    Args:
        networks: A networks.csv or behaviors.csv, a frame with the same columns, a folder that
            `learn` wrote, a Result, or a Family.
        setup: A setup.json, its content or a Setup. By default, the one beside `networks`.
    """
    if isinstance(networks, str | PathLike):
        path = Path(networks).expanduser()
        if (result := result_file(path)) is None:
            return read_list(path, setup)
        return _with_setup(restore(result).family, setup_for(path, setup))
    family = getattr(networks, "family", networks)
    if isinstance(family, Family):
        return _with_setup(family, setup)
    if not hasattr(networks, "columns"):
        raise InputError(
            "expected a Result, a Family, a folder, a file of models or a data frame, not"
            f" a {type(networks).__name__}. `Family.of(models, setup)` makes a family of models"
        )
    return read_list(networks, setup)


def _with_setup(family: Family, setup: SetupSource | None) -> Family:
    """The same models, under another setup if one is given."""
    if setup is None or (chosen := read_setup(setup)) == family.setup:
        return family
    check_setup(family.candidates, chosen)
    # Which gates are idle depends on the readouts, so other readouts need the models listed.
    listed = [bucket.first(bucket.models) for bucket in family.buckets]
    return Family(family.candidates, chosen, listed, family.complete, network=family.network)


def read_list(table: Any, setup: SetupSource | None, first: int | None = None) -> Family:
    """The models in the rows of a file or a frame, or only the `first` of them."""
    marked = None
    if isinstance(table, Path):
        table = table / "networks.csv" if table.is_dir() else table
        setup = setup_for(table, setup)
        # The rows may have been edited, so the result beside them never makes them complete.
        marked = False if saved_result(table.parent).get("complete") is False else None
    gates, rows = read_networks(table)
    if setup is None:
        raise InputError("the models need a setup: give the setup.json that belongs to them")
    if not (chosen := read_setup(setup)).times:
        gates = tuple(gate.without_memories() for gate in gates)
    check_setup(gates, chosen)
    size = sizer(gates)
    buckets = []
    runs = groupby(islice(rows, first), lambda row: (row.mse, row.weight, size(row.selection)))
    for (mse, weight, inputs), run in runs:
        selections = [row.selection for row in run]
        buckets.append(Bucket(None, mse, inputs, len(selections), selections, weight))
    return Family(gates, chosen, buckets, marked)


def setup_for(path: Path, given: SetupSource | None) -> SetupSource | None:
    """The setup that is given or else, for a list of models, the setup.json beside it."""
    if given is None and path.is_file() and path.suffix != ".json":
        return beside if (beside := path.with_name("setup.json")).exists() else None
    return given


def _checksum(content: Mapping[str, Any]) -> str:
    text = json.dumps([content[key] for key in _CHECKED], sort_keys=True)
    return hashlib.sha256(text.encode()).hexdigest()

"""What a benchmark is to run, read from its TOML file."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields
from inspect import signature
from pathlib import Path
from typing import Any

from logicfit.arguments import amount, whole_number
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath, name_of, read_lines
from logicfit.formats.inputs import read_inputs
from logicfit.messages import listing, nearest
from logicfit.problem.settings import Settings
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.generation.instances import generate

PlanSource = FilePath | Mapping[str, Any]

_PROBLEM = tuple(field.name for field in fields(Settings))
_SEARCH = ("one", "count", "max_models", "threads")
_KINDS: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("connected", "presolve", "one", "count"), bool),
    **dict.fromkeys(("instances", "solvers", "settings", "options", "generate", "rename"), Mapping),
    **dict.fromkeys(("backend", "kind", "cell_line"), str),
    **dict.fromkeys(("network", "data", "setup", "caspo"), (str, os.PathLike)),
    **dict.fromkeys(("seeds", "ignore"), (list, tuple)),
    "baseline": (str, list, tuple),
}


@dataclass(frozen=True)
class Solver:
    """A backend with its options, or caspo.

    Attributes:
        python: For caspo, the interpreter that has it. None for a backend.
        presolve: False switches presolve off, whatever the settings say.
    """

    backend: str
    options: Mapping[str, str]
    presolve: bool = True
    python: str | None = None


@dataclass(frozen=True)
class Plan:
    """Every solver is run on every instance under all settings, for each seed and repeat.

    Attributes:
        settings: Named sets of keywords for `learn`.
        time_limit: Seconds of search for one run.
        memory_limit: Megabytes of resident memory for one run.
        baseline: The solvers whose best time the others are set against.
    """

    instances: Mapping[str, tuple[Network, Dataset]]
    solvers: Mapping[str, Solver]
    settings: Mapping[str, Mapping[str, Any]]
    seeds: tuple[int, ...]
    repeats: int
    time_limit: float
    memory_limit: int
    baseline: tuple[str, ...]


def read_plan(source: PlanSource) -> Plan:
    """Read a TOML file, whose paths start from its folder, or a mapping with the same content."""
    if isinstance(source, Mapping):
        return _plan(source, Path())
    text = "".join(read_lines(source))
    with _within(name_of(source)):
        try:
            content = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not TOML: {error}") from None
        return _plan(content, Path(source).expanduser().absolute().parent)


def problem_settings(keywords: Mapping[str, Any]) -> Settings:
    """The part of a plan's settings that says which problem is solved."""
    return Settings(**{key: keywords[key] for key in _PROBLEM if key in keywords})


def _plan(content: Mapping[str, Any], folder: Path) -> Plan:
    _check(content, [field.name for field in fields(Plan)])
    for needed in "instances", "solvers":
        if not content.get(needed):
            raise InputError(f"the plan needs a table [{needed}] with at least one entry")
    solvers, instances = {}, {}
    for name, entry in content["solvers"].items():
        with _within(f"solver {name}"):
            solvers[name] = _solver(name, entry, folder)
    baseline = content.get("baseline", next(iter(solvers)))
    baseline = (baseline,) if isinstance(baseline, str) else tuple(map(str, baseline))
    if not baseline or set(baseline) - solvers.keys():
        raise InputError(f"baseline must name some of the solvers: {listing(solvers)}")
    seeds = tuple(dict.fromkeys(whole_number("a seed", s, 0) for s in content.get("seeds", [0])))
    if not seeds:
        raise InputError("seeds is empty")
    if not (time_limit := float(amount("time_limit", content.get("time_limit", 60)))):
        raise InputError("time_limit must be above 0")
    repeats = whole_number("repeats", content.get("repeats", 1), 1)
    memory_limit = whole_number("memory_limit", content.get("memory_limit", 4000), 1)
    settings = _settings(content.get("settings", {}))
    for name, entry in content["instances"].items():
        with _within(f"instance {name}"):
            instances[name] = _instance(entry, folder)
    return Plan(instances, solvers, settings, seeds, repeats, time_limit, memory_limit, baseline)


def _solver(name: str, entry: Mapping[str, Any], folder: Path) -> Solver:
    peer = isinstance(entry, Mapping) and "caspo" in entry
    _check(entry, ("caspo", "options") if peer else ("backend", "options", "presolve", "caspo"))
    options = {
        key.replace("-", "_"): str(value).lower() if isinstance(value, bool) else str(value)
        for key, value in entry.get("options", {}).items()
    }
    if not peer:
        return Solver(entry.get("backend", name), options, entry.get("presolve", True))
    _check(options, ["strategy"])
    python = os.fspath(entry["caspo"])
    # A bare name is looked up on the PATH. A link is not followed, as that would leave its venv.
    python = str(_path(python, folder).absolute()) if os.sep in python else python
    return Solver("caspo", options, python=python)


def _settings(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    named = {name: entry for name, entry in table.items() if isinstance(entry, Mapping)}
    common = {key: value for key, value in table.items() if key not in named}
    settings = {name: {**common, **entry} for name, entry in (named or {"default": {}}).items()}
    for name, keywords in settings.items():
        with _within(f"settings {name}" if named else "settings"):
            _check(keywords, _PROBLEM + _SEARCH)
            problem_settings(keywords)
            whole_number("threads", keywords.get("threads", 1), 1)
            whole_number("max_models", keywords.get("max_models", 0), 0)
            if keywords.get("one") and keywords.get("count"):
                raise InputError("one and count exclude each other")
    return settings


def _instance(entry: FilePath | Mapping[str, Any], folder: Path) -> tuple[Network, Dataset]:
    if isinstance(entry, str | os.PathLike):
        entry = {"network": Path(entry, "pkn.sif"), "data": Path(entry, "data.csv")}
    if isinstance(entry, Mapping) and "generate" in entry:
        _check(entry, ["generate"])
        _check(entry["generate"], signature(generate).parameters)
        made = generate(**_located(entry["generate"], folder))
        return made.network, made.dataset
    _check(entry, [*signature(read_inputs).parameters, "generate"])
    if not {"network", "data"} <= entry.keys():
        raise InputError("give a folder, or network and data, or generate")
    inputs = read_inputs(**_located(entry, folder))
    return inputs.network, inputs.dataset


def _located(entry: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    files = entry.keys() & {"network", "data", "setup"}
    return {**entry, **{key: _path(entry[key], folder) for key in files}}


def _path(name: FilePath, folder: Path) -> Path:
    return folder / Path(name).expanduser()


def _check(table: object, known: Iterable[str]) -> None:
    """Refuse a misspelt key, which would silently time another problem, and a misplaced value."""
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table such as {{ key = value }}, not {table!r}")
    for key, value in table.items():
        if key not in known:
            raise InputError(
                f"unknown key {key!r}{nearest(key, known)}. Known: {listing(known, 20)}"
            )
        if not isinstance(value, kind := _KINDS.get(key, object)):
            words = {bool: "true or false", Mapping: "a table", (list, tuple): "a list"}
            raise InputError(f"{key} must be {words.get(kind, 'text in quotes')}, not {value!r}")


@contextmanager
def _within(where: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None

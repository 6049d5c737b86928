"""What a benchmark is to run, read from its TOML file."""

from __future__ import annotations

import os
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from logicfit.arguments import amount, whole_number
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath, name_of, read_lines
from logicfit.messages import listing
from logicfit.problem.settings import Settings, split_settings
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.benchmark.entries import (
    add_once,
    as_option,
    check,
    grid,
    levels,
    located,
    within,
)
from logicfit_compare.benchmark.instances import read_instances

PlanSource = FilePath | Mapping[str, Any]

_LIMITS = ("time_limit", "memory_limit", "seeds", "repeats", "baseline")
_SETTINGS = (
    *(one.name for one in fields(Settings)),
    *("one", "count", "max_models", "threads", "local_search"),
)


@dataclass(frozen=True)
class Solver:
    """A backend with its options, or caspo.

    Attributes:
        presolve: False switches presolve off, whatever the settings say.
        python: For caspo, the interpreter that has it. None for a backend.
        formulation: Choices of formulation, which override those of the settings.
        local_search: True lets logicfit's local search help, whatever the settings say.
    """

    backend: str
    options: Mapping[str, str]
    presolve: bool = True
    python: str | None = None
    formulation: Mapping[str, str] = field(default_factory=dict)
    local_search: bool = False

    def applied(self, settings: Mapping[str, Any]) -> dict[str, Any]:
        """Keywords for `learn`, with this solver's own choices in them."""
        keywords = dict(settings)
        if not self.presolve:
            keywords["presolve"] = False
        if self.local_search:
            keywords["local_search"] = True
        if self.formulation:
            keywords["formulation"] = {**settings.get("formulation", {}), **self.formulation}
        return keywords


@dataclass(frozen=True)
class Plan:
    """Every solver is run on every instance under all settings, for each seed and repeat.

    Attributes:
        settings: Named sets of keywords for `learn`.
        time_limit: Seconds of search for one run.
        memory_limit: Megabytes of resident memory for one run.
        baseline: The solvers whose best time the others are set against.
        instance_settings: For some instances, keywords that override those of `settings`.
    """

    instances: Mapping[str, tuple[Network, Dataset]]
    solvers: Mapping[str, Solver]
    settings: Mapping[str, Mapping[str, Any]]
    seeds: tuple[int, ...]
    repeats: int
    time_limit: float
    memory_limit: int
    baseline: tuple[str, ...]
    instance_settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)

    def keywords(self, instance: str, settings: str) -> dict[str, Any]:
        """The keywords for `learn` on one instance under one named set of settings."""
        return {**self.settings[settings], **self.instance_settings.get(instance, {})}


def read_plan(source: PlanSource) -> Plan:
    """Read a TOML file, whose paths start from its folder, or a mapping with the same content."""
    if isinstance(source, Mapping):
        return _plan(source, Path())
    text = "".join(read_lines(source))
    with within(name_of(source)):
        try:
            content = tomllib.loads(text)
        except tomllib.TOMLDecodeError as error:
            raise InputError(f"not TOML: {error}") from None
        return _plan(content, Path(source).expanduser().absolute().parent)


def problem_settings(keywords: Mapping[str, Any]) -> Settings:
    """The part of a plan's settings that says which problem is solved."""
    return split_settings(keywords)[0]


def _plan(content: Mapping[str, Any], folder: Path) -> Plan:
    check(content, ["instances", "solvers", "settings", *_LIMITS])
    for needed in "instances", "solvers":
        if not content.get(needed):
            raise InputError(f"the plan needs a table [{needed}] with at least one entry")
    solvers: dict[str, Solver] = {}
    for name, entry in content["solvers"].items():
        with within(f"solver {name}"):
            for own_name, solver in _solvers(name, entry, folder):
                add_once(solvers, own_name, solver)
    baseline = content.get("baseline", next(iter(solvers)))
    baseline = (baseline,) if isinstance(baseline, str) else tuple(map(str, baseline))
    if not baseline or set(baseline) - solvers.keys():
        raise InputError(f"baseline must name some of the solvers: {listing(solvers)}")
    listed = levels("seeds", content.get("seeds", [0]))
    seeds = tuple(dict.fromkeys(whole_number("a seed", seed, 0) for seed in listed))
    if not (time_limit := float(amount("time_limit", content.get("time_limit", 60)))):
        raise InputError("time_limit must be above 0")
    repeats = whole_number("repeats", content.get("repeats", 1), 1)
    memory_limit = whole_number("memory_limit", content.get("memory_limit", 4000), 1)
    settings = _settings(content.get("settings", {}))
    instances: dict[str, tuple[Network, Dataset]] = {}
    own_settings = {}
    for name, entry in content["instances"].items():
        table: Any = {"folder": entry} if isinstance(entry, str | os.PathLike) else entry
        with within(f"instance {name}"):
            for own_name, inputs in read_instances(name, table, folder):
                add_once(instances, own_name, inputs)
                if own := table.get("settings"):
                    own_settings[own_name] = own
            _check_overrides(table.get("settings", {}), settings)
    limits = seeds, repeats, time_limit, memory_limit
    return Plan(instances, solvers, settings, *limits, baseline, own_settings)


def _solvers(name: str, entry: Mapping[str, Any], folder: Path) -> Iterator[tuple[str, Solver]]:
    """One solver for each combination of the lists among an entry's options and formulation."""
    peer = isinstance(entry, Mapping) and "caspo" in entry
    backend_keys = "backend", "options", "formulation", "presolve", "local_search", "caspo"
    check(entry, ("caspo", "options") if peer else backend_keys)
    for first, options in _choices(entry.get("options", {})):
        if peer:
            check(options, ["strategy"])
            yield name + first, Solver("caspo", options, python=_python(entry["caspo"], folder))
            continue
        for second, formulation in _choices(entry.get("formulation", {})):
            solver = Solver(
                entry.get("backend", name),
                options,
                presolve=entry.get("presolve", True),
                formulation=formulation,
                local_search=entry.get("local_search", False),
            )
            problem_settings(solver.applied({}))
            yield name + first + second, solver


def _choices(table: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, str]]]:
    for suffix, chosen in grid(table):
        yield suffix, {key.replace("-", "_"): as_option(value) for key, value in chosen.items()}


def _python(name: FilePath, folder: Path) -> str:
    # A bare name is looked up on the PATH. A link is not followed, as that would leave its venv.
    python = os.fspath(name)
    return str(located(python, folder).absolute()) if os.sep in python else python


def _settings(table: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    named = {
        name: entry
        for name, entry in table.items()
        if isinstance(entry, Mapping) and name != "formulation"
    }
    common = {key: value for key, value in table.items() if key not in named}
    settings = {name: {**common, **entry} for name, entry in (named or {"default": {}}).items()}
    for name, keywords in settings.items():
        with within(f"settings {name}" if named else "settings"):
            _check_settings(keywords)
    return settings


def _check_overrides(own: Mapping[str, Any], settings: Mapping[str, Mapping[str, Any]]) -> None:
    """An instance's settings may override what all named sets share, but not what they vary."""
    for keywords in settings.values():
        _check_settings({**keywords, **own})
    for key in own:
        first, *others = (keywords.get(key) for keywords in settings.values())
        if any(other != first for other in others):
            raise InputError(f"its settings fix {key}, which the named sets of settings vary")


def _check_settings(keywords: Mapping[str, Any]) -> None:
    check(keywords, _SETTINGS)
    problem_settings(keywords)
    whole_number("threads", keywords.get("threads", 1), 1)
    whole_number("max_models", keywords.get("max_models", 0), 0)
    if keywords.get("one") and keywords.get("count"):
        raise InputError("one and count exclude each other")

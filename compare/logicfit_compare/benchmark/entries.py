"""Checking the tables of a plan, and expanding the grids in them."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.messages import listing, nearest

MAX_GRID = 10_000
"""The most combinations that one entry of a plan may stand for."""

_TABLES = ("instances", "solvers", "settings", "options", "formulation", "generate")
_PATHS = ("folder", "network", "data", "setup", "caspo")
_KINDS: dict[str, tuple[type | tuple[type, ...], str]] = {
    **dict.fromkeys(
        ("connected", "presolve", "local_search", "one", "count"), (bool, "true or false")
    ),
    **dict.fromkeys(_TABLES, (Mapping, "a table")),
    **dict.fromkeys(("backend", "kind", "cell_line"), (str, "text in quotes")),
    **dict.fromkeys(_PATHS, ((str, os.PathLike), "text in quotes")),
    "treatments": ((str, os.PathLike, int), "the name of a file, or for generate a number"),
    "rename": ((Mapping, str, os.PathLike), "a table or the name of a file"),
    "ignore": ((list, tuple), "a list"),
    "seeds": ((list, tuple, Mapping), "a list, or a range such as { from = 1, to = 3 }"),
    "baseline": ((str, list, tuple), "text in quotes"),
}


def check(table: object, known: Iterable[str]) -> None:
    """Refuse a misspelt key, which would silently time another problem, and a misplaced value."""
    if not isinstance(table, Mapping):
        raise InputError(f"expected a table such as {{ key = value }}, not {table!r}")
    for key, value in table.items():
        if key not in known:
            raise InputError(
                f"unknown key {key!r}{nearest(key, known)}. Known: {listing(known, 30)}"
            )
        kind, words = _KINDS.get(key, (object, ""))
        if not isinstance(value, kind):
            raise InputError(f"{key} must be {words}, not {value!r}")


@contextmanager
def within(where: str) -> Iterator[None]:
    """Say in any `InputError` which part of the plan it is about."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def located(name: FilePath, folder: Path) -> Path:
    """A path of a plan, which starts from the plan's folder."""
    return folder / Path(name).expanduser()


def levels(key: str, given: Sequence[Any] | Mapping[str, Any]) -> Sequence[Any]:
    """The values of a list, or the whole numbers of a range such as `{ from = 1, to = 30 }`."""
    if isinstance(given, Mapping):
        if given.keys() != {"from", "to"}:
            raise InputError(f"a range for {key} is written {{ from = 1, to = 3 }}")
        first, last = (whole_number(key, given[end], 0) for end in ("from", "to"))
        if last - first >= MAX_GRID:
            raise InputError(f"{key} has more than {MAX_GRID:,} values")
        given = range(first, last + 1)
    if not given:
        raise InputError(f"{key} is empty")
    return given


def grid(table: Mapping[str, Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each combination of a table's lists and ranges, with a suffix such as ` nodes=40 seed=2`."""
    axes = {
        key: levels(key, value)
        for key, value in table.items()
        if isinstance(value, list | tuple | Mapping)
    }
    if (size := prod(map(len, axes.values()))) > MAX_GRID:
        raise InputError(f"the grid has {size:,} combinations, and the limit is {MAX_GRID:,}")
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        suffix = "".join(f" {key}={as_option(value)}" for key, value in chosen.items())
        yield suffix, {**table, **chosen}


def as_option(value: object) -> str:
    """A value as it would be typed after `--set`."""
    return str(value).lower() if isinstance(value, bool) else str(value)


def add_once(entries: dict[str, Any], name: str, entry: object) -> None:
    """Add an entry under a name that no other has, since rows are told apart by name."""
    if name in entries:
        raise InputError(f"the name {name!r} comes up twice")
    entries[name] = entry

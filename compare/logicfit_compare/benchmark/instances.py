"""The instances that one entry of a plan stands for: files, a pattern of files, or a grid."""

from __future__ import annotations

import glob
import os
from collections.abc import Iterator, Mapping
from inspect import signature
from itertools import takewhile
from pathlib import Path
from typing import Any

from logicfit.errors import InputError
from logicfit.formats.inputs import ReadingKeywords, read_inputs
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.benchmark.entries import check, grid, located
from logicfit_compare.generation.instances import generate

_FILES = ("folder", "network", "data", "setup", "treatments", "rename")
_READING = tuple(ReadingKeywords.__annotations__)
_Found = Iterator[tuple[str, tuple[Network, Dataset]]]


def read_instances(name: str, entry: Mapping[str, Any], folder: Path) -> _Found:
    """Each instance of an entry, under its own name. The entry's `settings` are not read here."""
    if isinstance(entry, Mapping) and "generate" in entry:
        check(entry, ["generate", "settings"])
        return _generated(name, entry["generate"], folder)
    check(entry, ["folder", "network", "data", "time", *_READING, "generate", "settings"])
    if entry.keys() & {"folder", "network", "data"} not in ({"folder"}, {"network", "data"}):
        raise InputError("give a folder, or network and data, or generate")
    return _read(name, {key: value for key, value in entry.items() if key != "settings"}, folder)


def _generated(name: str, table: Mapping[str, Any], folder: Path) -> _Found:
    # A list of times is one time course, and not a grid.
    for suffix, chosen in grid({key: value for key, value in table.items() if key != "times"}):
        keywords = {**table, **chosen}
        check(keywords, signature(generate).parameters)
        made = generate(**_with_paths(keywords, folder))
        yield name + suffix, (made.network, made.dataset)


def _read(name: str, entry: Mapping[str, Any], folder: Path) -> _Found:
    key = "folder" if "folder" in entry else "data"
    for suffix, path in _matches(entry[key], folder, folders=key == "folder"):
        keywords: dict[str, Any] = _with_paths(entry, folder) | {key: path}
        if keywords.pop("folder", None):
            keywords |= {"network": path / "pkn.sif", "data": path / "data.csv"}
        inputs = read_inputs(**keywords)
        yield name + suffix, (inputs.network, inputs.dataset)


def _matches(
    pattern: str | os.PathLike[str], folder: Path, folders: bool
) -> list[tuple[str, Path]]:
    """The paths that a pattern matches, each with the part of it that the pattern left open."""
    path, parts = located(pattern, folder), Path(pattern).expanduser().parts
    fixed = list(takewhile(lambda part: not glob.has_magic(part), parts))
    if len(fixed) == len(parts) or path.exists():
        return [("", path)]
    root = folder.joinpath(*fixed)
    names = sorted(glob.glob(os.path.join(*parts[len(fixed) :]), root_dir=root, recursive=True))
    # A pattern such as studies/* also matches a README, or the folder of results.
    wanted = "pkn.sif" if folders else ""
    if not (found := [(f" {n}", root / n) for n in names if (root / n / wanted).is_file()]):
        raise InputError(f"{path} matches no {'folder with a pkn.sif' if folders else 'file'}")
    return found


def _with_paths(entry: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    files = (key for key in _FILES if isinstance(entry.get(key), str | os.PathLike))
    return {**entry, **{key: located(entry[key], folder) for key in files}}

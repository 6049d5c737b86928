"""Writing a page and its figures, so that no file is lost and none is left out of date."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from logicfit.drawing.figure import FORMATS, Figure
from logicfit.formats.common.ledger import read_ledger, saved_result
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import (
    ReadFiles,
    atomic,
    atomic_bytes,
    refuse_overwriting,
    reserve_folder,
    writing,
)

PAGE = "report.html"


class Origin(NamedTuple):
    """What a page was made from.

    Attributes:
        fingerprint: That of the result. A later `learn` clears away the files that carry another.
        folder: The result's folder, if it was read from one.
        files: The files that the result was learned from.
    """

    fingerprint: str
    folder: Path | None
    files: ReadFiles


def reserve_page(path: FilePath, origin: Origin) -> None:
    """Raise if writing the page here would destroy something."""
    if Path(path).name == PAGE:
        reserve_folder(Path(path).parent, [PAGE], [origin.folder], origin.files)
    else:
        refuse_overwriting([path], [origin.folder], origin.files)


def save_page(html: str, path: FilePath, origin: Origin) -> None:
    reserve_page(path, origin)
    folder, names = (Path(path).parent, [PAGE]) if Path(path).name == PAGE else (None, [])
    with writing(folder, names, origin.fingerprint), atomic(path) as file:
        file.write(html)


def save_figures(
    figures: Mapping[str, Figure],
    folder: FilePath,
    format: str,
    origin: Origin,
    possible: Iterable[str],
) -> list[Path]:
    """Write the figures, and remove earlier ones that are of another result or no longer drawn.

    Args:
        possible: The names of all the figures that a page of this kind can have.
    """
    contents = {f"{name}.{format}": figure.to_bytes(format) for name, figure in figures.items()}
    # Beside a result, `learn` clears away what is outdated, and other commands keep figures too.
    place = Path(folder).expanduser()
    ledger = {} if saved_result(place) else read_ledger(place)
    outdated = [
        file
        for name in possible
        for file in (f"{name}.{ending}" for ending in FORMATS)
        if file in ledger and (name not in figures or ledger[file].source != origin.fingerprint)
    ]
    paths = reserve_folder(folder, list(contents), [origin.folder], origin.files)
    with writing(folder, {*contents, *outdated}, origin.fingerprint):
        for path, content in zip(paths, contents.values(), strict=True):
            with atomic_bytes(path) as file:
                file.write(content)
    return paths

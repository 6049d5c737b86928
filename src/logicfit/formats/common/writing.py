"""Writing files so that a reader never meets half of one, and no input is lost."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath


@contextmanager
def atomic(path: FilePath) -> Iterator[TextIO]:
    """Open a UTF-8 text file that replaces `path` only once it is whole. Makes missing folders."""
    target = Path(path).expanduser()
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{target.name}.{os.getpid()}.part")
    try:
        with draft.open("w", encoding="utf-8", newline="") as file:
            yield file
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def refuse_overwriting(outputs: Iterable[FilePath], inputs: Iterable[object]) -> None:
    """Raise if an output is, under any name, one of those inputs that are files."""
    paths = [os.path.expanduser(path) for path in inputs if isinstance(path, str | os.PathLike)]
    targets = (os.path.realpath(os.path.expanduser(output)) for output in outputs)
    for target in filter(os.path.exists, targets):
        for path in filter(os.path.exists, paths):
            if os.path.samefile(target, path):
                raise InputError(f"--out would overwrite the input {path}. Choose another name")


def prepare_folder(path: FilePath, names: Iterable[str], inputs: Iterable[object]) -> list[Path]:
    """Make a folder for these files, and give their paths.

    Call it before a long search, which would be lost if its answer could not be saved.
    """
    folder = Path(path).expanduser()
    outputs = [folder / name for name in names]
    refuse_overwriting(outputs, inputs)
    folder.mkdir(parents=True, exist_ok=True)
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"cannot write in {folder}")
    return outputs

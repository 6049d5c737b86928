"""Opening users' files, with errors that name the file and the cause."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, TypeAlias

from logicfit.errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]


class File(NamedTuple):
    """A file read once, so that the bytes that are hashed are the bytes that are parsed."""

    name: str
    content: bytes


def name_of(source: FilePath | File) -> str:
    """The file as the user named it."""
    return source.name if isinstance(source, File) else os.fspath(source)


def open_bytes(source: FilePath | File) -> BinaryIO:
    """Open a file for reading."""
    if isinstance(source, File):
        return io.BytesIO(source.content)
    try:
        return open(os.path.expanduser(source), "rb")
    except OSError as error:
        raise InputError(f"{name_of(source)}: {error.strerror}") from None


def load(path: FilePath, megabytes: int, lines: int) -> File:
    """Read a whole file, unless it is past a limit."""
    name, limit = name_of(path), megabytes * 10**6
    with open_bytes(path) as file:
        # A pipe has no size, so the read is bounded too.
        if os.fstat(file.fileno()).st_size > limit or len(content := file.read(limit + 1)) > limit:
            raise InputError(f"{name}: the file is larger than the limit of {megabytes} MB")
    if max(content.count(b"\n"), content.count(b"\r")) > lines:
        raise InputError(f"{name}: the file is longer than the limit of {lines:,} lines")
    return File(name, content)


def read_lines(source: FilePath | File) -> Iterator[str]:
    """The lines of a UTF-8 file, one at a time, whatever their ends."""
    with io.TextIOWrapper(open_bytes(source), encoding="utf-8-sig") as text:
        try:
            yield from text
        except UnicodeDecodeError:
            raise InputError(
                f'{name_of(source)}: the file is not UTF-8 text. Save it as UTF-8 ("CSV UTF-8" in'
                " a spreadsheet)"
            ) from None

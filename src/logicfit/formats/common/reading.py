"""Opening users' files, with errors that name the file and the cause."""

from __future__ import annotations

import io
import math
import os
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple, TypeAlias

from logicfit.errors import InputError

FilePath: TypeAlias = str | os.PathLike[str]

ENCODINGS = ["utf_16", "utf_8", "cp1252"]
"""A text file is read in the first of these that it is valid in. UTF-16 needs its BOM."""
STREAMED_BYTES = 20 * 10**6
"""A larger file that is not in memory yet, such as a long list of models, is streamed as UTF-8."""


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
    """The lines of a text file, one at a time, whatever their ends."""
    name, encoding = name_of(source), "utf_8"
    with open_bytes(source) as file:
        stream = file
        if isinstance(source, File) or os.fstat(file.fileno()).st_size <= STREAMED_BYTES:
            stream = io.BytesIO(content := file.read())
            # ASCII leaves nothing to decide, and the library would slow every command's start.
            encoding = encoding if content.isascii() else _encoding(name, content)
        try:
            with io.TextIOWrapper(stream, encoding.replace("utf_8", "utf_8_sig")) as text:
                yield from text
        except UnicodeDecodeError:
            raise InputError(f"{name}: a file of this size must be saved as UTF-8") from None


def _encoding(name: str, content: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library's own ranking is for prose, and takes Greek letters in names for Windows-1252.
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf)
    if not matches:
        raise InputError(f"{name}: the file is not text in UTF-8, UTF-16 or Windows-1252")
    return min((match.encoding for match in matches), key=ENCODINGS.index)

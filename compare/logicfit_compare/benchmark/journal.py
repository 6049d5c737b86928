"""The file that finished runs are appended to, and that a benchmark resumes from."""

from __future__ import annotations

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from decimal import Decimal
from pathlib import Path
from typing import BinaryIO

from logicfit.errors import InputError
from logicfit_compare.benchmark.runs import Row


class Journal:
    """One JSON object a line. Of two lines with one key, the later counts."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.rows: dict[str, Row] = {}
        file.seek(0)
        *lines, torn = file.read().split(b"\n")
        for number, line in enumerate(lines, 1):
            try:
                columns = json.loads(line)
                if isinstance(columns["error"], str):
                    columns["error"] = Decimal(columns["error"])
                key = columns.pop("key")
                self.rows[key] = Row(**columns)
            except (ValueError, TypeError, KeyError, ArithmeticError):
                raise InputError(f"{file.name}, line {number}: not a run. Remove it") from None
        # A benchmark that was killed while writing leaves a line without an end.
        file.truncate(file.tell() - len(torn))

    def append(self, key: str, row: Row) -> None:
        self._file.write(json.dumps({"key": key, **asdict(row)}, default=str).encode() + b"\n")
        self._file.flush()
        self.rows[key] = row


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """The journal at this path, for this process alone."""
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another benchmark is running in {path.parent}") from None
        yield Journal(file)

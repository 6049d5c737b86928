"""The file that finished runs are appended to, and that a benchmark resumes from."""

from __future__ import annotations

import fcntl
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, replace
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

from logicfit.errors import InputError
from logicfit_compare.benchmark.runs import Event, Row, Task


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
                key = columns.pop("key")
                self.rows[key] = _row(columns)
            except (ValueError, TypeError, KeyError, ArithmeticError, AttributeError):
                raise InputError(f"{file.name}, line {number}: not a run. Remove it") from None
        # A benchmark that was killed while writing leaves a line without an end.
        file.truncate(file.tell() - len(torn))

    def append(self, key: str, row: Row) -> None:
        self._file.write(json.dumps({"key": key, **asdict(row)}, default=str).encode() + b"\n")
        self._file.flush()
        self.rows[key] = row

    def find(self, task: Task) -> Row | None:
        """The row of this task, if it has been run."""
        return next((self.rows[key] for key in task.keys if key in self.rows), None)


def _row(columns: dict[str, Any]) -> Row:
    exact = {name: _exact(columns.get(name)) for name in ("error", "size", "bound")}
    events = tuple(
        Event(seconds, _exact(error), _exact(size), _exact(bound), found_by)
        for seconds, error, size, bound, found_by in columns.get("events", ())
    )
    if columns["error"] is not None:
        # Version 0.1 did not record whether the solver or the local search had found the model.
        columns.setdefault("found_by", "unknown")
    return replace(Row(**columns), **exact, events=events)


def _exact(number: object) -> Any:
    """JSON holds a `Decimal` as text."""
    return Decimal(number) if isinstance(number, str) else number


@contextmanager
def open_journal(path: Path) -> Iterator[Journal]:
    """The journal at this path, for this process alone."""
    with path.open("a+b") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another benchmark is running in {path.parent}") from None
        yield Journal(file)

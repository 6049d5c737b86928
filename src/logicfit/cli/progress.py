"""Live progress on standard error."""

from __future__ import annotations

import sys
from decimal import Decimal

from logicfit.learning import Progress

_QUIET_FOR = 1.0
_LOG_EVERY = 5.0


class ProgressLine:
    """One line that a terminal rewrites in place. A log gets a new line every few seconds."""

    def __init__(self) -> None:
        self._due = _QUIET_FOR
        self._width = 0

    def __call__(self, progress: Progress) -> None:
        if progress.seconds < self._due:
            return
        line = f"{progress.seconds:4.0f} s  {_describe(progress)}"
        if sys.stderr.isatty():
            print(f"\r{line:<{self._width}}", end="", file=sys.stderr, flush=True)
            self._width = len(line)
        else:
            print(line, file=sys.stderr, flush=True)
            self._due = progress.seconds + _LOG_EVERY

    def clear(self) -> None:
        if self._width:
            print(f"\r{'':<{self._width}}\r", end="", file=sys.stderr, flush=True)


def figure(error: int | Decimal) -> str:
    """An error, for a person."""
    return f"{error:,}" if isinstance(error, int) else f"{float(error):.10g}"


def _describe(progress: Progress) -> str:
    if progress.error is None:
        return f"no model yet, bound {figure(progress.bound)}"
    best = f"error {figure(progress.error)}, size {progress.size}"
    if progress.proved:
        return f"optimum: {best}; {progress.models:,} models found"
    return f"best so far: {best}; bound {figure(progress.bound)}"

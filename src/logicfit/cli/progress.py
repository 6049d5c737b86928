"""Live progress on standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from time import monotonic

_QUIET_FOR = 1.0
_DRAW_EVERY = 0.2
_LOG_EVERY = 5.0


@contextmanager
def progress_line() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how far a long task has got.

    A terminal has one line rewritten in place. A log gets a new line every few seconds.
    """
    started = monotonic()
    due, width = started + _QUIET_FOR, 0

    def say(text: str) -> None:
        nonlocal due, width
        if (now := monotonic()) < due:
            return
        line = f"{now - started:4.0f} s  {text}"
        if sys.stderr.isatty():
            print(f"\r{line:<{width}}", end="", file=sys.stderr, flush=True)
            due, width = now + _DRAW_EVERY, len(line)
        else:
            print(line, file=sys.stderr, flush=True)
            due = now + _LOG_EVERY

    try:
        yield say
    finally:
        if width:
            print(f"\r{'':<{width}}\r", end="", file=sys.stderr, flush=True)

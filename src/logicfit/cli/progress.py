"""Live progress on standard error."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread
from time import monotonic

_QUIET_FOR = 1.0
_DRAW_EVERY = 0.2
_LOG_EVERY = 5.0
_REPEAT_EVERY = 2.0


@contextmanager
def progress_line(first: str = "working") -> Iterator[Callable[[str], None]]:
    """Gives a function that shows how far a long task has got.

    A terminal has one line rewritten in place. A log gets a new line every few seconds. Where a
    step cannot say how far it is, the last text is repeated with the time, or else `first`.
    """
    started, ended = monotonic(), Event()
    due, width, last = started + _QUIET_FOR, 0, first

    def say(text: str) -> None:
        nonlocal due, width, last
        last = text
        if (now := monotonic()) < due:
            return
        line = f"{now - started:4.0f} s  {text}"
        if sys.stderr.isatty():
            # The cursor goes back, so that any other message takes this line's place.
            due, padded, width = now + _DRAW_EVERY, f"{line:<{width}}\r", len(line)
        else:
            due, padded = now + _LOG_EVERY, f"{line}\n"
        print(padded, end="", file=sys.stderr, flush=True)

    def repeat() -> None:
        while not ended.wait(_REPEAT_EVERY):
            say(last)

    (repeater := Thread(target=repeat, daemon=True)).start()
    try:
        yield say
    finally:
        ended.set()
        repeater.join()
        if width:
            print(f"{'':<{width}}\r", end="", file=sys.stderr, flush=True)

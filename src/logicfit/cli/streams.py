"""Standard output and error that may be closed under a running command."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast


class _Forgiving:
    """A stream that notes a failure to write in place of raising it."""

    def __init__(self, stream: TextIO, failures: list[OSError]) -> None:
        self._stream, self._failures = stream, failures

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            self._failures.append(error)
            # Later output goes nowhere. Python would otherwise complain when it flushes at exit.
            with suppress(OSError), open(os.devnull, "wb") as nowhere:
                os.dup2(nowhere.fileno(), self._stream.fileno())


@contextmanager
def forgiving_streams() -> Iterator[list[OSError]]:
    """Let the block run on and save its work when its reader leaves, as `head` does.

    Gives the list of the failures to write.
    """
    failures: list[OSError] = []
    out, err = (s and cast(TextIO, _Forgiving(s, failures)) for s in (sys.stdout, sys.stderr))
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield failures
        finally:
            print(end="", flush=True)

"""Solver processes and their files, none of which outlives this process however it ends."""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import weakref
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread

from logicfit import Run

GRACE = 1.0
"""The seconds that a stopped solver gets to hand over its best solution."""

_TICK = 0.05

# Its input ends only when this process does, even by SIGKILL. It then clears up in our place.
_WATCHDOG = 'read _; trap "" TERM; kill 0; rm -rf -- "$0"; kill -9 0'


class Workspace:
    """A temporary folder, and a process group for the solvers that run in it.

    The group keeps a terminal's Ctrl-C from the solvers: one that is stopped without our knowing
    may call a feasible model infeasible. They get relative paths, so a space does no harm.
    """

    def __init__(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="logicfit-")).absolute()
        self.group: int | None = None
        self._cleanup = ExitStack()
        self._finalizer = weakref.finalize(self, _clear, self._cleanup, os.getpid())
        self._cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        if sys.platform != "win32":
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, self.folder], stdin=subprocess.PIPE, process_group=0
            )
            self.group = self._cleanup.enter_context(watchdog).pid
            self._cleanup.callback(os.killpg, self.group, signal.SIGKILL)

    def keep(self, child: Child) -> Child:
        """Let a child run until the workspace is closed."""
        self._cleanup.callback(child.close)
        return child

    def close(self) -> None:
        self._finalizer()


def _clear(cleanup: ExitStack, owner: int) -> None:
    # A forked copy of this process must leave its parent's solvers alone.
    if os.getpid() == owner:
        cleanup.close()


class Child:
    """A running program whose output is read line by line, without blocking."""

    def __init__(
        self, space: Workspace, words: Sequence[str], env: Mapping[str, str] | None = None
    ) -> None:
        # Not a terminal, which can report its end before the last lines are read.
        reader, writer = os.pipe()
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        Thread(target=_read, args=(reader, self._lines), daemon=True).start()
        try:
            self.process = subprocess.Popen(
                words,
                stdin=subprocess.PIPE,
                stdout=writer,
                stderr=writer,
                bufsize=0,
                cwd=space.folder,
                env=env,
                process_group=space.group,
            )
        finally:
            os.close(writer)

    def lines(self, run: Run) -> Iterator[str]:
        """The output up to its end. Raises `Stopped` at the deadline."""
        while True:
            run.check()
            with suppress(Empty):
                if (line := self._lines.get(timeout=_TICK)) is None:
                    return
                yield line

    def stop(self) -> bool:
        """Ask the program to stop, and tell whether it ends in good order within the grace."""
        if sys.platform != "win32":
            self.process.send_signal(signal.SIGINT)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE)
        return self.process.poll() == 0

    def close(self) -> None:
        with self.process:
            self.process.kill()


def _read(descriptor: int, lines: SimpleQueue[str | None]) -> None:
    with open(descriptor, encoding="utf-8", errors="replace") as output:
        for line in output:
            lines.put(line.strip())
    lines.put(None)

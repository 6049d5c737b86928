"""Running outside programs so that no process or file of theirs outlives this process.

This is the one place that ends processes. The ILP solvers, competition binaries, benchmark runs
and worker processes all use it.
"""

from __future__ import annotations

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import weakref
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import TYPE_CHECKING, Self

from logicfit.solving.backend import Run

if TYPE_CHECKING:
    import psutil

GRACE = 1.0
"""The seconds that a program which is asked to stop gets to hand over its best solution."""

_TICK = 0.05
_LAST_LINES = 3

# The watchdog's input ends only when this process does, even by SIGKILL. It then ends its process
# group and removes the folder.
_WATCHDOG = 'read _; trap "" TERM; kill 0; rm -rf -- "$0"; kill -9 0'


class Workspace:
    """A temporary folder and a process group, for use in a `with` block.

    Closing it kills every process in it and removes the folder. So does the end of this process,
    however that comes, except on Windows. The group also keeps a terminal's Ctrl-C from the
    programs: a solver that is stopped without our knowing may call a feasible model infeasible.

    Attributes:
        folder: The programs' working directory and temporary folder. Give them paths relative to
            it, since some solvers cannot read a path with a space.
        group: The process group's number. None on Windows.
    """

    def __init__(self, within: str | os.PathLike[str] | None = None) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="logicfit-", dir=within)).absolute()
        self.group: int | None = None
        self._processes: list[Process] = []
        cleanup = ExitStack()
        self._finalizer = weakref.finalize(self, _clear, cleanup, os.getpid())
        cleanup.callback(shutil.rmtree, self.folder, ignore_errors=True)
        if sys.platform != "win32":
            watchdog = subprocess.Popen(
                ["/bin/sh", "-c", _WATCHDOG, self.folder], stdin=subprocess.PIPE, process_group=0
            )
            self.group = cleanup.enter_context(watchdog).pid
            cleanup.callback(os.killpg, self.group, signal.SIGKILL)
        cleanup.callback(_kill_all, self._processes)

    def start(self, words: Sequence[str | Path], env: Mapping[str, str] | None = None) -> Process:
        """Start a program here. `env` adds to this process's environment.

        Raises:
            OSError: The program cannot be started.
        """
        process = Process(words, self, {**os.environ, "TMPDIR": str(self.folder), **(env or {})})
        self._processes[:] = [other for other in self._processes if not other.closed]
        self._processes.append(process)
        return process

    def close(self) -> None:
        self._finalizer()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def join_workspace(group: int | None, folder: Path) -> None:
    """Call this in a process that a library has started, so that it ends with a workspace."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if group is not None:
        with suppress(PermissionError):
            os.setpgid(0, group)
    # The watchdog removes the folder before it kills the group, so this process may be too late.
    if not folder.exists():
        os._exit(1)


class Process:
    """A program that `Workspace.start` has started. Leaving a `with` block kills it.

    Attributes:
        closed: Whether `kill` has been called.
    """

    def __init__(
        self, words: Sequence[str | Path], space: Workspace, env: Mapping[str, str]
    ) -> None:
        self.closed = False
        self._lines: SimpleQueue[str | None] = SimpleQueue()
        self._last: deque[str] = deque(maxlen=_LAST_LINES)
        # A pipe, because a terminal can report its end before the last lines are read.
        reader, writer = os.pipe()
        self._reader = Thread(target=self._read, args=(reader,), daemon=True)
        self._reader.start()
        try:
            self._popen = subprocess.Popen(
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

    def send(self, line: str) -> None:
        """Write a line to the program's input. If the program has ended, its output says why."""
        assert self._popen.stdin
        with suppress(BrokenPipeError):
            self._popen.stdin.write(f"{line}\n".encode())

    def lines(self, run: Run) -> Iterator[str]:
        """The lines of output and error output that have not been read yet, up to their end.

        Raises:
            Stopped: The run's time is up. The program is still running, so `stop` or `kill` it.
        """
        while True:
            run.check()
            with suppress(Empty):
                if (line := self._lines.get(timeout=_TICK)) is None:
                    self._lines.put(None)
                    return
                yield line

    def wait(self, seconds: float = GRACE) -> int | None:
        """The exit status, or minus the signal that ended it. None if it runs on for this long."""
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(seconds)
        return self._popen.returncode

    def stop(self, sent: signal.Signals = signal.SIGINT, grace: float = GRACE) -> list[str]:
        """Ask the program to stop, kill it after the grace, and give its unread lines.

        The signal also goes to the program's descendants, since a solver is often behind a script.
        """
        if sys.platform != "win32":
            self._signal(sent)
            self._reader.join(grace)
            self.wait(_TICK)
        self.kill()
        unread = (self._lines.get() for _ in range(self._lines.qsize()))
        return [line for line in unread if line is not None]

    def kill(self) -> None:
        """End the program at once, with its descendants, even those that have left the group."""
        self.closed = True
        with self._popen:
            self._signal(signal.SIGTERM if sys.platform == "win32" else signal.SIGKILL)

    def megabytes(self) -> float:
        """The memory that the program and its descendants occupy now."""
        import psutil

        total = 0
        for member in self._tree():
            with suppress(psutil.Error):
                total += member.memory_info().rss
        return total / 1e6

    def last_words(self) -> str:
        """How the program ended and the last lines that it wrote, for an error message."""
        self._reader.join(GRACE)
        if (status := self.wait()) is None:
            cause = "no exit"
        elif status < 0:
            cause = f"signal {-status} ({signal.strsignal(-status)})"
        else:
            cause = f"exit {status}"
        return f"{cause}: {' '.join(self._last)}" if self._last else cause

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def _read(self, descriptor: int) -> None:
        with open(descriptor, encoding="utf-8", errors="replace") as output:
            for line in filter(None, map(str.strip, output)):
                self._last.append(line[:300])
                self._lines.put(line)
        self._lines.put(None)

    def _tree(self) -> list[psutil.Process]:
        import psutil

        if self._popen.poll() is None:
            with suppress(psutil.Error):
                root = psutil.Process(self._popen.pid)
                return [root, *root.children(recursive=True)]
        return []

    def _signal(self, sent: signal.Signals) -> None:
        # Most programs have ended by now, and psutil takes longer to import than they took to run.
        if self._popen.poll() is None:
            import psutil

            for member in self._tree():
                with suppress(psutil.Error):
                    member.send_signal(sent)


def _kill_all(processes: Sequence[Process]) -> None:
    for process in processes:
        process.kill()


def _clear(cleanup: ExitStack, owner: int) -> None:
    # A forked copy of this process must leave its parent's programs alone.
    if os.getpid() == owner:
        cleanup.close()

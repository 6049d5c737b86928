"""Ctrl-C, SIGTERM and SIGHUP: the three ways in which a program is asked to end."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_NAMES = ("SIGINT", "SIGTERM", "SIGHUP")
_REPEAT_SECONDS = 0.5
"""`timeout` and a closing terminal signal twice in a row. Signals this close count as one."""


@contextmanager
def interrupting(
    ignore: int = 0, on_ignored: Callable[[], None] | None = None
) -> Iterator[list[int]]:
    """Make each of the signals raise KeyboardInterrupt, and give the list of those received.

    A signal that the process was told to ignore, as by `nohup`, stays ignored. Only the main thread
    receives signals, so in any other this does nothing.

    Args:
        ignore: How many signals to let pass before one raises.
        on_ignored: Called for each of those.
    """
    received: list[int] = []
    quiet_until = 0.0

    def handle(number: int, _frame: object) -> None:
        nonlocal quiet_until
        if time.monotonic() < quiet_until:
            return
        quiet_until = time.monotonic() + _REPEAT_SECONDS
        received.append(number)
        if len(received) > ignore:
            raise KeyboardInterrupt
        if on_ignored:
            on_ignored()

    previous = {}
    try:
        if threading.current_thread() is threading.main_thread():
            for number in (getattr(signal, name) for name in _NAMES if hasattr(signal, name)):
                if signal.getsignal(number) not in (signal.SIG_IGN, None):
                    previous[number] = signal.signal(number, handle)
        yield received
    finally:
        for number, handler in previous.items():
            signal.signal(number, handler)


@contextmanager
def postponing(ignore: int, on_ignored: Callable[[], None] | None = None) -> Iterator[None]:
    """Let the block finish or clean up, and only then give the first signal its usual effect.

    The arguments are those of `interrupting`.
    """
    received: list[int] = []
    try:
        with interrupting(ignore, on_ignored) as received:
            yield
    finally:
        if received:
            signal.raise_signal(received[0])

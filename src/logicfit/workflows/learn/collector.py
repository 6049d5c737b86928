"""Keeping Python's cycle collector out of the way while a search runs."""

from __future__ import annotations

import gc
from contextlib import ContextDecorator
from threading import Lock

_THRESHOLD = 100_000


class _CollectingRarely(ContextDecorator):
    """A program is very many small tuples, which the collector would walk again and again.

    The threshold belongs to the whole process. So the first search to start raises it, and the last
    to end puts it back.
    """

    def __init__(self) -> None:
        self._lock = Lock()
        self._searches = 0
        self._before = gc.get_threshold()

    def __enter__(self) -> None:
        with self._lock:
            if not self._searches:
                self._before = gc.get_threshold()
                # A threshold of 0 means that the user has switched the collector off.
                gc.set_threshold(self._before[0] and max(self._before[0], _THRESHOLD))
            self._searches += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._searches -= 1
            if not self._searches:
                gc.set_threshold(*self._before)


collecting_rarely = _CollectingRarely()

"""Running many fits, in this process while that is quick and then on workers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property
from math import inf
from operator import methodcaller
from time import monotonic
from typing import Protocol, TypeVar

from logicfit.executors import completed, executor

_ALONE = 0.5
"""Seconds to work in this process before starting others, which takes about as long."""


class Fitted(Protocol):
    """The answer of one fit."""

    @property
    def complete(self) -> bool:
        """False if the time limit cut it short."""


T = TypeVar("T", bound=Fitted)


@dataclass
class Runner:
    """Runs fits, each of which takes a `time_limit`, and starts workers only once they pay."""

    stack: ExitStack
    jobs: int | None
    scheduler: str | None
    limit: float
    total: int
    progress: Callable[[int, int], None] | None
    done: int = 0

    def __post_init__(self) -> None:
        self.alone = monotonic() + (_ALONE if (self.jobs, self.scheduler) == (None, None) else 0)

    @cached_property
    def pool(self) -> Executor:
        workers = executor(self.jobs, self.scheduler, tasks=self.total - self.done)
        return self.stack.enter_context(workers)

    def run(self, fits: Sequence[Callable[..., T]], answers: dict[int, T]) -> None:
        """Put each answer under its fit's position as it comes, so that a stop loses none."""
        positions = {fit: at for at, fit in enumerate(fits)}
        for fit, answer in self._answers(fits):
            answers[positions[fit]] = answer
            self.done += 1
            if self.progress:
                self.progress(self.done, self.total)

    def _answers(self, fits: Sequence[Callable[..., T]]) -> Iterator[tuple[Callable[..., T], T]]:
        for at, fit in enumerate(fits):
            spare = min(self.alone - monotonic(), self.limit)
            if spare > 0 and (answer := fit(time_limit=spare)).complete:
                yield fit, answer
            else:
                call = methodcaller(
                    "__call__", time_limit=None if self.limit == inf else self.limit
                )
                yield from completed(self.pool, call, fits[at:])
                return

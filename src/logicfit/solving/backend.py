"""What a backend is, and what it is told about the search that it runs."""

from __future__ import annotations

import time
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import ClassVar

from logicfit.arguments import amount, whole_number
from logicfit.compiling.program import Program, Solution
from logicfit.errors import LogicfitError

_LONGEST = 1e9
_REPORT_EVERY = 0.25

REASONS = {
    "time-limit": "the time limit ended the search",
    "interrupt": "the search was interrupted",
    "max-models": "there are more models. --count takes all, and --max-models 0 lists all",
    "max-choices": "even the compact form of the family is too large. Lower --size or --length",
    "max-designs": "there are more that are as good. --max-designs 0 lists all",
    "memory": "the Boolean functions of the cues outgrew their memory. Fewer cues or models need"
    " less, and so does `design --list`",
    "out-of-memory": "the solver ran out of memory. A smaller --length needs less",
    "max-behaviors": "there are over a million behaviors to tell apart. Use smaller tolerances",
}


class Stopped(LogicfitError):
    """The search ended with its question still open. logicfit keeps what was found until then."""

    exit_status = 3

    def __init__(self, reason: str = "time-limit") -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return REASONS.get(self.reason, f"the solver stopped early ({self.reason})")


def reason_of(stop: Stopped | KeyboardInterrupt) -> str:
    """What a result's `stopped` says after this."""
    return stop.reason if isinstance(stop, Stopped) else "interrupt"


def _ignore(*_: object) -> None:
    """Nobody is listening."""


@dataclass(frozen=True)
class Run:
    """The limits of one search, and where to report its progress.

    Attributes:
        deadline: The `time.monotonic()` at which to stop. None sets no limit.
        found: Call with each better solution while optimizing, so that a stop does not lose it.
        bound: Call with each proved lower bound on the first objective.
        tick: Called by `check`, so that the user sees that the search is alive.
        recorded: Whether someone records each better solution with its time. If not, one that is
            bettered within a moment need not be passed to `found`.
        statistics: The solver's own figures by name, such as `conflicts`. Each starts at 0.
    """

    deadline: float | None = None
    threads: int = 1
    seed: int = 0
    found: Callable[[Solution], None] = _ignore
    bound: Callable[[int], None] = _ignore
    tick: Callable[[], None] = _ignore
    recorded: bool = False
    statistics: dict[str, float] = field(default_factory=lambda: defaultdict(int), compare=False)

    def quiet(self) -> Run:
        """The run for a search whose solutions and bounds say nothing about the optimum."""
        return replace(self, found=_ignore, bound=_ignore)

    @property
    def remaining(self) -> float | None:
        """The seconds left, from 0 up. None where there is no limit."""
        return None if self.deadline is None else max(0.0, self.deadline - time.monotonic())

    def check(self) -> None:
        """Raise `Stopped` if time is up. Call it a few times a second while a solver runs."""
        self.tick()
        if self.remaining == 0:
            raise Stopped


def start_run(
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    report: Callable[[], None] | None = None,
) -> Run:
    """A run whose time starts now, from a user's arguments. It reports a few times a second."""
    seconds = None if time_limit is None else float(amount("time_limit", time_limit))
    return Run(
        None if seconds is None else time.monotonic() + min(seconds, _LONGEST),
        whole_number("threads", threads, 1),
        whole_number("seed", seed, 0),
        tick=_paced(report) if report else _ignore,
    )


def _paced(report: Callable[[], None]) -> Callable[[], None]:
    due = time.monotonic() + _REPORT_EVERY

    def tick() -> None:
        nonlocal due
        if time.monotonic() >= due:
            report()
            due = time.monotonic() + _REPORT_EVERY

    return tick


class Backend(ABC):
    """A solver behind the Program interface. Only `solve` is required.

    Returning is a claim of proof: None means that there is no solution, and the end of an
    enumeration means that there are no more. A backend that cannot tell raises `Stopped`. On
    Ctrl-C it cleans up and lets the KeyboardInterrupt pass.

    The keyword arguments of `__init__` are the backend's options. `--set` passes them as strings.

    Attributes:
        name: What `--backend` calls it.
        version: The solver and its version, for `result.json`.
        max_weight: The greatest weight in a sum that the solver handles exactly. logicfit
            rescales greater ones and still gets the exact answer. None sets no limit.
        max_total: The same for the total of a sum's weights.
        direct: True for a backend that encodes by itself what a model is and predicts. It is
            given learning problems only, with no presolve, as a Program that holds all the rest.
        ranks: True for a backend that applies its limits to each objective alone. Any other gets
            only as many objectives at once as keep `combined(objectives)` within them.
        tightens: True for a backend that calls `program.tightened()` itself, if and when that
            pays. Any other gets programs that are tightened already.
    """

    name: ClassVar[str]
    version: str = "unknown"
    max_weight: int | None = None
    max_total: int | None = None
    direct: ClassVar[bool] = False
    ranks: ClassVar[bool] = False
    tightens: ClassVar[bool] = False

    def prepare(self, threads: int) -> None:  # noqa: B027
        """Optional: start whatever the solver needs, so that a benchmark does not time that."""

    @property
    def at_work(self) -> Backend:
        """The backend that answered the latest call: this one, unless it hands its work on."""
        return self

    def remembering(self) -> Backend:
        """Optional: a copy that keeps its solver from one call to the next. Each search takes one.

        Those calls differ only in bounds and objectives, as a rule. A copy returns itself.
        """
        return self

    @abstractmethod
    def solve(self, program: Program, run: Run) -> Solution | None:
        """Any solution within the program's constraints and bounds, or None if there is none."""

    def optimize(self, program: Program, run: Run) -> Solution | None:
        """Optional: a solution that is lexicographically least in the objectives, or None."""
        raise NotImplementedError

    def enumerate(self, program: Program, run: Run) -> Iterable[Solution]:
        """Optional: one solution for each assignment of the shown variables, optimal or not."""
        raise NotImplementedError

    def optima(self, program: Program, run: Run) -> Iterable[Solution]:
        """Optional: as `enumerate`, but over the optimal solutions only."""
        raise NotImplementedError

    def offers(self, ability: str) -> bool:
        """Whether this backend has its own `optimize`, `enumerate` or `optima`."""
        return getattr(type(self), ability) is not getattr(Backend, ability)

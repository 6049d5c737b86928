"""Searching for an optimum only until enough is known of it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from time import monotonic
from typing import NamedTuple, TypeAlias

from logicfit.compiling.program import Program, Solution
from logicfit.family.loading import TooLarge
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped
from logicfit.solving.search import Search

Objective: TypeAlias = int | Fraction
"""An error with its penalty, in a problem's units. Without a penalty, it is the error."""


class Interval(NamedTuple):
    """What is known of an optimum.

    Attributes:
        lower: No model is below this.
        upper: The value of the best model found, and `selection` is that model. None if none was.
        proved: Whether that model is optimal or, if none was found, whether there is none.
    """

    lower: Objective
    upper: Objective | None = None
    selection: int = 0
    proved: bool = False


def narrow(
    backend: Backend,
    program: Program,
    run: Run,
    enough: Callable[[Interval], bool] = lambda known: False,
    value: Callable[[int], Objective] | None = None,
    start: Solution | None = None,
) -> Interval:
    """Search until the optimum is proved, `enough` is known, or time is up.

    Args:
        value: Turns the value of the program's first objective into the interval's. By default,
            that objective is taken to be the problem's own.
        start: A solution that is known already.
    """
    wiring = Wiring.of(program)
    value, settled = value or wiring.objectives.objective_at, False

    def known() -> Interval:
        if (best := search.best) is None:
            return Interval(value(search.lower), proved=search.proved)
        upper = value(program.objectives[0].value(best))
        return Interval(value(search.lower), upper, wiring.selection(best), search.proved)

    # A solver may report from a thread of its own, so only its next tick can stop it.
    def watch() -> None:
        nonlocal settled
        settled = enough(known())

    def tick() -> None:
        run.tick()
        if settled:
            raise Stopped

    search = Search(backend, program, replace(run, tick=tick), watch)
    settled = enough(known())
    if start is not None:
        search.note(start)
    with until_time_is_up():
        search.optimum()
    return known()


@contextmanager
def until_time_is_up() -> Iterator[None]:
    """Let the end of a search's time end the block. Any other stop, such as Ctrl-C, passes."""
    try:
        yield
    except TooLarge:
        pass
    except Stopped as stop:
        if stop.reason != "time-limit":
            raise


def share_of(run: Run, share: float) -> Run:
    """The run that ends once this share of the time that is left has passed."""
    left = run.remaining
    return run if left is None else replace(run, deadline=monotonic() + left * share)

"""An experiment as the search sees it: a *point*, which is a condition and a time."""

from __future__ import annotations

from collections.abc import Iterable

from logicfit.values.dataset import Condition, Setup

Point = tuple[int, ...]
"""0 or 1 for each cue, and then for each step after the first, 1 if the time has reached it."""

Price = tuple[int, ...]
"""How many of a point's variables are 1, for each of `priced_variables`."""


def point_of(condition: Condition, step: int, setup: Setup) -> Point:
    """The point of a condition at the time with this number."""
    return (*condition, *(int(step >= later) for later in range(1, setup.steps)))


def at_every_time(conditions: Iterable[Condition], setup: Setup) -> set[Point]:
    """The points of these conditions."""
    return {point_of(one, step, setup) for one in conditions for step in range(setup.steps)}


def priced_variables(setup: Setup) -> list[list[int]]:
    """The positions in a point of the stimuli, of the inhibitors and, if any, of the steps.

    A treatment counts as an inhibitor if it inhibits some node, and otherwise as a stimulus.
    """
    inhibiting = [bool(cue.inhibits) for cue in setup.effects]
    cues = [[at for at, one in enumerate(inhibiting) if one == role] for role in (False, True)]
    steps = [len(inhibiting) + step for step in range(setup.steps - 1)]
    return [*cues, steps] if steps else cues

"""Which rows each row of raw data is compared with."""

from __future__ import annotations

from collections.abc import Collection
from decimal import Decimal
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.formats.midas import Midas
from logicfit.messages import listing


class State(NamedTuple):
    """A condition at a time. Its replicates share a baseline, and are averaged to be one."""

    doses: tuple[Decimal, ...]
    time: Decimal | None


def find_baselines(
    midas: Midas,
    states: dict[State, int],
    lines: dict[int, int],
    stimuli: Collection[int],
    baseline: str,
) -> tuple[list[int], set[str]]:
    """For each state, the number of the state that it is compared with.

    Also gives the headers of the inhibitors that no baseline has.

    Args:
        lines: The first line of each state, by its number.
        stimuli: Which of the table's cues are stimuli, by position.
    """
    by_time, zero = baseline == "time", Decimal(0)
    applied: dict[Decimal | None, set[int]] = {}
    for doses, time in states:
        if time == 0 if by_time else not any(doses[i] for i in stimuli):
            applied.setdefault(time, set()).update(i for i, dose in enumerate(doses) if dose)
    timed = bool(midas.records[0].times)
    if by_time and (not timed or (not applied and any(state.time for state in states))):
        raise InputError(
            f"{midas.table.name}: time 0 is missing. Use --baseline control to compare with the"
            " unstimulated rows of the same time, or --scale if the values are changes already"
        )
    found, unmatched = [], set[str]()
    for state, number in states.items():
        time = zero if by_time else state.time
        if timed and state.time is None:
            found.append(number)
            continue
        # A cue that no baseline row has cannot be matched. That leaves the same condition where
        # time 0 has them all, the same inhibitors where it has no stimuli, or a single control.
        matchable = applied.get(time, set())
        for kept in matchable, matchable.difference(stimuli):
            doses = tuple(dose if i in kept else zero for i, dose in enumerate(state.doses))
            if State(doses, time) in states:
                break
        else:
            when = "" if time is None else f" at time {time}"
            cause = f"there is no baseline: an unstimulated row{when} with the same inhibitors"
            raise midas.table.error(
                lines[number], cause + _control_marks(midas, states, time, stimuli)
            )
        found.append(states[State(doses, time)])
        unmatched.update(
            cue.header
            for i, cue in enumerate(midas.cues)
            if state.doses[i] and i not in kept and i not in stimuli
        )
    return found, unmatched


def _control_marks(
    midas: Midas, states: Collection[State], time: Decimal | None, stimuli: Collection[int]
) -> str:
    """Advice on the stimuli that are never applied with another, as a vehicle's column is not."""
    applied = [{i for i in stimuli if state.doses[i]} for state in states if state.time == time]
    alone = sorted(set().union(*applied) - set().union(*(s for s in applied if len(s) > 1)))
    names = listing(midas.cues[index].header for index in alone)
    return (
        f". If a column marks the controls ({names}), leave it out with --ignore" if alone else ""
    )

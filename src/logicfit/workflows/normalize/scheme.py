"""CellNOpt's normalization: from raw intensities to changes between 0 and 1."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logicfit.errors import InputError
from logicfit.formats.midas import Midas, Record
from logicfit.messages import count, listing

Values = NDArray[np.float64]


@dataclass(frozen=True)
class Scheme:
    """The parameters of the scheme. `logicfit.normalize` explains them."""

    baseline: str
    ec50: float
    hill: float
    ec50_noise: float
    detection: float
    saturation: float
    negative: str

    def __post_init__(self) -> None:
        demands = {
            "--baseline must be time or control": self.baseline in ("time", "control"),
            "--negative must be zero, abs or keep": self.negative in ("zero", "abs", "keep"),
            "--ec50 must be above 0": 0 < self.ec50 < math.inf,
            "--hill must be above 0": 0 < self.hill < math.inf,
            "--ec50-noise must be 0 or more": 0 <= self.ec50_noise < math.inf,
            "--detection must be 0 or more": 0 <= self.detection < math.inf,
            "--saturation must be above --detection": self.saturation > self.detection,
        }
        for demand, met in demands.items():
            if not met:
                raise InputError(demand)


@dataclass
class Tally:
    """What became of the values, counted over all cell lines."""

    changes: int = 0
    decreases: int = 0
    out_of_range: int = 0
    no_baseline: int = 0
    zero_baseline: int = 0
    unmatched: set[str] = field(default_factory=set)

    def notices(self, scheme: Scheme) -> list[str]:
        fate = {"zero": "set to 0", "abs": "made positive", "keep": "kept negative"}
        bounds = f"[{scheme.detection:g}, {scheme.saturation:g}]"
        counts = {
            f"below the baseline, {fate[scheme.negative]}": self.decreases,
            f"outside {bounds}, now missing": self.out_of_range,
            "whose baseline is missing, now missing too": self.no_baseline,
            "with a baseline of 0, from which any rise is a full change": self.zero_baseline,
        }
        notices = [f"{count(n, 'value')} {what}" for what, n in counts.items() if n]
        if self.unmatched:
            notices.append(
                f"no baseline row has {listing(sorted(self.unmatched))}, so one without stands in"
            )
        return notices


class _State(NamedTuple):
    """A condition at a time. Its replicates share a baseline, and are averaged to be one."""

    doses: tuple[Decimal, ...]
    time: Decimal | None


def normalized_values(
    midas: Midas, records: Sequence[Record], stimuli: Collection[int], scheme: Scheme, tally: Tally
) -> Values:
    """The records of one cell line as a row of normalized values each, with NaN for missing.

    Args:
        stimuli: Which of the table's cues are stimuli, by position.
    """
    cells = chain.from_iterable(map(midas.values, records))
    raw = np.fromiter((math.nan if cell is None else float(cell) for cell in cells), np.float64)
    raw = raw.reshape(len(records), -1)
    outside = (raw < scheme.detection) | (raw > scheme.saturation) | np.isinf(raw)
    tally.out_of_range += int(outside.sum())
    raw[outside] = math.nan
    doses, times = midas.doses(records), midas.times(records)
    result = np.empty_like(raw)
    # Readouts mostly share their times, and so the search for their baselines.
    schedules: dict[tuple[Decimal | None, ...], list[int]] = {}
    for index in range(len(midas.readouts)):
        schedule = tuple(some[index] if some else None for some in times.values())
        schedules.setdefault(schedule, []).append(index)
    for schedule, indices in schedules.items():
        time = dict(zip(times, schedule, strict=True))
        states: dict[_State, int] = {}
        own = np.array(
            [states.setdefault(_State(doses[r.doses], time[r.times]), len(states)) for r in records]
        )
        lines = dict(zip(own[::-1].tolist(), (r.line for r in reversed(records)), strict=True))
        baselines = np.array(_baselines(midas, states, lines, stimuli, scheme, tally))[own]
        for index in indices:
            result[:, index] = _changes(raw[:, index], own, baselines, scheme, tally)
    return result


def _baselines(
    midas: Midas,
    states: dict[_State, int],
    lines: dict[int, int],
    stimuli: Collection[int],
    scheme: Scheme,
    tally: Tally,
) -> list[int]:
    """For each state, the number of the state that it is compared with."""
    by_time, zero = scheme.baseline == "time", Decimal(0)
    applied: dict[Decimal | None, set[int]] = {}
    for doses, time in states:
        if time == 0 if by_time else not any(doses[i] for i in stimuli):
            applied.setdefault(time, set()).update(i for i, dose in enumerate(doses) if dose)
    timed = bool(midas.records[0].times)
    if by_time and (not timed or (not applied and any(state.time for state in states))):
        raise InputError(
            f"{midas.table.name}: time 0 is missing. Use --baseline control to compare with the"
            " unstimulated rows of the same time"
        )
    found = []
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
            if _State(doses, time) in states:
                break
        else:
            when = "" if time is None else f" at time {time}"
            cause = f"there is no baseline: an unstimulated row{when} with the same inhibitors"
            raise midas.table.error(lines[number], cause)
        found.append(states[_State(doses, time)])
        tally.unmatched.update(
            cue.header
            for i, cue in enumerate(midas.cues)
            if state.doses[i] and i not in kept and i not in stimuli
        )
    return found


def _changes(
    raw: Values, own: NDArray[np.intp], baselines: NDArray[np.intp], scheme: Scheme, tally: Tally
) -> Values:
    """One readout's normalized values. `own` and `baselines` are each row's two states."""
    seen = ~np.isnan(raw)
    # Dividing by 0 gives the limits wanted: no replicate is NaN, and a rise from 0 is infinite.
    with np.errstate(all="ignore"):
        base = (np.bincount(own, np.where(seen, raw, 0)) / np.bincount(own, seen))[baselines]
        changes = np.sign(raw - base) / (1 + (scheme.ec50 * base / abs(raw - base)) ** scheme.hill)
        if scheme.ec50_noise:
            strength = raw / raw[seen].max(initial=0)
            changes *= strength / (scheme.ec50_noise + strength)
    compared = seen & (own != baselines)
    changes[(raw == base) | (seen & ~compared)] = 0
    tally.changes += int((compared & ~np.isnan(base)).sum())
    tally.decreases += int((compared & (raw < base)).sum())
    tally.no_baseline += int((compared & np.isnan(base)).sum())
    tally.zero_baseline += int((compared & (base == 0)).sum())
    if scheme.negative == "keep":
        return changes
    return np.abs(changes) if scheme.negative == "abs" else np.maximum(changes, 0)

"""CellNOpt's normalization: from raw intensities to changes between 0 and 1."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from logicfit.errors import InputError
from logicfit.formats.midas import Midas, Record
from logicfit.messages import count, listing, quoted
from logicfit.workflows.normalize.baselines import State, find_baselines

Values = NDArray[np.float64]

_LOGARITHMS = {"log2": 2, "ln": math.e, "log10": 10}
_RANGES = {"signed": (-1, 1), "cnorode": (0, 1)}
"""The scales that hold finished changes, each with its full decrease and its full increase."""
SCALES = ("raw", "fold", *_LOGARITHMS, *_RANGES)


@dataclass(frozen=True)
class Scheme:
    """The parameters of the scheme. `logicfit.normalize` explains them."""

    scale: str
    baseline: str | None
    ec50: float
    hill: float
    ec50_noise: float
    detection: float
    saturation: float
    negative: str

    def __post_init__(self) -> None:
        others = (
            self.baseline,
            self.ec50,
            self.hill,
            self.ec50_noise,
            self.detection,
            self.saturation,
        )
        demands = {
            f"--scale must be one of {listing(SCALES)}": self.scale in SCALES,
            "--baseline must be time or control": self.baseline in ("time", "control", None),
            "--negative must be zero, abs, keep or fall": self.negative
            in ("zero", "abs", "keep", "fall"),
            f"--scale {self.scale} holds finished changes, so only --negative applies to it": (
                self.scale not in _RANGES or others == (None, 0.5, 2, 0, 0, math.inf)
            ),
            "--ec50-noise needs intensities, so it needs --baseline on this scale": (
                self.baseline is not None or not self.ec50_noise
            ),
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
    """What became of the values, counted over all cell lines.

    Attributes:
        baselines: The least and the greatest baseline of each readout.
        unmatched: The inhibitors that no baseline row has.
    """

    changes: int = 0
    decreases: int = 0
    out_of_range: int = 0
    no_baseline: int = 0
    zero_baseline: int = 0
    negative: int = 0
    baselines: set[float] = field(default_factory=set)
    unmatched: set[str] = field(default_factory=set)

    def notices(self, scheme: Scheme) -> list[str]:
        fate = {
            "zero": "set to 0",
            "abs": "made positive",
            "keep": "kept negative",
            "fall": "set to 0 unless their readout mainly decreases",
        }
        bounds = f"[{scheme.detection:g}, {scheme.saturation:g}]"
        counts = {
            f"below the baseline, {fate[scheme.negative]}": self.decreases,
            f"outside {bounds}, now missing": self.out_of_range,
            "below 0, which suggests log fold changes: see --scale": self.negative,
            "whose baseline is missing, now missing too": self.no_baseline,
            "with a baseline of 0, from which any rise is a full change": self.zero_baseline,
        }
        notices = [f"{count(n, 'value')} {what}" for what, n in counts.items() if n]
        if self.unmatched:
            notices.append(
                f"no baseline row has {listing(sorted(self.unmatched))}, so one without stands in"
            )
        return notices


def signed_changes(
    midas: Midas, records: Sequence[Record], stimuli: Collection[int], scheme: Scheme, tally: Tally
) -> Values:
    """The records of one cell line as a row of changes in [-1, 1] each, with NaN for missing.

    Args:
        stimuli: Which of the table's cues are stimuli, by position.
    """
    cells = chain.from_iterable(map(midas.values, records))
    raw = np.fromiter((math.nan if cell is None else float(cell) for cell in cells), np.float64)
    raw = raw.reshape(len(records), -1)
    if scheme.scale in _RANGES:
        return _rescaled(midas, records, raw, scheme.scale, tally)
    if scheme.scale in _LOGARITHMS:
        with np.errstate(over="ignore"):
            raw = _LOGARITHMS[scheme.scale] ** raw
    tally.negative += int((raw < 0).sum())
    outside = (raw < scheme.detection) | (raw > scheme.saturation) | np.isinf(raw)
    tally.out_of_range += int(outside.sum())
    # As in CellNOptR, a value outside the range still serves as a baseline: a readout that is
    # undetected at rest and then rises has changed the most of all.
    references = np.where((raw < 0) | np.isinf(raw), math.nan, raw)
    raw[outside] = math.nan
    if scheme.baseline is None:
        return _changes(raw, np.ones_like(raw), ~np.isnan(raw), scheme, tally)
    doses, times = midas.doses(records), midas.times(records)
    result = np.empty_like(raw)
    # Readouts mostly share their times, and so the search for their baselines.
    schedules: dict[tuple[Decimal | None, ...], list[int]] = {}
    for index in range(len(midas.readouts)):
        schedule = tuple(some[index] if some else None for some in times.values())
        schedules.setdefault(schedule, []).append(index)
    for schedule, indices in schedules.items():
        time = dict(zip(times, schedule, strict=True))
        states: dict[State, int] = {}
        own = np.array(
            [states.setdefault(State(doses[r.doses], time[r.times]), len(states)) for r in records]
        )
        lines = dict(zip(own[::-1].tolist(), (r.line for r in reversed(records)), strict=True))
        found, unmatched = find_baselines(midas, states, lines, stimuli, scheme.baseline)
        tally.unmatched |= unmatched
        baselines = np.array(found)[own]
        for index in indices:
            base = _means(references[:, index], own)[baselines]
            compared = ~np.isnan(raw[:, index]) & (own != baselines)
            result[:, index] = _changes(raw[:, index], base, compared, scheme, tally)
            if (known := base[(own != baselines) & ~np.isnan(base)]).size:
                tally.baselines.update((float(known.min()), float(known.max())))
    return result


def without_decreases(changes: Values, negative: str, falling: NDArray[np.bool_]) -> Values:
    """The changes as `negative` asks. A readout that is `falling` is 1 where it has not changed."""
    if negative == "keep":
        return changes
    return np.abs(changes) if negative == "abs" else np.clip(changes + falling, 0, 1)


def _rescaled(
    midas: Midas, records: Sequence[Record], raw: Values, scale: str, tally: Tally
) -> Values:
    least, most = _RANGES[scale]
    for row, index in np.argwhere((raw < least) | (raw > most))[:1]:
        record, header = records[row], midas.readouts[index].header
        raise midas.table.error(
            midas.table.line_of(record.line, header),
            f"{header} is {quoted(record.values[index])}, and --scale {scale} runs from {least} to"
            f" {most}",
        )
    # Rounding takes off the float's error, so that 0.55 becomes 0.1 and no more.
    changes = raw if scale == "signed" else np.round(2 * raw - 1, 14)
    tally.changes += int((~np.isnan(changes)).sum())
    tally.decreases += int((changes < 0).sum())
    return changes


def _means(values: Values, states: NDArray[np.intp]) -> Values:
    """The mean of each state's replicates, which is NaN if all are missing."""
    seen = ~np.isnan(values)
    with np.errstate(all="ignore"):
        return np.divide(np.bincount(states, np.where(seen, values, 0)), np.bincount(states, seen))


def _changes(
    raw: Values, base: Values, compared: NDArray[np.bool_], scheme: Scheme, tally: Tally
) -> Values:
    """Each value's change from its baseline. One that is not `compared` is itself a baseline."""
    seen = ~np.isnan(raw)
    # Dividing by 0 gives the limit wanted: a rise from 0 is a full change.
    with np.errstate(all="ignore"):
        changes: Values = np.sign(raw - base) / (
            1 + (scheme.ec50 * base / abs(raw - base)) ** scheme.hill
        )
        if scheme.ec50_noise:
            strength = raw / raw[seen].max(initial=0)
            changes *= strength / (scheme.ec50_noise + strength)
    changes[(raw == base) | (seen & ~compared)] = 0
    tally.changes += int((compared & ~np.isnan(base)).sum())
    tally.decreases += int((compared & (raw < base)).sum())
    tally.no_baseline += int((compared & np.isnan(base)).sum())
    tally.zero_baseline += int((compared & (base == 0)).sum())
    return changes

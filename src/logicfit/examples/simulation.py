"""The simulated cells behind the signalling example's raw.csv. No value in it was measured."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator

STIMULI = ("EGF", "IGF1", "TNFa", "IL1a", "IL6")
INHIBITORS = ("MEK", "PI3K", "p38", "IKK")
PAIRS = (("EGF", "TNFa"), ("IL6", "IL1a"))
RESTING = {
    "ERK": 410,
    "RSK": 260,
    "AKT": 950,
    "S6K": 620,
    "CREB": 180,
    "HSP27": 740,
    "cJUN": 330,
    "NFkB": 520,
    "STAT3": 290,
}
"""Each readout's intensity in cells at rest."""

_REPLICATES, _NOISE, _LOST, _LEAK, _SEED = 2, 0.09, 0.03, 0.05, 7


def activities(stimuli: Collection[str], inhibited: str) -> dict[str, float]:
    """Each readout's activity, from 0 to 1. A few links are weak, as no Boolean model's can be."""

    def through(node: str, activity: float) -> float:
        return activity * _LEAK if node == inhibited else activity

    egf, igf1, tnfa, il1a, il6 = (float(name in stimuli) for name in STIMULI)
    ras = max(egf, 0.255 * igf1)
    erk = through("MEK", ras)
    akt = through("PI3K", max(igf1, 0.8 * egf, 0.25 * il6))
    tak1 = max(il1a, 0.85 * tnfa)
    p38 = through("p38", max(tak1, 0.25 * egf))
    return {
        "ERK": erk,
        "RSK": 0.9 * erk,
        "AKT": akt,
        "S6K": max(akt, 0.25 * erk),
        "CREB": max(erk, 0.8 * p38),
        "HSP27": p38,
        "cJUN": max(tak1, 0.25 * egf),
        "NFkB": through("IKK", tak1),
        "STAT3": il6 * (1 - 0.95 * p38),
    }


def raw_lines() -> Iterator[str]:
    """The lines of raw.csv."""
    rng = random.Random(_SEED)
    cues = [*STIMULI, *(f"{name}i" for name in INHIBITORS)]
    header = ["TR:simulated:CellLine", *(f"TR:{cue}" for cue in cues), "DA:ALL"]
    yield ",".join([*header, *(f"DV:{name}" for name in RESTING)])
    treatments = [(), *((name,) for name in STIMULI), *PAIRS]
    for time, stimuli in [(0, ()), *((30, some) for some in treatments)]:
        for inhibited in ("", *INHIBITORS):
            doses = [int(cue in (*stimuli, f"{inhibited}i")) for cue in cues]
            for _ in range(_REPLICATES):
                cells = [
                    round(RESTING[name] * (1 + 2 * activity) * rng.lognormvariate(0, _NOISE))
                    if time == 0 or rng.random() > _LOST
                    else "NA"
                    for name, activity in activities(stimuli, inhibited).items()
                ]
                yield ",".join(map(str, [1, *doses, time, *cells]))

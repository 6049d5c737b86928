"""The simulated cells behind the examples' data. No value in them was measured."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator
from itertools import product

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
    """The lines of the signalling example's raw.csv."""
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


def transient_lines() -> Iterator[str]:
    """The lines of the transient example's data.csv. ERK shuts off RAS, and induces FOS, slowly."""
    rng = random.Random(_SEED)
    yield "TR:simulated:CellLine,TR:EGF,TR:IGF1,TR:MEKi,TR:PI3Ki,DA:ALL,DV:RAS,DV:ERK,DV:AKT,DV:FOS"
    for (egf, igf1), (meki, pi3ki) in product(product((0, 1), repeat=2), ((0, 0), (1, 0), (0, 1))):
        erk_has_been_on = False
        for time in 5, 30, 120:
            ras = egf and not erk_has_been_on
            erk, akt = ras and not meki, (egf or igf1) and not pi3ki
            levels = (0.85 if on else 0.1 for on in (ras, erk, akt, erk_has_been_on))
            cells = [f"{min(1, max(0, rng.gauss(level, _NOISE))):.2f}" for level in levels]
            yield ",".join(map(str, [1, egf, igf1, meki, pi3ki, time, *cells]))
            erk_has_been_on |= bool(erk)

"""The bootstrap: how often each gate is chosen when the experiments are drawn again."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple

from logicfit.family.family import Family
from logicfit.problem.settings import Settings
from logicfit.values.model import Gate


class Shares(NamedTuple):
    """The gates' shares of all the models of one family, and of its lean models."""

    of_all: Mapping[Gate, float]
    of_lean: Mapping[Gate, float]
    complete: bool


def shares_of(family: Family, unused: bool) -> Shares:
    """The shares of the gates that some model has and, if `unused`, of the other candidates."""
    of_all, of_lean = (
        {gate: share for gate, share in models.frequencies().items() if share or unused}
        for models in (family, family.lean)
    )
    return Shares(of_all, of_lean, bool(family.complete))


@dataclass(frozen=True)
class Support:
    """What the bootstrap says of one candidate.

    Attributes:
        frequency: The share of the models that have it, on the data as it is.
        confidence: That share, averaged over the samples.
        in_some: The share of the samples in which some model has it.
        in_all: The share of the samples in which every model has it.
        lean_frequency: As `frequency`, among the lean models.
        lean_confidence: As `confidence`, among the lean models.
    """

    frequency: float
    confidence: float
    in_some: float
    in_all: float
    lean_frequency: float
    lean_confidence: float


@dataclass(frozen=True)
class Bootstrap:
    """The support of each candidate, the best supported first, under one choice of settings.

    It is not `complete` if a family was cut short, or if fewer samples were learned than asked for.
    """

    settings: Settings
    samples: int
    complete: bool
    support: Mapping[Gate, Support]


def support(whole: Shares, samples: Sequence[Shares]) -> dict[Gate, Support]:
    """From the shares on the whole data and on each sample, where a missing gate has 0."""
    found = {}
    for gate, frequency in whole.of_all.items():
        shares = [sample.of_all.get(gate, 0) for sample in samples]
        found[gate] = Support(
            frequency,
            confidence=fmean(shares),
            in_some=fmean(share > 0 for share in shares),
            in_all=fmean(share == 1 for share in shares),
            lean_frequency=whole.of_lean[gate],
            lean_confidence=fmean(sample.of_lean.get(gate, 0) for sample in samples),
        )
    ranked = sorted(found, key=lambda gate: (-found[gate].lean_confidence, -found[gate].confidence))
    return {gate: found[gate] for gate in ranked}

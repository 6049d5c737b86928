"""Confidence intervals and paired tests."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import sqrt
from statistics import NormalDist

import numpy as np

Interval = tuple[float, float]

FEWEST = 5
"""With fewer groups than this, a bootstrap interval would be far too narrow, and none is given."""

_RESAMPLES = 2000
_EXACT_UP_TO = 100


def mean_interval(groups: Sequence[Sequence[float]]) -> Interval | None:
    """A 95% percentile bootstrap interval for the mean of all values.

    Whole groups are resampled, so only the groups need be independent. The draws are seeded.
    """
    if len(groups) < FEWEST:
        return None
    totals, counts = (np.array([measure(group) for group in groups]) for measure in (sum, len))
    draws = np.random.default_rng(0).integers(len(groups), size=(_RESAMPLES, len(groups)))
    means = totals[draws].sum(axis=1) / counts[draws].sum(axis=1)
    low, high = np.quantile(means, [0.025, 0.975])
    return float(low), float(high)


def signed_rank_test(differences: Sequence[float]) -> float:
    """The two-sided p-value of Wilcoxon's signed-rank test. Zero differences are left out."""
    differences = [one for one in differences if one]
    # A tie's mean rank may end in a half, so twice the ranks are whole numbers.
    doubled = [round(2 * rank) for rank in ranks([abs(one) for one in differences])]
    positive = sum(rank for rank, one in zip(doubled, differences, strict=True) if one > 0)
    smaller = min(positive, sum(doubled) - positive)
    if len(doubled) > _EXACT_UP_TO:
        spread = sqrt(sum(rank * rank for rank in doubled)) / 2
        return 2 * NormalDist(sum(doubled) / 2, spread).cdf(smaller)
    # ways[total] counts the choices of signs whose positive ranks add up to that total.
    ways = [1] + [0] * smaller
    for rank in doubled:
        ways = [n + (ways[total - rank] if total >= rank else 0) for total, n in enumerate(ways)]
    return min(1.0, 2 * sum(ways) / (1 << len(doubled)))


def holm(p_values: Sequence[float]) -> list[float]:
    """The p-values, raised by Holm's method to allow for there being several tests."""
    adjusted, highest = [1.0] * len(p_values), 0.0
    for done, at in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[at] = highest = max(highest, min(1.0, (len(p_values) - done) * p_values[at]))
    return adjusted


def ranks(values: Sequence[float]) -> list[float]:
    """Each value's place in sorted order, from 1. Equal values share the mean of their places."""
    place, below = {}, 0
    for value, equals in groupby(sorted(values)):
        number = len(list(equals))
        place[value], below = below + (number + 1) / 2, below + number
    return [place[value] for value in values]

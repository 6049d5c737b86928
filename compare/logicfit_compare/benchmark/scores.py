"""A solver's totals, and the comparison of two solvers' times."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain
from math import exp, inf, log
from statistics import fmean
from typing import NamedTuple

from logicfit_compare.benchmark.inference import Interval, mean_interval, signed_rank_test
from logicfit_compare.benchmark.runs import Row


class Case(NamedTuple):
    """One problem: an instance under one set of settings."""

    instance: str
    settings: str


Times = Mapping[Case, float]
"""A solver's median seconds on each case that it ran. They are infinite where it failed."""


class Ratio(NamedTuple):
    """The geometric mean, over some cases, of the baseline's time divided by a solver's."""

    value: float | None
    cases: int


@dataclass(frozen=True)
class Score:
    """One solver's totals. An interval has 95% confidence, and is None with too few instances.

    Attributes:
        statuses: The number of its runs with each status.
        par2: The mean seconds of its runs, with twice the time limit for each unsolved one.
        speed: Over the cases that both it and the baseline solved.
        speed_at_limit: Also over those that only one solved, with the time limit for the other.
        primal_integral: The mean over its runs.
    """

    runs: int
    solved: int
    statuses: dict[str, int]
    par2: float | None
    speed: Ratio
    speed_at_limit: Ratio
    par2_interval: Interval | None
    speed_interval: Interval | None
    speed_at_limit_interval: Interval | None
    primal_integral: float | None


@dataclass(frozen=True)
class Pairing:
    """Two solvers on the cases that either solved, with the time limit for one that failed.

    Attributes:
        speed: How many times quicker the first is, as a geometric mean.
        wins: The instances on which the first is quicker. `losses` counts the others.
        p_value: Of Wilcoxon's signed-rank test on the instances' log ratios.
    """

    first: str
    second: str
    speed: Ratio
    interval: Interval | None
    wins: int
    losses: int
    p_value: float


def score(rows: Sequence[Row], own: Times, baseline: Times, limit: float) -> Score:
    """The totals of one solver, which has these rows and these times."""
    tried = [row for row in rows if row.status != "unsupported"]
    penalized = [(row.instance, row.search or 0 if row.solved else 2 * limit) for row in tried]
    integrals = [row.primal_integral for row in rows if row.primal_integral is not None]
    both = {case: s for case, s in own.items() if max(s, baseline.get(case, inf)) < inf}
    speed, speed_interval = mean_ratio(log_ratios(both, baseline, limit))
    at_limit, at_limit_interval = mean_ratio(log_ratios(own, baseline, limit))
    return Score(
        runs=len(tried),
        solved=sum(row.solved for row in rows),
        statuses=dict(Counter(row.status for row in rows)),
        par2=fmean(seconds for _, seconds in penalized) if penalized else None,
        speed=speed,
        speed_at_limit=at_limit,
        par2_interval=mean_interval(list(_by_instance(penalized).values())),
        speed_interval=speed_interval,
        speed_at_limit_interval=at_limit_interval,
        primal_integral=fmean(integrals) if integrals else None,
    )


def pairing(first: str, second: str, times: Mapping[str, Times], limit: float) -> Pairing:
    """Compare two solvers. The cases of one instance are not independent, so they count as one."""
    ratios = log_ratios(times[first], times[second], limit)
    means = list(map(fmean, ratios.values()))
    wins, losses = sum(mean > 0 for mean in means), sum(mean < 0 for mean in means)
    return Pairing(first, second, *mean_ratio(ratios), wins, losses, signed_rank_test(means))


def log_ratios(own: Times, other: Times, limit: float) -> dict[str, list[float]]:
    """By instance, the log of the other's time over our own on each case that either solved."""
    return _by_instance(
        (case.instance, log(min(other[case], limit) / min(seconds, limit)))
        for case, seconds in own.items()
        if case in other and min(seconds, other[case]) < inf
    )


def mean_ratio(ratios: Mapping[str, Sequence[float]]) -> tuple[Ratio, Interval | None]:
    """The geometric mean that these log ratios stand for, and its confidence interval."""
    values, ends = list(chain(*ratios.values())), mean_interval(list(ratios.values()))
    mean = Ratio(exp(fmean(values)) if values else None, len(values))
    return mean, ends and (exp(ends[0]), exp(ends[1]))


def quickest(solvers: Iterable[Times]) -> dict[Case, float]:
    """The least of these solvers' times on each case."""
    least: dict[Case, float] = {}
    for case, seconds in chain.from_iterable(times.items() for times in solvers):
        least[case] = min(seconds, least.get(case, inf))
    return least


def _by_instance(values: Iterable[tuple[str, float]]) -> dict[str, list[float]]:
    groups: dict[str, list[float]] = {}
    for instance, value in values:
        groups.setdefault(instance, []).append(value)
    return groups

"""The permutation test of which edges differ between groups.

An edge's statistic is the share of the variance of its values that lies between the groups. That
orders permutations as the F statistic of a one-way analysis of variance does. The correction for
the number of edges is Westfall and Young's step-down maxT, which makes use of edges that go
together, as those of one pathway do.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, islice
from math import factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_BATCH = 1000
_ROUNDING = 1e-9


class PValues(NamedTuple):
    """Each edge's p-value, alone and corrected for the number of edges.

    Attributes:
        permutations: How many assignments of samples to groups were tried, the true one included.
        exact: Whether those are all that there are.
        least: The least p-value that groups of these sizes allow.
    """

    alone: list[float]
    corrected: list[float]
    permutations: int
    exact: bool
    least: float


def permutation_test(
    values: Sequence[Sequence[float]], sizes: Sequence[int], permutations: int, seed: int
) -> PValues:
    """Test each column of the values, whose rows are the samples in the order of their groups.

    Args:
        sizes: The number of samples in each group.
        permutations: The most assignments to try. If there are more, so many are drawn at random.
    """
    table = np.array(values, dtype=float)
    varies = np.ptp(table, axis=0) > _ROUNDING
    centred = (table - table.mean(axis=0)) * varies
    scaled = centred / np.where(varies, np.linalg.norm(centred, axis=0), 1)
    starts = np.cumsum([0, *sizes[:-1]])

    def statistics(orders: NDArray[np.intp]) -> NDArray[np.float64]:
        between = np.zeros((len(orders), scaled.shape[1]))
        places = orders.argsort(axis=1)
        for start, size in zip(starts, sizes, strict=True):
            between += (((start <= places) & (places < start + size)) @ scaled) ** 2 / size
        return between

    possible = factorial(len(table)) // prod(map(factorial, sizes))
    exact = possible <= permutations
    tried = min(possible, permutations)
    observed = statistics(np.arange(len(table))[None])[0] - _ROUNDING
    weakest_first = np.argsort(observed, kind="stable")
    alone, jointly = np.zeros((2, len(observed)))
    orders = _every(range(len(table)), sizes) if exact else _drawn(len(table), tried, seed)
    while batch := list(islice(orders, _BATCH)):
        permuted = statistics(np.array(batch))
        alone += (permuted >= observed).sum(axis=0)
        most = np.maximum.accumulate(permuted[:, weakest_first], axis=1)
        jointly += (most >= observed[weakest_first]).sum(axis=0)
    corrected = np.empty(len(observed))
    corrected[weakest_first] = np.maximum.accumulate(jointly[::-1])[::-1]
    # Groups of one size can swap their samples without changing any statistic.
    alike = prod(factorial(list(sizes).count(size)) for size in set(sizes))
    least = max(alike / possible, 1 / tried)
    return PValues((alone / tried).tolist(), (corrected / tried).tolist(), tried, exact, least)


def _every(samples: Sequence[int], sizes: Sequence[int]) -> Iterator[Sequence[int]]:
    """Each assignment, as the samples in the order of their groups."""
    if len(sizes) == 1:
        yield samples
        return
    for first in combinations(samples, sizes[0]):
        others = sorted(set(samples).difference(first))
        yield from ((*first, *rest) for rest in _every(others, sizes[1:]))


def _drawn(samples: int, number: int, seed: int) -> Iterator[Sequence[int]]:
    """The true assignment and random ones. Counting the true one keeps the test's level."""
    random = np.random.default_rng(seed)
    yield range(samples)
    yield from (random.permutation(samples).tolist() for _ in range(number - 1))

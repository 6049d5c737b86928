"""Hierarchical clustering by average linkage (UPGMA), which orders the map of edges by sample."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np


class Merge(NamedTuple):
    """Two clusters that join at a distance. The joined cluster goes by the number of the first."""

    first: int
    second: int
    distance: float


class Tree(NamedTuple):
    """The items in an order that keeps each cluster together, and the merges, nearest first."""

    order: list[int]
    merges: list[Merge]


def cluster(items: Sequence[Sequence[float]]) -> Tree:
    """Cluster vectors of one length by the sum of their absolute differences."""
    table = np.array(items, dtype=float)
    distances = np.array([np.abs(table - row).sum(axis=1) for row in table])
    members = {at: [at] for at in range(len(table))}
    merges = []
    for at in members:
        distances[at, at] = np.inf
    while len(members) > 1:
        first, second = sorted(divmod(int(distances.argmin()), len(table)))
        merges.append(Merge(first, second, float(distances[first, second])))
        weights = len(members[first]), len(members[second])
        mean = np.average(distances[[first, second]], axis=0, weights=weights)
        distances[first] = distances[:, first] = mean
        distances[second] = distances[:, second] = np.inf
        members[first] += members.pop(second)
    return Tree(members.get(0, []), merges)

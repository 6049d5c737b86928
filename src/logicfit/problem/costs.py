"""The error of a model, as a weight for each readout in each condition."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

from logicfit.problem.discretization import Column, discretize, scale
from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Dataset
from logicfit.values.simulation import Plate


@dataclass(frozen=True)
class Costs:
    """The error, which is linear in the predictions p: (d - F p)^2 = d^2 + F p (F - 2d).

    Attributes:
        factor: F.
        constant: The sum of d^2, which is the error where every prediction is 0.
        weights: For each readout's node and each bit of its vector, F - 2d summed over the
            replicates.
    """

    factor: int
    constant: int
    weights: dict[int, list[int]]

    def error(self, vectors: Sequence[int]) -> int:
        """The error of a model whose nodes have these vectors."""
        return self.constant + self.factor * sum(
            sum(compress(weights, unpack(vectors[node], len(weights))))
            for node, weights in self.weights.items()
        )


def costs_of(
    dataset: Dataset,
    nodes: Sequence[str],
    conditions: Sequence[Condition],
    plate: Plate,
    method: str,
    factor: int,
) -> Costs:
    """The costs under one discretization, for these nodes and a plate of these conditions."""
    numbers = {condition: number for number, condition in enumerate(conditions)}
    rows = list(
        map(plate.position, map(numbers.__getitem__, dataset.conditions), dataset.row_steps)
    )
    columns: list[Column] = list(zip(*dataset.values, strict=True))
    factor = scale(columns, method, factor)
    constant = 0
    weights = {}
    for name, column in zip(dataset.setup.readouts, columns, strict=False):
        sums = weights[nodes.index(name)] = [0] * plate.width
        for position, value in zip(rows, discretize(column, method, factor), strict=True):
            if value is not None:
                constant += value * value
                sums[position] += factor - 2 * value
    return Costs(factor, constant, weights)

"""The size of a model: the sum of the costs of its gates' inputs.

An input costs what its edge does, and 1 more if it is delayed. Sizes are counted in whole *units*,
so that they are exact whatever the costs are. With the default costs the unit is 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from math import lcm

from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network


def candidate_sizes(
    network: Network, candidates: Sequence[Gate]
) -> tuple[tuple[int, ...], Fraction]:
    """The size of each candidate in units, and the unit."""
    costs: dict[tuple[str, Input], Fraction] = {}
    for target, inputs in candidates:
        # Every input is also a candidate by itself.
        if len(inputs) == 1:
            (one,) = inputs
            edge = Edge(one.node, one.sign, target)
            costs[target, one] = Fraction(network.cost(edge)) + bool(one.delay)
    distinct = {Fraction(1), *costs.values()}
    unit = Fraction(1, lcm(*(cost.denominator for cost in distinct)))
    units = {key: int(cost / unit) for key, cost in costs.items()}
    return tuple(sum([units[target, one] for one in inputs]) for target, inputs in candidates), unit

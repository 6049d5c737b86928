"""The size of a model: the sum of the costs of its gates' inputs.

An input costs what its edge does, and 1 more if it is delayed. Sizes are counted in whole *units*,
so that they are exact whatever the costs are. With the default costs the unit is 1.
"""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction
from math import lcm

from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network


def candidate_sizes(
    network: Network, candidates: Sequence[Gate]
) -> tuple[tuple[int, ...], Fraction]:
    """The size of each candidate in units, and the unit."""
    # Few edges have costs of their own, so fractions are worked out once for each cost.
    costs = {cost: Fraction(cost) for cost in {Decimal(1), *network.costs.values()}}
    per_one = lcm(*(cost.denominator for cost in costs.values()))
    in_units = {cost: int(exact * per_one) for cost, exact in costs.items()}
    units: dict[tuple[str, Input], int] = {}
    for target, inputs in candidates:
        # Every input is also a candidate by itself.
        if len(inputs) == 1:
            (one,) = inputs
            cost = network.cost(Edge(one.node, one.sign, target))
            units[target, one] = in_units[cost] + per_one * bool(one.delay)
    sizes = tuple([sum([units[target, one] for one in inputs]) for target, inputs in candidates])
    return sizes, Fraction(1, per_one)

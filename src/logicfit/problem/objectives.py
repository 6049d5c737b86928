"""The error and the size as sums of literals, and the two objectives that are made of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import gcd

from logicfit.compiling.program import Sum
from logicfit.problem.problem import Problem


@dataclass(frozen=True)
class Objectives:
    """The program minimizes `first`, and then `size`.

    Attributes:
        error: A model's error is `base + unit * error`.
        size: A model's size, in the problem's units.
        first: `error_weight * error + size_weight * size - offset`. Without a penalty, that is
            `error` itself.
    """

    error: Sum
    base: int
    unit: int
    size: Sum
    first: Sum
    error_weight: int = 1
    size_weight: int = 0
    offset: int = 0

    def error_limit(self, error: int) -> int:
        """The greatest value of the sum `error` that keeps within an error."""
        return (error - self.base) // self.unit

    def first_at(self, error: int, size: int) -> int:
        """The greatest value of `first` that keeps within an error and a size."""
        return self.error_weight * self.error_limit(error) + self.size_weight * size - self.offset

    def error_at(self, first: int, size: int) -> int:
        """The error of a model with these values of the two objectives."""
        weighted = first + self.offset - self.size_weight * size
        return self.base + self.unit * weighted // self.error_weight

    def objective_at(self, first: int | Fraction) -> Fraction:
        """The error with its penalty, as `Problem.rank` has it, at a value of `first`."""
        return self.base + Fraction(self.unit * (first + self.offset), self.error_weight)


def objectives_of(problem: Problem, variables: Sequence[Sequence[int]]) -> Objectives:
    """The objectives, where these are the variables of each node's states."""
    costs = problem.costs
    # A state's weight is the total over its conditions, in which much of the noise cancels.
    total, constant = Sum.of(
        term
        for number, weights in costs.weights.items()
        for term in zip(weights, variables[number], strict=True)
        if term[1]
    )
    common = gcd(*(weight for weight, _ in total.terms)) or 1
    error = Sum(tuple((weight // common, literal) for weight, literal in total.terms))
    base = costs.error([node.surely_on for node in problem.nodes]) + costs.factor * constant
    unit = costs.factor * common
    size = Sum(tuple((units, number) for number, units in enumerate(problem.sizes, 1)))
    if not problem.price:
        return Objectives(error, base, unit, size, error)
    size_weight, error_weight = Fraction(problem.price, unit).as_integer_ratio()
    first, offset = Sum.of(
        (times * weight, literal)
        for times, part in ((error_weight, error), (size_weight, size))
        for weight, literal in part.terms
    )
    return Objectives(error, base, unit, size, first, error_weight, size_weight, offset)

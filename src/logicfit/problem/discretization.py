"""Observations as integers. All arithmetic is on the decimals as written, and exact."""

from __future__ import annotations

import decimal
from collections.abc import Sequence
from decimal import Decimal
from fractions import Fraction

Column = Sequence[Decimal | None]

EXACT = decimal.Context(prec=decimal.MAX_PREC, Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN)
"""A context in which sums and products are never rounded."""

_ROUNDING = {
    "round": decimal.ROUND_HALF_EVEN,
    "floor": decimal.ROUND_FLOOR,
    "ceil": decimal.ROUND_CEILING,
    "exact": decimal.ROUND_FLOOR,
}
_HALF = Decimal("0.5")


def scale(columns: Sequence[Column], method: str, factor: int) -> int:
    """The factor F that a method works with. For `exact`, it makes every value an integer."""
    if method == "exact":
        # An exact sum has as many decimal places as the longest of its terms.
        with decimal.localcontext(EXACT):
            total = sum((sum(filter(None, column), Decimal(0)) for column in columns), Decimal(0))
        return int(10 ** -int(total.as_tuple().exponent))
    return 1 if method == "binary" else factor


def discretize(column: Column, method: str, factor: int) -> list[int | None]:
    """Each value times the factor, as an integer. Missing values stay None."""
    if method == "binary":
        return [None if value is None else int(value >= _HALF) for value in column]
    times = Decimal(factor)
    with decimal.localcontext(EXACT, rounding=_ROUNDING[method]):
        return [None if v is None else int((v * times).to_integral_value()) for v in column]


def written(number: int | Fraction) -> int | Decimal:
    """A number that has finitely many decimal places, with all of them."""
    if number.denominator == 1:
        return number.numerator
    return EXACT.divide(Decimal(number.numerator), Decimal(number.denominator))

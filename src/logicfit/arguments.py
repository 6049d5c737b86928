"""Checks on the numbers that users pass as options."""

from __future__ import annotations

from decimal import Decimal, InvalidOperation
from numbers import Integral

from logicfit.errors import InputError

MAX_DIGITS = 1000

Number = int | float | str | Decimal


def whole_number(name: str, given: object, least: int) -> int:
    """`given` as an int, if it is a whole number from `least` up."""
    if not isinstance(given, Integral) or int(given) < least:
        raise InputError(f"{_flag(name)} must be a whole number from {least} up, not {given!r}")
    return int(given)


def amount(name: str, given: Number) -> Decimal:
    """`given` as it was written, so that 0.29 is not 0.28999..., if it is a number from 0 up."""
    try:
        value = Decimal(str(given))
        if value.is_finite() and value >= 0 and abs(value.adjusted()) <= MAX_DIGITS:
            return value
    except InvalidOperation:
        pass
    raise InputError(f"{_flag(name)} must be a number from 0 up, not {given!r}")


def _flag(name: str) -> str:
    return name.replace("_", "-")

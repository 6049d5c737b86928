"""A whole number for each bit of a vector, held so that all of them are worked on at once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from logicfit.values.bits import pack


class Sliced(NamedTuple):
    """Numbers in bit-sliced form: `digits[k]` is the vector of their k-th binary digits.

    They are in two's complement, so the last digit counts negatively.
    """

    digits: tuple[int, ...]

    @staticmethod
    def of(numbers: Sequence[int], digits: int) -> Sliced:
        """These numbers, with enough digits for any sum that they will be part of."""
        return Sliced(tuple(pack([n >> k & 1 for n in numbers]) for k in range(digits)))

    def plus(self, other: Sliced, where: int) -> Sliced:
        """With the other's numbers added at the bits of a vector."""
        digits, carry = [], 0
        for own, added in zip(self.digits, other.digits, strict=True):
            added &= where
            digits.append(own ^ added ^ carry)
            carry = own & added | carry & (own | added)
        return Sliced(tuple(digits))

    def total(self, where: int) -> int:
        """The sum of the numbers at the bits of a vector."""
        total = -(self.digits[-1] & where).bit_count()
        for digit in self.digits[-2::-1]:
            total = 2 * total + (digit & where).bit_count()
        return total

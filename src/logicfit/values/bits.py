"""Sets of small numbers held as the bits of an int."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

_DIGITS = bytes.maketrans(b"\0\1", b"01")
_FLAGS = bytes.maketrans(b"01", b"\0\1")


def members(bits: int) -> Iterator[int]:
    """The positions of the set bits, lowest first."""
    while bits:
        lowest = bits & -bits
        yield lowest.bit_length() - 1
        bits ^= lowest


def pack(flags: Iterable[int]) -> int:
    """The int whose bit i is the i-th flag, each 0 or 1."""
    return int(b"0" + bytes(flags)[::-1].translate(_DIGITS), 2)


def unpack(bits: int, width: int) -> bytes:
    """The lowest `width` bits as flags, each 0 or 1: the inverse of `pack`."""
    return bin(bits | 1 << width)[:2:-1].encode().translate(_FLAGS)

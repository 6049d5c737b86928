"""Shares that never claim all or none falsely."""

from __future__ import annotations

from math import nextafter


def share(part: int, whole: int) -> float:
    """`part / whole`, which is exactly 1 only for all and exactly 0 only for none."""
    if part in (0, whole):
        return float(part > 0)
    return min(max(part / whole, nextafter(0, 1)), nextafter(1, 0))


def percent(part: float, whole: float = 1, places: int = 0) -> str:
    """Such as `80%`. Nearly all is `>99%`, and nearly none is `<1%`."""
    step, value = 10**-places, round(100 * (part / whole), places)
    if value == 100 and part != whole:
        return f">{100 - step:.{places}f}%"
    return f"<{step:.{places}f}%" if part and not value else f"{value:.{places}f}%"

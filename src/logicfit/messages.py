"""Pieces of the sentences that tell a user what is in a file."""

from __future__ import annotations

from collections.abc import Iterable


def count(number: int, noun: str, plural: str = "") -> str:
    """Such as `1 row` or `1,200 rows`."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def listing(items: Iterable[object], most: int = 12) -> str:
    """The first few items, and how many more there are."""
    words = [str(item) for item in items]
    more = f" and {len(words) - most:,} more" if len(words) > most else ""
    return ", ".join(words[:most]) + more


def switched(node: str, sign: int) -> str:
    """Such as `ERK on` for the sign 1, or `ERK off` for -1."""
    return f"{node} {'on' if sign > 0 else 'off'}"


def quoted(text: object) -> str:
    """A piece of a file, cut short and with its unprintable characters spelled out."""
    spelled = repr(text)
    return spelled if len(spelled) <= 60 else f"{spelled[:57]}..."


def near_names(name: str, known: Iterable[str]) -> list[str]:
    """The few known names that are the most like this one, whatever their case."""
    from difflib import get_close_matches

    spellings: dict[str, list[str]] = {}
    for other in sorted(known):
        spellings.setdefault(other.casefold(), []).append(other)
    close = get_close_matches(name.casefold(), spellings, n=3, cutoff=0.5)
    return [other for key in close for other in spellings[key]]


def nearest(name: str, known: Iterable[str]) -> str:
    """A remark, such as ` (nearest: ERK12, erk12)`, or nothing where no name is near."""
    names = near_names(name, known)
    return f" (nearest: {listing(names)})" if names else ""

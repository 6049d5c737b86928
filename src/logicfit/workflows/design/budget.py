"""Presolve for a budget that is too small to meet every need.

This is the maximum coverage problem. Solvers prove its optimum slowly where thousands of pairs are
missed. That happens under small budgets, which leave few enough choices for branch and bound.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import reduce
from operator import or_

MAX_STEPS = 1_000_000


def contenders(sets: Sequence[int], budget: int, check: Callable[[], None]) -> Collection[int]:
    """Those sets that are in some choice of `budget` with the largest union, or else all of them.

    The sets are bits of ints. It is assumed that no `budget` of them have the union of them all.
    """
    everything = reduce(or_, sets)
    fewest = everything.bit_count()
    found: set[int] = set()
    steps = 0

    def extend(chosen: tuple[int, ...], missed: int, options: list[int]) -> None:
        nonlocal fewest, found, steps
        check()
        steps += len(options)
        left, count = budget - len(chosen), missed.bit_count()
        ranked = sorted(((some & missed).bit_count(), some) for some in options if some & missed)
        lost = [missed]
        for _, some in ranked if left > 1 else ():
            lost.append(lost[-1] & ~some)
        while len(ranked) >= left and steps <= MAX_STEPS:
            # Sets add no more together than apart, and what no option has stays missed.
            least = count - sum(gain for gain, _ in ranked[-left:])
            if least > fewest or (left > 1 and lost.pop().bit_count() > fewest):
                return
            _, some = ranked.pop()
            if left > 1:
                extend((*chosen, some), missed & ~some, [other for _, other in ranked])
            else:
                found = {*chosen, some, *(found if least == fewest else ())}
                fewest = least

    extend((), everything, list(sets))
    return found if steps <= MAX_STEPS else sets

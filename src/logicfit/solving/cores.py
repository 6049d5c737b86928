"""Rewriting a bound by its unsatisfiable cores, which makes listing within it quick.

A solver propagates "the sum is at most 78" only once nearly all of it is spent. But a *core* is a
set of the sum's literals of which one must be true. Its least weight w is paid in any case, so it
can come off the limit and off each of those weights, if w is charged again for a second true
literal, a third, and so on. When no core is left, the limit has shrunk to the tolerance.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from logicfit.compiling.program import Bound, Sum

_LOOSE = 12
"""The size past which a core is worth shrinking, which takes a solve for each literal."""


class Incremental(Protocol):
    """A solver that holds a program, takes additions, and solves under assumptions."""

    def refute(self, false: Sequence[int], briefly: bool = False) -> Sequence[int] | None:
        """Some of these literals that cannot all be false. None if all of them can.

        An attempt made `briefly` also gives None where it cannot soon tell.
        """

    def forbid(self, literals: Sequence[int]) -> None:
        """Make these literals false for good."""

    def at_least(self, count: int, literals: Sequence[int]) -> int:
        """A new variable that is true exactly where at least `count` of the literals are."""


class _Count(NamedTuple):
    """The charge for a core that has at least `true` true literals."""

    core: Sequence[int]
    true: int
    weight: int


def tighten(bound: Bound, solver: Incremental) -> Bound:
    """A bound with the same solutions and the least limit that cores give."""
    weights = {literal: weight for weight, literal in bound.total.terms}
    limit = bound.limit
    counts: dict[int, _Count] = {}
    due: list[_Count] = []

    def charge(count: _Count) -> int:
        literal = solver.at_least(count.true, count.core)
        weights[literal] = count.weight
        return literal

    # Heavy literals first, as their cores move the limit most.
    level = max(weights.values(), default=0)
    while level and limit >= 0:
        # A literal that outweighs the limit is in no solution, and cores are smaller without it.
        if heavy := [v for v, weight in weights.items() if weight > limit]:
            solver.forbid(heavy)
            for literal in heavy:
                del weights[literal]
        core = solver.refute([v for v, weight in weights.items() if weight >= level])
        if core is None:
            if not due:
                level = min(level // 2, max((w for w in weights.values() if w < level), default=0))
            counts |= {charge(count): count for count in due if count.true <= len(count.core)}
            due.clear()
        elif not (core := _shrunk(core, solver) if len(core) > _LOOSE else core):
            limit = -1
        else:
            least = min(map(weights.__getitem__, core))
            limit -= least
            due.append(_Count(core, 2, least))
            for literal in core:
                weights[literal] -= least
                if count := counts.pop(literal, None):
                    due.append(count._replace(true=count.true + 1))
    # The charges not yet made, as far as the limit can reach. The last one passes it.
    for count in counts.values() if limit >= 0 else ():
        for true in range(count.true + 1, len(count.core) + 1)[: limit // count.weight]:
            charge(count._replace(true=true))
    return Bound(Sum(tuple((w, literal) for literal, w in weights.items() if w)), limit)


def _shrunk(core: Sequence[int], solver: Incremental) -> Sequence[int]:
    """The core without the literals that it can plainly spare, which makes later ones easier."""
    needed: list[int] = []
    doubtful = list(core)
    while doubtful:
        literal = doubtful.pop()
        if (smaller := solver.refute([*needed, *doubtful], briefly=True)) is None:
            needed.append(literal)
        else:
            kept = set(smaller)
            doubtful = [other for other in doubtful if other in kept]
    return needed

"""What a design has to do: pairs of behaviors, merged where the same conditions tell them apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.analyses.designs.space import Pair, Space


class Need(NamedTuple):
    """A set of conditions, one of the pairs that just those tell apart, and how many they are."""

    region: BDDFunction
    pair: Pair
    weight: int


def needs_of(space: Space, pairs: Iterable[Pair], check: Callable[[], None]) -> list[Need]:
    """The needs of those pairs that can be told apart, the hardest to meet first."""
    merged: dict[BDDFunction, list[Pair]] = {}
    for pair in pairs:
        check()
        merged.setdefault(space.separating(pair), []).append(pair)
    merged.pop(space.false, None)
    needs = [Need(region, some[0], len(some)) for region, some in merged.items()]
    return sorted(needs, key=lambda need: need.region.sat_count(len(space.setup.cues)))


def essential(needs: Iterable[Need], check: Callable[[], None]) -> list[Need]:
    """Drop each need that is met whenever an earlier one is. This holds if all must be met."""
    kept: list[Need] = []
    for need in needs:
        check()
        if not any(other.region.imp(need.region).valid() for other in kept):
            kept.append(need)
    return kept

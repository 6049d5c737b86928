"""What a design has to do. A *need* is a pair of behaviors that must be told apart."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from oxidd.bdd import BDDFunction

from logicfit.workflows.design.space import Pair, Space

_COMPARED = 200
"""How many needs and regions are compared with all the others. The rest cost only time."""


class Need(NamedTuple):
    """A pair of behaviors, with the points that tell it apart.

    Attributes:
        regions: For each readout that they differ on, the points at which they do. The union
            is never built: over 40 cues it can take millions of BDD nodes.
    """

    pair: Pair
    regions: tuple[BDDFunction, ...]


def needs_of(space: Space, pairs: Iterable[Pair], check: Callable[[], None]) -> list[Need]:
    """The needs of those pairs that can be told apart, about the hardest to meet first."""
    numbered: dict[Pair, tuple[int, ...]] = {}
    for pair in pairs:
        check()
        if numbers := space.differences(pair):
            numbered[pair] = numbers
    regions = list(space.regions)
    sizes = [region.sat_count(space.width) for region in regions]
    return [
        Need(pair, tuple(map(regions.__getitem__, numbered[pair])))
        for pair in sorted(numbered, key=lambda pair: sum(map(sizes.__getitem__, numbered[pair])))
    ]


def essential(needs: Sequence[Need], check: Callable[[], None]) -> list[Need]:
    """Drop needs that are met whenever an earlier one is. This holds only if all must be met."""
    inside = {region: 0 for need in needs for region in need.regions}
    bits: dict[BDDFunction, int] = {}
    kept: dict[int, Need] = {}
    for need in needs:
        check()
        covered = reduce(or_, map(inside.__getitem__, need.regions))
        if all(map((~covered).__and__, islice(kept, _COMPARED))):
            for region in need.regions:
                if region not in bits:
                    bits[region] = 1 << len(bits)
                    for other in inside if len(bits) <= _COMPARED else [region]:
                        inside[other] |= bits[region] * region.imp(other).valid()
            kept[sum(map(bits.__getitem__, need.regions))] = need
    return list(kept.values())

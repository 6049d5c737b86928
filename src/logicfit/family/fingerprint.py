"""A hash of a set of models that does not depend on their order, or on how they are held.

Each gate gets a number from its name, and the hash is the sum over the models of the product of
their gates' numbers, modulo a prime. Different families are different polynomials, which agree at
such a random point only by a chance too small to matter (the Schwartz-Zippel lemma). A diagram
gives the sum layer by layer, so no model is listed.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from hashlib import sha256
from math import prod

from logicfit.family.buckets import Part
from logicfit.family.diagram import Options
from logicfit.values.bits import members
from logicfit.values.labels import label
from logicfit.values.model import Gate

_PRIME = 2**61 - 1


def hash_of_models(candidates: Sequence[Gate], parts: Iterable[Part]) -> str:
    """The hash, as 16 hexadecimal digits."""

    @cache
    def number(candidate: int) -> int:
        return int.from_bytes(sha256(label(candidates[candidate]).encode()).digest()) % _PRIME

    @cache
    def value(options: Options) -> int:
        return sum(prod(map(number, members(rule))) for rule in options.rules) % _PRIME

    total = 0
    for diagram, buckets in parts:
        sums = Counter({0: 1})
        for layer in diagram.layers:
            before, sums = sums, Counter()
            for vertex, so_far in before.items():
                for options, following in layer[vertex]:
                    sums[following] += so_far * value(options) % _PRIME
        for vertex, size in enumerate(diagram.sizes):
            if size in buckets:
                total += sums[vertex] * buckets[size].weight
    return f"{total % _PRIME:016x}"

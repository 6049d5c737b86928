"""Placing a layered graph from left to right: few crossings, straight links and no overlap.

This is Sugiyama's method. A link gets a thin item in each layer that it passes, so that it runs
between the boxes there. The effort depends on the graph alone, so a picture is reproducible.
"""

from __future__ import annotations

import random
from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

_LANE, _GAP, _LANE_GAP = 4.0, 16.0, 5.0
_EFFORT, _MOST_STARTS, _SWEEPS = 8000, 30, 8
_PASSES = 40


class Item(NamedTuple):
    layer: int
    width: float


class Link(NamedTuple):
    """Two items, by number, in different layers. A heavy link is crossed and bent less."""

    start: int
    end: int
    weight: float


class Placement(NamedTuple):
    """The middle of each item, and for each link its (x, layer) points from start to end."""

    middles: list[float]
    routes: list[list[tuple[float, int]]]
    width: float


def place(items: Sequence[Item], links: Sequence[Link]) -> Placement:
    """Lay out the items, whose layers are given."""
    graph = _Graph(items, links)
    rng = random.Random(0)
    starts = min(_MOST_STARTS, 1 + _EFFORT // len(graph.items))
    layers = min((graph.untangled(rng) for _ in range(starts)), key=graph.crossings)
    x = graph.coordinates(layers)
    left = min(middle - item.width / 2 for middle, item in zip(x, graph.items, strict=True))
    right = max(middle + item.width / 2 for middle, item in zip(x, graph.items, strict=True))
    routes = [[(x[at] - left, graph.items[at].layer) for at in chain] for chain in graph.chains]
    return Placement([middle - left for middle in x[: len(items)]], routes, right - left)


class _Graph:
    def __init__(self, items: Sequence[Item], links: Sequence[Link]) -> None:
        self.items, self.given = list(items), len(items)
        self.chains: list[list[int]] = []
        for start, end, _ in links:
            first, last = items[start].layer, items[end].layer
            passed = range(first, last, 1 if last > first else -1)[1:]
            self.chains.append([start, *(len(self.items) + n for n in range(len(passed))), end])
            self.items += [Item(layer, _LANE) for layer in passed]
        self.above: list[list[tuple[int, float]]] = [[] for _ in self.items]
        self.below: list[list[tuple[int, float]]] = [[] for _ in self.items]
        for chain, link in zip(self.chains, links, strict=True):
            for upper, lower in pairwise(sorted(chain, key=lambda at: self.items[at].layer)):
                self.below[upper].append((lower, link.weight))
                self.above[lower].append((upper, link.weight))

    def untangled(self, rng: random.Random) -> list[list[int]]:
        """The layers after a random depth-first start and some sweeps down and up."""
        layers: list[list[int]] = [[] for _ in range(max(i.layer for i in self.items) + 1)]
        pending, seen = rng.sample(range(self.given), self.given), set[int]()
        while pending:
            if (at := pending.pop()) not in seen:
                seen.add(at)
                layers[self.items[at].layer].append(at)
                near = [other for other, _ in self.above[at] + self.below[at]]
                pending += rng.sample(near, len(near))
        places = self._places(layers)
        for sweep in range(_SWEEPS):
            sides = self.below if sweep % 2 else self.above
            for layer in reversed(layers) if sweep % 2 else layers:
                movable = sorted(
                    (at for at in layer if sides[at]),
                    key=lambda at: _mean([(places[other], w) for other, w in sides[at]]),
                )
                layer[:] = [movable.pop(0) if sides[at] else at for at in layer]
                for position, at in enumerate(layer):
                    places[at] = position
        while sum(self._swap(layer, places) for layer in layers):
            pass
        return layers

    def _swap(self, layer: list[int], places: list[int]) -> int:
        """Exchange the neighbours that then cross less, and count them."""
        swaps = 0
        for position in range(len(layer) - 1):
            left, right = layer[position : position + 2]
            gain = sum(
                w * v * ((places[a] > places[b]) - (places[a] < places[b]))
                for sides in (self.above, self.below)
                for a, w in sides[left]
                for b, v in sides[right]
            )
            if gain > 1e-9:
                layer[position : position + 2] = right, left
                places[left], places[right] = position + 1, position
                swaps += 1
        return swaps

    def _places(self, layers: list[list[int]]) -> list[int]:
        places = {at: position for layer in layers for position, at in enumerate(layer)}
        return [places[at] for at in range(len(self.items))]

    def crossings(self, layers: list[list[int]]) -> float:
        places, total = self._places(layers), 0.0
        for upper, lower in pairwise(layers):
            arrived = [0.0] * len(lower)
            for at in upper:
                total += sum(w * sum(arrived[places[to] + 1 :]) for to, w in self.below[at])
                for to, weight in self.below[at]:
                    arrived[places[to]] += weight
        return total

    def coordinates(self, layers: list[list[int]]) -> list[float]:
        """Move each layer in turn as near to its neighbours as its order and its gaps allow."""
        x = [0.0] * len(self.items)
        offsets = [list(accumulate(map(self._spacing, pairwise(la)), initial=0.0)) for la in layers]
        rows = [(layer, offset) for layer, offset in zip(layers, offsets, strict=True) if layer]
        for layer, offset in rows:
            for at, shift in zip(layer, offset, strict=True):
                x[at] = shift - offset[-1] / 2
        for _ in range(_PASSES):
            for layer, offset in rows:
                wishes = []
                for at, shift in zip(layer, offset, strict=True):
                    # A short step pulls harder than a long one, which makes links vertical.
                    pulls = [
                        (x[other] - shift, weight / (abs(x[other] - x[at]) + 30))
                        for other, weight in self.above[at] + self.below[at]
                    ] or [(x[at] - shift, 1e-6)]
                    wishes.append((_mean(pulls), sum(weight for _, weight in pulls)))
                for at, shift, middle in zip(layer, offset, _ascending(wishes), strict=True):
                    x[at] = middle + shift
            rows.reverse()
        return x

    def _spacing(self, pair: tuple[int, int]) -> float:
        gap = _LANE_GAP if min(pair) >= self.given else _GAP
        return gap + sum(self.items[at].width for at in pair) / 2


def _mean(weighted: Sequence[tuple[float, float]]) -> float:
    return sum(value * weight for value, weight in weighted) / sum(w for _, w in weighted)


def _ascending(wishes: Sequence[tuple[float, float]]) -> list[float]:
    """The ascending values nearest to the weighted wishes, by pooling adjacent violators."""
    pools: list[tuple[float, float, int]] = []
    for value, weight in wishes:
        members = 1
        while pools and pools[-1][0] > value:
            before, heavy, many = pools.pop()
            value = _mean([(before, heavy), (value, weight)])
            weight, members = weight + heavy, members + many
        pools.append((value, weight, members))
    return [value for value, _, members in pools for _ in range(members)]

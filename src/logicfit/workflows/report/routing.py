"""Where the nodes, AND dots and lines of some gates go in a drawing."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from math import copysign
from typing import NamedTuple

from logicfit.values.model import Gate
from logicfit.workflows.report.layout import Item, Link, place
from logicfit.workflows.report.ranking import rank
from logicfit.workflows.report.shapes import DOT_RADIUS, LOOP_WIDTH, NODE_HEIGHT, Point, node_width

LEAST_WIDTH = 560

_LAYER = 38
_SLOW_WEIGHT = 0.1
"""How little a slow input counts in choosing rows, so that it is the one that runs upwards."""


class Stroke(NamedTuple):
    """One line of a gate. The ends are nodes, or the gate itself for its AND dot."""

    gate: Gate
    start: str | Gate
    end: str | Gate
    sign: int
    delay: int = 0


class Arrangement(NamedTuple):
    """The middle of each node and AND dot, and the points of each stroke that is not a loop."""

    middles: dict[str | Gate, Point]
    routes: dict[Stroke, list[Point]]
    width: float
    height: float


def strokes(gate: Gate) -> list[Stroke]:
    """One line for a gate of one input. Any other has a line into its dot for each, and one out."""
    end = gate if gate.inputs[1:] else gate.target
    lines = [Stroke(gate, one.node, end, one.sign, one.delay) for one in gate.inputs]
    return [*lines, Stroke(gate, gate, gate.target, 1)] if gate.inputs[1:] else lines


def arrange(shares: Mapping[Gate, float], top: Collection[str]) -> Arrangement:
    """Lay out the gates under the nodes of `top`. The greater its share, the straighter a gate."""
    if not shares:
        return Arrangement({}, {}, LEAST_WIDTH, 0)
    arcs: dict[tuple[str, str], float] = {}
    for gate, share in shares.items():
        for one in gate.inputs:
            arc = one.node, gate.target
            weight = (0.25 + share) * (_SLOW_WEIGHT if one.delay else 1)
            arcs[arc] = max(weight, arcs.get(arc, 0))
    every = [stroke for gate in shares for stroke in strokes(gate)]
    lines = [stroke for stroke in every if stroke.start != stroke.end]
    looped = {stroke.start for stroke in every if stroke.start == stroke.end}
    # Nodes take the even layers, and each AND dot sits just above its target.
    items: dict[str | Gate, Item] = {
        name: Item(2 * row + 2, node_width(name) + 2 * LOOP_WIDTH * (name in looped))
        for name, row in rank(arcs, top).items()
    }
    items |= {g: Item(items[g.target].layer - 1, 2 * DOT_RADIUS) for g in shares if g.inputs[1:]}
    numbers = {item: at for at, item in enumerate(items)}
    links = [Link(numbers[s.start], numbers[s.end], 0.25 + shares[s.gate]) for s in lines]
    placed = place(list(items.values()), links)
    layers = [item.layer for item in items.values()]
    # A network that is narrow for its height is spread, to suit a slide.
    height = (max(layers) - min(layers)) * _LAYER + NODE_HEIGHT
    spread = max(1.0, min(1.5, 1.9 * height / placed.width))
    width = max(placed.width * spread, LEAST_WIDTH)
    pitch = _LAYER * max(1.0, min(2.4, width / height / 1.6))

    def point(x: float, layer: int) -> Point:
        centred = (x - placed.width / 2) * spread + width / 2
        return centred, (layer - min(layers)) * pitch + NODE_HEIGHT / 2

    middles = {item: point(placed.middles[at], layers[at]) for item, at in numbers.items()}
    dots = [(x, layer) for x, layer in zip(placed.middles, layers, strict=True) if layer % 2]
    routes = {
        stroke: [point(*p) for p in _needed(route, dots)]
        for stroke, route in zip(lines, placed.routes, strict=True)
    }
    boxes = [(*middles[name], item.width) for name, item in items.items() if item.layer % 2 == 0]
    routes = {stroke: list(_around(route, boxes)) for stroke, route in routes.items()}
    _attach(routes)
    return Arrangement(middles, routes, width, point(0, max(layers))[1] + NODE_HEIGHT / 2)


def _needed(
    route: Sequence[tuple[float, int]], dots: Sequence[tuple[float, int]]
) -> Iterator[tuple[float, int]]:
    """The route without its bends between two rows of nodes, unless they go round an AND dot."""
    yield route[0]
    for (before, _), (x, layer), (after, _) in zip(route, route[1:], route[2:], strict=False):
        reach = 12 + abs(after - before) / 8
        if layer % 2 == 0 or any(
            at == layer and abs(dot - (before + after) / 2) < reach for dot, at in dots
        ):
            yield x, layer
    yield route[-1]


def _around(route: Sequence[Point], boxes: Sequence[tuple[float, float, float]]) -> Iterator[Point]:
    """The route with a further point wherever it is so flat that it would cut a node's corner."""
    clear = NODE_HEIGHT / 2 + 5

    def corner(x: float, y: float, towards: Point) -> Iterator[Point]:
        dx, dy = towards[0] - x, towards[1] - y
        gaps = [abs(at - x) - w / 2 for at, row, w in boxes if row == y and (at - x) * dx > 0]
        if gaps and min(gaps) < abs(dx / dy) * clear:
            yield x + copysign(0.7 * min(gaps), dx), y + copysign(clear, dy)

    yield route[0]
    for before, here, after in zip(route, route[1:], route[2:], strict=False):
        yield from (*corner(*here, before), here, *corner(*here, after))
    yield route[-1]


def _attach(routes: Mapping[Stroke, list[Point]]) -> None:
    """Move the strokes' ends from the middles to the rims, side by side in the order they come."""
    sides: dict[tuple[str, int], list[tuple[float, int, list[Point]]]] = {}
    for stroke, points in routes.items():
        for item, end, near in (stroke.start, 0, points[1]), (stroke.end, -1, points[-2]):
            dx, dy = near[0] - points[end][0], near[1] - points[end][1]
            if isinstance(item, str):
                sides.setdefault((item, 1 if dy > 0 else -1), []).append(
                    (dx / abs(dy), end, points)
                )
    for (item, side), ends in sides.items():
        step, rim = min(16, (node_width(item) - 10) / len(ends)), NODE_HEIGHT / 2 + 0.5
        for position, (_, end, points) in enumerate(sorted(ends)):
            x, y = points[end]
            points[end] = x + (position - (len(ends) - 1) / 2) * step, y + side * rim

"""Gates drawn as a network, in the manner of the paper's Figure 1."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import copysign
from typing import NamedTuple

from logicfit.drawing.canvas import INK, MUTED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.values.colours import EDGE_COLOURS, roles
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Edge, Network
from logicfit.workflows.report import shapes
from logicfit.workflows.report.layout import Item, Link, place
from logicfit.workflows.report.ranking import rank
from logicfit.workflows.report.shapes import DOT_RADIUS, NODE_HEIGHT, Point, node_width
from logicfit.workflows.report.wording import chain, percent, rule

MOST_EDGES = 600
"""Past this, a prior network is a ball of wool, and is not drawn."""

_RARE, _EXTRA_INPUTS = 0.05, 80
_LAYER = 38


class _Stroke(NamedTuple):
    """One line of a gate. The ends are nodes, or the gate itself for its AND dot."""

    gate: Gate
    start: str | Gate
    end: str | Gate
    sign: int


def drawn_gates(shares: Mapping[Gate, float], best: Model) -> dict[Gate, float]:
    """The best model's gates, and as many of the commonest others as stay legible."""
    drawn, room = {gate: shares[gate] for gate in best}, _EXTRA_INPUTS
    for gate in sorted(shares, key=lambda gate: -shares[gate]):
        if gate not in drawn:
            room -= len(gate.inputs)
            if shares[gate] < _RARE or room < 0:
                break
            drawn[gate] = shares[gate]
    return drawn


def family_figure(shares: Mapping[Gate, float], network: Network, setup: Setup) -> Figure:
    notes = {gate: f"in {percent(share)} of the models" for gate, share in shares.items()}
    key = [(0.1, "10%"), (0.5, "50%"), (1.0, "100% of the models")]
    return _figure("The family's network", shares, notes, key, network, setup)


def model_figure(model: Model, network: Network, setup: Setup) -> Figure:
    shares, notes = dict.fromkeys(model, 1.0), dict.fromkeys(model, "in the best model")
    return _figure("The best model", shares, notes, [], network, setup)


def prior_figure(used: set[Edge], network: Network, setup: Setup) -> Figure:
    """The compressed prior network, with the edges that no model uses in grey."""
    shares = {
        Gate(edge.target, (Input(edge.source, edge.sign),)): 0.6 * (edge in used)
        for edge in network.edges
        if edge.source != edge.target
    }
    notes = {gate: f"in {'some' if share else 'no'} model" for gate, share in shares.items()}
    key = [(0.6, "in some model"), (0.0, "in no model")]
    return _figure("The prior network", shares, notes, key, network, setup)


def _figure(
    title: str,
    shares: Mapping[Gate, float],
    notes: Mapping[Gate, str],
    key: Sequence[tuple[float, str]],
    network: Network,
    setup: Setup,
) -> Figure:
    canvas = Canvas()
    gates = sorted(shares, key=lambda gate: (shares[gate], gate))
    middles, routes, width, y = _arrange(gates, shares, setup) if gates else ({}, {}, 0.0, 0.0)
    for gate in gates:
        share = shares[gate]
        paths = (network.paths.get(Edge(*one, gate.target), ()) for one in gate.inputs)
        tip = [f"{rule(gate)}: {notes[gate]}", *(chain(p) for some in paths for p in some)]
        group = canvas.group("\n".join(tip), class_="gate", opacity=shapes.opacity(share))
        for stroke in _strokes(gate):
            colour = EDGE_COLOURS[stroke.sign] if share else shapes.UNUSED
            thick = shapes.thickness(share)
            shapes.draw_edge(group, routes[stroke], stroke.sign, colour, thick, stroke.end == gate)
        if gate in middles:
            group.dot(*middles[gate], DOT_RADIUS, INK)
    for name, middle in middles.items():
        if isinstance(name, str):
            shapes.draw_node(canvas, *middle, name, roles(name, setup))
    width = max(width, shapes.LEGEND_WIDTH)
    if alone := [n for n in dict.fromkeys([*setup.cues, *setup.readouts]) if n not in middles]:
        y = _draw_alone(canvas, alone, setup, width, y + 36)
    shapes.draw_legend(canvas, (width - shapes.LEGEND_WIDTH) / 2, y + 24, key)
    return canvas.figure(title, width, y + 24 + shapes.LEGEND_HEIGHT)


def _strokes(gate: Gate) -> list[_Stroke]:
    if len(gate.inputs) == 1:
        return [_Stroke(gate, gate.inputs[0].source, gate.target, gate.inputs[0].sign)]
    inputs = [_Stroke(gate, source, gate, sign) for source, sign in gate.inputs]
    return [*inputs, _Stroke(gate, gate, gate.target, 1)]


def _arrange(
    gates: Sequence[Gate], shares: Mapping[Gate, float], setup: Setup
) -> tuple[dict[str | Gate, Point], dict[_Stroke, list[Point]], float, float]:
    """The middle of each node and dot, the points of each stroke, and the width and height."""
    arcs = {(source, g.target): 0.25 + shares[g] for g in gates for source, _ in g.inputs}
    # Nodes take the even layers, and each AND dot sits just above its target.
    items: dict[str | Gate, Item] = {
        name: Item(2 * row + 2, node_width(name)) for name, row in rank(arcs, setup.stimuli).items()
    }
    items |= {g: Item(items[g.target].layer - 1, 2 * DOT_RADIUS) for g in gates if g.inputs[1:]}
    strokes = [stroke for gate in gates for stroke in _strokes(gate)]
    numbers = {item: at for at, item in enumerate(items)}
    links = [Link(numbers[s.start], numbers[s.end], 0.25 + shares[s.gate]) for s in strokes]
    placed = place(list(items.values()), links)
    layers = [item.layer for item in items.values()]
    # A network that is narrow for its height is spread, to suit a slide.
    height = (max(layers) - min(layers)) * _LAYER + NODE_HEIGHT
    spread = max(1.0, min(1.5, 1.9 * height / placed.width))
    width = max(placed.width * spread, shapes.LEGEND_WIDTH)
    pitch = _LAYER * max(1.0, min(2.4, width / height / 1.6))

    def point(x: float, layer: int) -> Point:
        centred = (x - placed.width / 2) * spread + width / 2
        return centred, (layer - min(layers)) * pitch + NODE_HEIGHT / 2

    middles = {item: point(placed.middles[at], layers[at]) for item, at in numbers.items()}
    dots = [(x, layer) for x, layer in zip(placed.middles, layers, strict=True) if layer % 2]
    routes = {
        stroke: [point(*p) for p in _needed(route, dots)]
        for stroke, route in zip(strokes, placed.routes, strict=True)
    }
    boxes = [(*middles[name], item.width) for name, item in items.items() if item.layer % 2 == 0]
    routes = {stroke: list(_around(route, boxes)) for stroke, route in routes.items()}
    _attach(routes)
    return middles, routes, width, point(0, max(layers))[1] + NODE_HEIGHT / 2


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


def _attach(routes: Mapping[_Stroke, list[Point]]) -> None:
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


def _draw_alone(canvas: Canvas, names: list[str], setup: Setup, width: float, y: float) -> float:
    """Set the cues and readouts that no drawn gate touches in rows, and return the bottom."""
    x = start = canvas.text(0, y, "No edge drawn:", fill=MUTED) + 10
    for name in names:
        if x + node_width(name) > width:
            x, y = start, y + NODE_HEIGHT + 8
        shapes.draw_node(canvas, x + node_width(name) / 2, y, name, roles(name, setup))
        x += node_width(name) + 8
    return y + NODE_HEIGHT / 2

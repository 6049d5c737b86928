"""Gates drawn as a network, in the manner of the paper's Figure 1."""

from __future__ import annotations

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from logicfit.drawing.canvas import GREY, INK, MUTED, Canvas
from logicfit.drawing.figure import Figure
from logicfit.drawing.legend import Entry, draw_legend
from logicfit.values.colours import EDGE_COLOURS, roles
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, nodes_of
from logicfit.values.network import Network, edges_of
from logicfit.workflows.report import shapes
from logicfit.workflows.report.routing import Arrangement, arrange, strokes
from logicfit.workflows.report.shapes import DOT_RADIUS, NODE_HEIGHT, Pen, Point, node_width
from logicfit.workflows.report.wording import always_off, chain, node_roles, rule


class Look(NamedTuple):
    """How a gate, or an entry of the legend, is drawn.

    Attributes:
        share: From 0 to 1. The greater it is, the thicker the lines. With 0 they are grey.
        words: What the reader is told of it.
        colour: By default, green for an activation and red for an inhibition.
    """

    share: float
    words: str
    colour: str = ""

    def pen(self, sign: int = 1, delay: int = 0) -> Pen:
        colour = self.colour or (EDGE_COLOURS[sign] if self.share else GREY)
        return Pen(colour, shapes.thickness(self.share), sign, delay)


def network_figure(
    title: str,
    gates: Mapping[Gate, Look],
    network: Network,
    setup: Setup,
    *,
    key: Sequence[Look] = (),
    off: Collection[str] = (),
    notes: Iterable[str] = (),
) -> Figure:
    """Draw the gates, and under them the perturbed and measured nodes that they do not touch.

    Args:
        network: Gives the paths that compressed edges stand for.
        key: The legend's entries for thickness and colour.
        off: The nodes to mark as having no rule.
    """
    canvas = Canvas()
    order = sorted(gates, key=lambda gate: (gates[gate].share, gate))
    placed = arrange({gate: gates[gate].share for gate in order}, setup.stimulated)
    for gate in order:
        _draw_gate(canvas, gate, gates[gate], placed, network)
    nodes = {name: at for name, at in placed.middles.items() if isinstance(name, str)}
    bottom = placed.height
    if alone := [name for name in setup.nodes if name not in nodes]:
        start = canvas.label(0, bottom + 36, "No edge drawn:", 12) + 10
        nodes |= _in_rows(alone, (start, bottom + 36), placed.width)
        bottom = nodes[alone[-1]][1] + NODE_HEIGHT / 2
    for name, middle in nodes.items():
        words = [node_roles(name, setup), *[always_off(name, setup)] * (name in off)]
        group = canvas.group(f"{name}: {'; '.join(words)}", class_="node", data_node=name)
        shapes.draw_node(group, middle, name, roles(name, setup), name in off)
    right, bottom = placed.width, bottom + 16
    for entries in _node_entries(nodes, off, setup), _edge_entries(gates, key):
        right, bottom = draw_legend(canvas, entries, 0, bottom, right)
    return canvas.figure(title, right, bottom, notes)


def bypassed(gate: Gate, network: Network) -> set[str]:
    """The nodes of the original network that a gate's compressed edges pass through."""
    paths = (path for edge in edges_of(gate) for path in network.paths.get(edge, ()))
    return {edge.source for path in paths for edge in path[1:]}


def _draw_gate(
    canvas: Canvas, gate: Gate, look: Look, placed: Arrangement, network: Network
) -> None:
    paths = [chain(path) for edge in edges_of(gate) for path in network.paths.get(edge, ())]
    group = canvas.group(
        "\n".join([f"{rule(gate)}: {look.words}", *paths]),
        class_="gate",
        opacity=shapes.opacity(look.share),
        data_nodes=json.dumps(sorted(nodes_of([gate]) | bypassed(gate, network))),
    )
    for stroke in strokes(gate):
        pen = look.pen(stroke.sign, stroke.delay)
        if stroke in placed.routes:
            shapes.draw_edge(group, placed.routes[stroke], pen, stroke.end == gate)
        else:
            x, y = placed.middles[gate.target]
            shapes.draw_loop(group, (x + node_width(gate.target) / 2, y), pen)
    if gate in placed.middles:
        group.dot(*placed.middles[gate], DOT_RADIUS, INK)


def _in_rows(names: Iterable[str], start: Point, right: float) -> dict[str, Point]:
    (x, y), middles = start, {}
    for name in names:
        if x + node_width(name) > right:
            x, y = start[0], y + NODE_HEIGHT + 8
        middles[name] = x + node_width(name) / 2, y
        x += node_width(name) + 8
    return middles


def _node_entries(nodes: Collection[str], off: Collection[str], setup: Setup) -> Iterator[Entry]:
    names = {
        "stimulus": "stimulated or activated" if setup.activated else "stimulus",
        "inhibitor": "inhibited",
        "readout": "readout",
        "hidden": "not measured",
    }
    kinds = {tuple(roles(name, setup)) for name in nodes}
    for kind in sorted(kinds, key=lambda kind: (len(kind), list(map(list(names).index, kind)))):
        yield shapes.node_entry(", ".join(names[role] for role in kind), kind)
    if marked := [name for name in nodes if name in off]:
        unless = " unless activated" if set(marked) & set(setup.activated) else ""
        yield shapes.node_entry(f"no rule: always off{unless}", ["hidden"], off=True)


def _edge_entries(gates: Mapping[Gate, Look], key: Sequence[Look]) -> Iterator[Entry]:
    by_sign = not all(look.colour for look in gates.values())
    for sign, words in (1, "activates"), (-1, "inhibits"):
        yield shapes.edge_entry(words, Pen(EDGE_COLOURS[sign] if by_sign else MUTED, sign=sign))
    if any(one.delay for gate in gates for one in gate.inputs):
        yield shapes.edge_entry("slow: acts at a later time", Pen(MUTED, delay=1))
    if any(gate.inputs[1:] for gate in gates):
        yield Entry("AND", lambda canvas, x, y: canvas.dot(x + DOT_RADIUS, y, DOT_RADIUS, INK), 10)
    for look in key:
        yield shapes.edge_entry(look.words, look.pen(), shapes.opacity(look.share))

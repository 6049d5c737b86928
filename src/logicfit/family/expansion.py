"""From one model of a group to all of them, with no solver.

A group fixes the vector of every node that has a path to a readout. Each node's rule can then be
chosen by itself, but for three ties: the total size, which nodes are in use, and cycles. A vertex
of the group's diagram remembers just enough of those to let the later nodes choose.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import count
from typing import NamedTuple

from logicfit.family.diagram import Diagram, Layer, Options
from logicfit.family.layout import lay_out
from logicfit.family.rules import Demand, Rules
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Stopped
from logicfit.values.bits import members

MAX_CHOICES = 2_000_000
"""The most rules of one node, or vertices of one layer, to hold for a group."""

_MOST_KEPT = 500_000
"""How many vertices of finished diagrams to keep. Others are built again when asked for."""


class _Move(NamedTuple):
    """Rules that have the same effect on the ties. Sets of nodes are bits over layers."""

    extra: int  # size beyond the node's smallest rule
    uses: int  # the nodes that this puts in use
    behind: int  # its inputs among the nodes that it can be on a cycle with
    owes: bool  # some node in use must use this one
    bars: bool  # no node in use may use this one
    options: Options


# The extra size so far; the nodes that owe a use; the barred ones; later nodes that are already in
# use; and for each earlier node that depends on later ones, which those are.
_Vertex = tuple[int, int, int, int, tuple[tuple[int, int], ...]]


def keep_going() -> None:
    """No deadline applies."""


class Expander:
    """Builds the diagrams of one problem's groups."""

    def __init__(self, problem: Problem) -> None:
        self.layout = layout = lay_out(problem.candidates, problem.dataset.setup.readouts)
        self._connected = problem.settings.connected
        numbers = {node.name: number for number, node in enumerate(problem.nodes)}
        self._numbers = [numbers[name] for name in layout.names[: len(layout.owned)]]
        self._rules = [Rules(problem.nodes[number]) for number in self._numbers]
        self._layers = (1 << len(layout.owned)) - 1
        self._undriven = sum(
            1 << at
            for at, name in enumerate(layout.names)
            if at >= len(layout.owned) and problem.nodes[numbers[name]].forced is None
        )
        # After each layer, the nodes that some later one could use.
        self._awaited = [0] * len(layout.owned)
        for at in range(len(layout.owned) - 1, 0, -1):
            self._awaited[at - 1] = self._awaited[at] | layout.support(layout.owned[at])
        self._demands: dict[tuple[int, ...], tuple[Demand, int]] = {}
        self._moves: dict[tuple[int, Demand, bool, int], list[_Move]] = {}
        self._kept: dict[tuple[tuple[int, ...], int], Diagram] = {}
        self._room = _MOST_KEPT

    def diagram(
        self, vectors: tuple[int, ...], most: int, check: Callable[[], None] = keep_going
    ) -> Diagram:
        """The models, up to size `most`, in the group of a trimmed model with these vectors.

        `check` is called often, and may raise to stop the work.
        """
        if (vectors, most) in self._kept:
            return self._kept[vectors, most]
        demands = [self._demand(at, vectors, check) for at in range(len(self._rules))]
        least = sum(size for _, size in demands)
        slack = most - least
        moves = [self._moves_of(at, *demand, slack, check) for at, demand in enumerate(demands)]
        vertices: dict[_Vertex, int] = {(0, 0, 0, 0, ()): 0}
        layers = []
        for at, (offered, usable) in enumerate(zip(moves, _usable(moves, slack), strict=True)):
            layer, vertices = self._advance(at, vertices, offered, usable, check)
            layers.append(layer)
        diagram = Diagram(_without_dead_ends(layers), [least + extra for extra, *_ in vertices])
        if self._room > 0:
            self._room -= sum(map(len, diagram.layers))
            self._kept[vectors, most] = diagram
        return diagram

    def _demand(
        self, at: int, vectors: Sequence[int], check: Callable[[], None]
    ) -> tuple[Demand, int]:
        """What a node's rule must meet, and the least size that does."""
        rules, wanted = self._rules[at], vectors[self._numbers[at]]
        key = (at, wanted, *[vectors[source] for source, _ in rules.node.inputs])
        if key not in self._demands:
            demand = rules.demand(vectors, wanted)
            least = next(n for n in count() if next(rules.within(demand, n, check), None))
            self._demands[key] = demand, least
        return self._demands[key]

    def _moves_of(
        self, at: int, demand: Demand, least: int, slack: int, check: Callable[[], None]
    ) -> list[_Move]:
        rules = self._rules[at]
        moves = self._grouped(at, demand, False, least, slack, check)
        if least or rules.node.readout or self._connected or not slack:
            return moves
        # The group has this node at 0, which it also is, once trimmed, under any unused rule.
        return sorted(
            moves + self._grouped(at, Demand(rules.every), True, 0, slack, check),
            key=lambda move: move.extra,
        )

    def _grouped(
        self, at: int, demand: Demand, idle: bool, least: int, slack: int, check: Callable[[], None]
    ) -> list[_Move]:
        if (key := (at, demand, idle, slack)) in self._moves:
            return self._moves[key]
        layout, rules = self.layout, self._rules[at]
        first = next(members(layout.owned[at]))
        tracked = self._layers if self._connected else self._layers & ~layout.readouts
        groups: dict[tuple[int, int, int, bool, bool], list[int]] = {}
        for number, (size, gates) in enumerate(rules.within(demand, least + slack, check)):
            _refuse_too_many(number)
            support = layout.support(gates << first)
            if (idle and not gates) or (self._connected and support & self._undriven):
                continue
            owes = bool(gates) and not idle and not rules.node.readout
            bars = idle or (self._connected and not gates)
            ties = size - least, 0 if idle else support & tracked, support & layout.loops[at]
            groups.setdefault((*ties, owes, bars), []).append(gates << first)
        moves = [_Move(*ties, Options(tuple(groups[ties]), idle)) for ties in sorted(groups)]
        self._moves[key] = moves
        return moves

    def _advance(
        self,
        at: int,
        vertices: dict[_Vertex, int],
        moves: Sequence[_Move],
        usable: Sequence[int],
        check: Callable[[], None],
    ) -> tuple[Layer, dict[_Vertex, int]]:
        """One layer's arcs, and the vertices that they lead to."""
        bit, awaited = 1 << at, self._awaited[at]
        later, slack = -2 * bit, len(usable) - 1
        following: dict[_Vertex, int] = {}
        layer = []
        for (spent, owing, barred, in_use, depending), number in vertices.items():
            if number % 256 == 255:
                check()
                _refuse_too_many(len(following))
            arcs = []
            for extra, uses, behind, owes, bars, options in moves:
                if spent + extra > slack:
                    break
                if uses & barred or (bars and in_use & bit):
                    continue
                still_owing = owing & ~uses | (bit if owes and not in_use & bit else 0)
                if still_owing & ~(wanted := usable[slack - spent - extra]):
                    continue
                depends = depending
                if depending or behind & later:
                    ahead = behind & later
                    for node, nodes in depending:
                        if behind & node:
                            ahead |= nodes
                    if ahead & bit:
                        continue
                    joined = [(n, ns ^ bit | ahead if ns & bit else ns) for n, ns in depending]
                    depends = tuple(
                        (n, ns) for n, ns in [*joined, (bit, ahead)] if ns and n & awaited
                    )
                still_barred = (barred | bit if bars else barred) & wanted
                vertex = spent + extra, still_owing, still_barred, (in_use | uses) & later, depends
                arcs.append((options, following.setdefault(vertex, len(following))))
            layer.append(arcs)
        return layer, following


def _usable(moves: Sequence[Sequence[_Move]], slack: int) -> list[list[int]]:
    """After each layer, for each slack left, the nodes that a later move could put in use."""
    rows, row = [], [0] * (slack + 1)
    for offered in reversed(moves):
        rows.append(row)
        row = row.copy()
        for extra, uses, *_ in offered:
            while extra <= slack and uses & ~row[extra]:
                row[extra] |= uses
                extra += 1
    return rows[::-1]


def _refuse_too_many(choices: int) -> None:
    if choices > MAX_CHOICES:
        raise Stopped("max-choices")


def _without_dead_ends(layers: list[Layer]) -> list[Layer]:
    """Drop the vertices from which no path reaches the end."""
    kept: dict[int, int] | None = None
    for at in reversed(range(len(layers))):
        layer = layers[at]
        if kept is not None:
            layer = [[(options, kept[to]) for options, to in arcs if to in kept] for arcs in layer]
        alive = [vertex for vertex, arcs in enumerate(layer) if arcs]
        kept = None if len(alive) == len(layer) else {old: new for new, old in enumerate(alive)}
        layers[at] = layer if kept is None else [layer[vertex] for vertex in alive]
    return layers

"""From one model of a group to all of them, with no solver.

A group fixes the vector of every node, so whether a rule suits a node does not depend on the other
nodes' rules. The choices are linked only by the total size, by connectedness and by acyclicity.
We build a frontier-based decision diagram over them: the nodes choose in turn, and all partial
choices that leave the same `Frontier` share a vertex. docs/formulation.md has a worked example.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple

from logicfit.family.diagram import Diagram, Layer
from logicfit.family.frontier import Frontier, Move, paths_after, upstream_after
from logicfit.family.layout import lay_out
from logicfit.family.moves import choosers_of, refuse_too_many
from logicfit.problem.connectedness import feedback_links
from logicfit.problem.knowledge import Has
from logicfit.problem.problem import Problem

_MOST_KEPT = 500_000
"""How many vertices of finished diagrams to keep. Others are built again when asked for."""


class Group(NamedTuple):
    """What the models of a group have in common, once they are trimmed.

    Attributes:
        vectors: The vector of each node.
        facts: Whether each of the problem's `knowledge.facts` is true.
    """

    vectors: tuple[int, ...]
    facts: tuple[bool, ...]


def keep_going() -> None:
    """No deadline applies."""


class Expander:
    """Builds the diagrams of one problem's groups."""

    def __init__(self, problem: Problem) -> None:
        self.layout = layout = lay_out(problem.candidates)
        numbers = {node.name: number for number, node in enumerate(problem.nodes)}
        order = [numbers[name] for name in layout.names[: len(layout.owned)]]
        self._choosers = choosers_of(problem, order)
        self._facts = problem.knowledge.facts
        self._has_feedback = bool(feedback_links(problem))
        # After each layer, the nodes that a later arc can start from.
        self._readable = [0] * len(order)
        for layer in range(len(order) - 1, 0, -1):
            self._readable[layer - 1] = self._readable[layer] | self._choosers[layer].arc_sources
        self._kept: dict[tuple[Group, int], Diagram] = {}
        self._room = _MOST_KEPT

    def diagram(self, group: Group, most: int, check: Callable[[], None] = keep_going) -> Diagram:
        """The models of a group up to size `most`. It must have one.

        `check` is called often, and may raise to stop the work.
        """
        if (group, most) in self._kept:
            return self._kept[group, most]
        facts: dict[int, list[tuple[int, bool]]] = {}
        for fact, true in zip(self._facts, group.facts, strict=True):
            if isinstance(fact, Has):
                facts.setdefault(fact.node, []).append((fact.gates, true))
        choosers = self._choosers
        tasks = [one.task(group.vectors, facts.get(one.number, ()), check) for one in choosers]
        least = sum(task.least for task in tasks)
        slack = most - least
        moves = [one.moves(task, slack, check) for one, task in zip(choosers, tasks, strict=True)]
        frontiers, layers = [Frontier()], []
        for at, usable in enumerate(_usable(moves)):
            layer, frontiers = self._advance(at, frontiers, moves[at], slack, usable, check)
            layers.append(layer)
        diagram = Diagram(_without_dead_ends(layers), [least + end.extra for end in frontiers])
        if self._room > 0:
            self._room -= sum(map(len, diagram.layers))
            self._kept[group, most] = diagram
        return diagram

    def _advance(
        self,
        at: int,
        frontiers: Sequence[Frontier],
        moves: Sequence[Move],
        slack: int,
        usable_with: _Usable,
        check: Callable[[], None],
    ) -> tuple[Layer, list[Frontier]]:
        """Let one node choose. Returns its layer's arcs, and the frontiers that they lead to."""
        node, later = 1 << at, -2 << at
        vertices: dict[Frontier, int] = {}
        layer = []
        for vertex, before in enumerate(frontiers):
            if vertex % 256 == 255:
                check()
                refuse_too_many(len(vertices))
            in_use = before.used & node
            arcs = []
            for effect, options in moves:
                if (extra := before.extra + effect.extra) > slack:
                    break
                if effect.uses & before.refusing or (in_use and effect.refuses_users):
                    continue
                unused = before.unused & ~effect.uses
                if effect.needs_user and not in_use:
                    unused |= node
                if unused & ~(usable := usable_with[slack - extra]):
                    continue
                upstream, paths = before.upstream, before.paths
                if upstream or effect.arcs & later:
                    changed = upstream_after(upstream, node, effect.arcs, self._readable[at])
                    if changed is None:
                        continue
                    upstream = changed
                if self._has_feedback:
                    if (missing := paths_after(before, node, effect, usable)) is None:
                        continue
                    paths = missing
                refusing = (before.refusing | node * effect.refuses_users) & usable
                used = (before.used | effect.uses) & later
                after = Frontier(extra, unused, refusing, used, upstream, paths)
                arcs.append((options, vertices.setdefault(after, len(vertices))))
            layer.append(arcs)
        return layer, list(vertices)


class _Usable(dict[int, int]):
    """For each amount of slack, the nodes that the moves of some layers can put in use."""

    def __init__(self, by_extra: dict[int, int]) -> None:
        """`by_extra` has the nodes that the moves of each extra size put in use."""
        self.by_extra = by_extra

    def __missing__(self, slack: int) -> int:
        nodes = 0
        for extra, uses in self.by_extra.items():
            if extra <= slack:
                nodes |= uses
        self[slack] = nodes
        return nodes


def _usable(moves: Sequence[Sequence[Move]]) -> list[_Usable]:
    """For each layer, the nodes that the layers after it can put in use."""
    rows = []
    by_extra: dict[int, int] = {}
    for offered in reversed(moves):
        rows.append(_Usable(by_extra))
        by_extra = by_extra.copy()
        for effect, _ in offered:
            by_extra[effect.extra] = by_extra.get(effect.extra, 0) | effect.uses
    return rows[::-1]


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

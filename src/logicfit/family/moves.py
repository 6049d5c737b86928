"""The choices of one node in a group: its rules, sorted by their effect on the other nodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from logicfit.family.diagram import Options
from logicfit.family.frontier import Effect, Move
from logicfit.family.rules import Requirement, Rules
from logicfit.problem.connectedness import feedback_links
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Stopped
from logicfit.values.bits import members

MAX_CHOICES = 2_000_000
"""The most rules of one node, or vertices of one layer, to hold for a group."""


def refuse_too_many(choices: int) -> None:
    if choices > MAX_CHOICES:
        raise Stopped("max-choices")


class Task(NamedTuple):
    """What a node's rule must meet in one group, and the least size that does."""

    requirement: Requirement
    least: int


class _Links(NamedTuple):
    """A node's links, each as the inputs that it holds and its source as a set of one layer."""

    used: list[tuple[int, int]]
    arcs: list[tuple[int, int]]
    feedback: list[tuple[int, int]]


def choosers_of(problem: Problem, order: Sequence[int]) -> list[Chooser]:
    """A chooser for each of these nodes, which are those with candidates, in the layers' order."""
    nodes, connected = problem.nodes, problem.settings.connected
    bit = {number: 1 << layer for layer, number in enumerate(order)}
    links = {number: _Links([], [], []) for number in order}
    dead = dict.fromkeys(order, 0)
    for link in problem.links:
        source = nodes[link.source]
        if link.source not in bit:
            dead[link.target] |= link.inputs if connected and not source.is_source else 0
        # Where loose ends are allowed, it changes nothing whether a sink is in use.
        elif link.source != link.target and (connected or not source.is_sink):
            links[link.target].used.append((link.inputs, bit[link.source]))
    for link in problem.arcs:
        links[link.target].arcs.append((link.inputs, bit[link.source]))
    for link in feedback_links(problem):
        links[link.target].feedback.append((link.inputs, bit[link.source]))
    return [Chooser(problem, number, links[number], dead[number]) for number in order]


class Chooser:
    """One node's tasks and moves. They recur from group to group, so each is worked out once."""

    def __init__(self, problem: Problem, number: int, links: _Links, dead: int) -> None:
        """`dead` are the inputs that no model uses, as their sources can have no gate."""
        self.number, self.node, self._links = number, problem.nodes[number], links
        self._connected = problem.settings.connected
        self._first = min(self.node.gates.values())
        self._rules = rules = Rules(self.node, [problem.sizes[n] for n in self.node.gates.values()])
        self._permitted = rules.every & ~(problem.knowledge.forbidden >> self._first)
        for at in members(dead):
            self._permitted &= ~rules.having[at]
        self._tasks: dict[tuple[object, ...], Task] = {}
        self._moves: dict[tuple[Requirement, int], list[Move]] = {}

    @property
    def arc_sources(self) -> int:
        """The nodes that it can read along arcs."""
        return sum(source for _, source in self._links.arcs)

    def task(
        self, vectors: Sequence[int], facts: Sequence[tuple[int, bool]], check: Callable[[], None]
    ) -> Task:
        """The node's task in a group.

        Args:
            facts: Selections of its candidates, each with whether the rule has one of them.
        """
        wanted = vectors[self.number]
        key = (wanted, *[vectors[source] for source, _ in self.node.inputs], *facts)
        if key not in self._tasks:
            permitted = self._permitted
            for gates, has in facts:
                permitted &= -1 if has else ~(gates >> self._first)
            needed = [gates >> self._first for gates, has in facts if has]
            requirement = self._rules.requirement(vectors, wanted, permitted, needed)
            self._tasks[key] = Task(requirement, self._rules.least(requirement, check))
        return self._tasks[key]

    def moves(self, task: Task, slack: int, check: Callable[[], None]) -> list[Move]:
        """The moves that meet a task with at most `slack` extra size, the smallest first."""
        if (key := (task.requirement, slack)) not in self._moves:
            moves = self._sorted(task, slack, False, check)
            if slack and not (task.least or self.node.is_sink or self._connected):
                # The group's trimmed models can do without a gate here. So the node may also be
                # left unused with any rule at all, since trimming removes that rule.
                moves += self._sorted(Task(Requirement(self._permitted), 0), slack, True, check)
            self._moves[key] = sorted(moves, key=lambda move: move.effect)
        return self._moves[key]

    def _sorted(self, task: Task, slack: int, idle: bool, check: Callable[[], None]) -> list[Move]:
        """The rules that meet a task, sorted into moves."""
        by_effect: dict[Effect, list[int]] = {}
        found = self._rules.within(task.requirement, task.least + slack, check)
        for count, (size, gates) in enumerate(found):
            refuse_too_many(count)
            if gates or not idle:
                effect = self._effect(size - task.least, self._rules.inputs(gates), idle)
                by_effect.setdefault(effect, []).append(gates << self._first)
        return [Move(effect, Options(tuple(rules), idle)) for effect, rules in by_effect.items()]

    def _effect(self, extra: int, inputs: int, idle: bool) -> Effect:
        """The effect of a rule whose gates have these inputs."""
        node, links = self.node, self._links
        live = 0 if idle else inputs
        uses = _sources(links.used, live)
        needs_gate = self._connected and not node.is_source
        off_loop = live & ~sum(bits for bits, _ in links.feedback)
        return Effect(
            extra=extra,
            uses=uses,
            arcs=_sources(links.arcs, inputs),
            needs_user=bool(live) and not node.is_sink,
            refuses_users=idle or (needs_gate and not inputs),
            feedback=uses & _sources(links.feedback, live),
            fed_by_loop=needs_gate and bool(live) and not off_loop,
        )


def _sources(links: Iterable[tuple[int, int]], inputs: int) -> int:
    return sum([source for bits, source in links if bits & inputs])

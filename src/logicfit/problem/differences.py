"""Difference constraints, which tie a node's states to one another. They remove no model.

The other clauses treat each state alone, so a solver has to rediscover for every rule that a rule
is monotone in its signed inputs. These constraints say it once. A node *drops* from one condition
to another if it is on in the first and off in the second. Unless a cue sets the node itself, it
can drop only if a positive input in use drops too, or a negative one rises.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from logicfit.compiling.program import Builder, Reason, Support
from logicfit.problem.problem import Problem
from logicfit.values.bits import members, pack, unpack

_OFF, _ON = 0, -1
"""The values of a node that are not variables."""

_SEARCHED = 256
"""Among how many conditions the nearest is sought, which keeps the work linear."""


class _Drop(NamedTuple):
    """That a node is on in one condition and off in another, by its values in the two."""

    node: int
    first: int
    second: int

    @property
    def open(self) -> bool:
        """Whether the values are two different variables."""
        return self.first > 0 < self.second != self.first

    @property
    def allowed(self) -> bool:
        """Whether the two values leave room for a drop at all."""
        return self.first != self.second and self.first != _OFF and self.second != _ON


def add_differences(
    builder: Builder,
    problem: Problem,
    variables: Sequence[Sequence[int]],
    uses: Sequence[Sequence[int]],
    check: Callable[[], None],
) -> None:
    """Add the constraints for the pairs of neighbouring conditions.

    Args:
        variables: For each node and each bit of its vector, the variable of the node's state.
        uses: For each node and each of its inputs, the literal that says that the input is in use.
    """
    causes = _causes(problem, variables, check)
    possible = _possible(causes)
    literals: dict[_Drop, int] = {}

    def literal(drop: _Drop) -> int:
        if drop not in literals:
            sides = [drop.first] * (drop.first > 0) + [-drop.second] * (drop.second > 0)
            literals[drop] = builder.all_of(sides) if sides else 0
        return literals[drop]

    for number, (drop, inputs) in enumerate(causes.items()):
        if not number % 1024:
            check()
        if drop not in possible:
            builder.clauses.append((-drop.first, drop.second))
            continue
        reasons = tuple(
            Reason(use, literal(cause))
            for use, cause in zip(uses[drop.node], inputs, strict=True)
            if cause in possible
        )
        builder.support(Support(literal(drop), reasons))


def _causes(
    problem: Problem, variables: Sequence[Sequence[int]], check: Callable[[], None]
) -> dict[_Drop, list[_Drop]]:
    """Each open drop that bears on a readout's neighbouring conditions, with its inputs' drops."""
    values = [
        [
            state or _ON * on
            for state, on in zip(states, unpack(node.surely_on, len(states)), strict=True)
        ]
        for node, states in zip(problem.nodes, variables, strict=True)
    ]

    def drop(node: int, first: int, second: int) -> _Drop:
        return _Drop(node, values[node][first], values[node][second])

    causes: dict[_Drop, list[_Drop]] = {}
    for seed in _neighbours(problem):
        check()
        pending = [seed]
        while pending:
            node, first, second = pending.pop()
            own = drop(node, first, second)
            if own.open and own not in causes and not problem.nodes[node].memory:
                # A negative input drops where its source does the other way round.
                inputs = [
                    (source, first, second) if sign > 0 else (source, second, first)
                    for source, sign in problem.nodes[node].inputs
                ]
                causes[own] = [drop(*cause) for cause in inputs]
                pending += [*inputs, (node, second, first)]
    return causes


def _neighbours(problem: Problem) -> Iterator[tuple[int, int, int]]:
    """Each readout with the pairs of bits of its vector that are worth tying.

    At each time, those are the conditions that differ in just one of the cues above the readout.
    A condition with no such neighbour among those before it is tied to the nearest of them. All
    pairs would cost more than they save.
    """
    plate, above = problem.plate, _cues_above(problem)
    applied = [pack(condition) for condition in problem.conditions]
    for node in problem.costs.weights:
        seen = {cues & above[node]: condition for condition, cues in enumerate(applied)}
        earlier: list[int] = []
        for cues in sorted(seen, key=int.bit_count):
            near = [fewer for at in members(cues) if (fewer := cues ^ 1 << at) in seen]
            if earlier and not near:
                near = [min(earlier[:_SEARCHED], key=lambda other: (other ^ cues).bit_count())]
            earlier.append(cues)
            for other, step in product(near, range(plate.setup.steps)):
                yield node, plate.position(seen[cues], step), plate.position(seen[other], step)


def _cues_above(problem: Problem) -> list[int]:
    """For each node, as bits, the cues that act on it or on a node with a path to it."""
    numbers = {node.name: number for number, node in enumerate(problem.nodes)}
    above = [0] * len(problem.nodes)
    for position, cue in enumerate(problem.dataset.setup.effects):
        for name in (*cue.stimulates, *cue.inhibits, *cue.activates):
            above[numbers[name]] |= 1 << position
    for component in problem.components:
        cues = 0
        for node in component:
            for source in (node, *problem.nodes[node].reads):
                cues |= above[source]
        for node in component:
            above[node] = cues
    return above


def _possible(causes: Mapping[_Drop, Sequence[_Drop]]) -> set[_Drop]:
    """The drops that can be traced to one that needs no cause, as a cue or a memory decides it.

    Inputs with no delay form no cycle, so no drop causes itself.
    """
    effects: dict[_Drop, list[_Drop]] = {}
    for drop, inputs in causes.items():
        for cause in inputs:
            effects.setdefault(cause, []).append(drop)
    reached = [drop for drop in effects if drop.allowed and drop not in causes]
    possible = set(reached)
    for cause in reached:
        fresh = [drop for drop in effects.get(cause, ()) if drop not in possible]
        possible.update(fresh)
        reached += fresh
    return possible

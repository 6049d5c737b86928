"""Rows that tie a node's states to one another. They remove no model, but most fractional points.

The Program's clauses treat each state alone, so with its inputs at one half a readout can follow
the noise freely. But a node *drops* from one condition to another, from on to off, only if it is
inhibited in the second or one of its inputs drops. See docs/ilp.md.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

from logicfit import Problem, Program
from logicfit.compiling.program import Builder
from logicfit.problem.wiring import Wiring
from logicfit.values.bits import members, pack, unpack

_OFF, _ON = 0, -1
"""The values of a node that are not variables."""

_Terms = list[tuple[int, int]]


class _Drop(NamedTuple):
    """That a node is on in one condition and off in another, by its values in the two."""

    node: int
    first: int
    second: int

    @property
    def reverse(self) -> _Drop:
        return _Drop(self.node, self.second, self.first)

    @property
    def open(self) -> bool:
        """Whether the values are two different variables."""
        return self.first > 0 < self.second != self.first


def with_differences(program: Program, check: Callable[[], None]) -> Program:
    """A learning problem's Program with the same solutions and a far tighter relaxation."""
    causes = _causes(program, check)
    possible = _possible(causes)
    builder = Builder(program.variables)
    products: dict[_Drop, int] = {}

    def indicator(drop: _Drop) -> _Terms:
        """The drop as a linear function, in which the variable _ON stands for the constant 1."""
        difference = [(1, drop.first), (-1, drop.second)]
        if drop not in possible:
            return []
        if not drop.open or drop.reverse not in possible:
            return difference
        if drop.reverse in products:
            return [*difference, (1, products[drop.reverse])]
        if drop not in products:
            products[drop] = builder.all_of([drop.first, -drop.second])
        return [(1, products[drop])]

    for drop, inputs in causes.items():
        if drop not in possible:
            builder.clauses.append((-drop.first, drop.second))
        else:
            terms = indicator(drop) + [(-c, v) for cause in inputs for c, v in indicator(cause)]
            limit = -sum(c for c, v in terms if v == _ON)
            builder.at_most([(c, v) for c, v in terms if v > 0], limit)
    return replace(
        program,
        variables=builder.variables,
        definitions=(*program.definitions, *builder.definitions),
        clauses=(*program.clauses, *builder.clauses),
        bounds=(*program.bounds, *(b for b in builder.bounds if b.limit < b.total.most)),
    )


def _causes(program: Program, check: Callable[[], None]) -> dict[_Drop, list[_Drop]]:
    """Each open drop that bears on a readout's neighbouring conditions, with its inputs' drops."""
    problem = Wiring.of(program).problem
    values = [
        states if node.forced is None else [_ON * on for on in unpack(node.forced, len(states))]
        for node, states in zip(problem.nodes, Wiring.of(program).variables, strict=True)
    ]

    def drop(node: int, first: int, second: int) -> _Drop:
        return _Drop(node, values[node][first], values[node][second])

    causes: dict[_Drop, list[_Drop]] = {}
    for seed in _neighbours(problem):
        check()
        pending = [seed]
        while pending:
            node, first, second = pending.pop()
            if (own := drop(node, first, second)).open and own not in causes:
                # A negative input drops where its source does the other way round.
                inputs = [
                    (source, first, second) if sign > 0 else (source, second, first)
                    for source, sign in problem.nodes[node].inputs
                ]
                causes[own] = [drop(*cause) for cause in inputs]
                pending += [*inputs, (node, second, first)]
    return causes


def _neighbours(problem: Problem) -> Iterator[tuple[int, int, int]]:
    """Each readout with the pairs of conditions that differ in just one of the cues above it."""
    setup = problem.dataset.setup
    own = dict.fromkeys(problem.network.nodes, 0)
    for position, name in enumerate((*setup.stimuli, *setup.inhibitors)):
        own[name] |= 1 << position
    above = list(own.values())
    for component in problem.components:
        cues = 0
        for node in component:
            for source in (node, *dict(problem.nodes[node].inputs)):
                cues |= above[source]
        for node in component:
            above[node] = cues
    applied = [pack(condition) for condition in problem.conditions]
    for node in problem.costs.weights:
        seen = {cues & above[node]: condition for condition, cues in enumerate(applied)}
        for cues, condition in seen.items():
            for position in members(cues):
                if (other := seen.get(cues ^ 1 << position)) is not None:
                    yield node, condition, other


def _possible(causes: dict[_Drop, list[_Drop]]) -> set[_Drop]:
    """The drops that can be traced to a cue. A model has no cycle, so none causes itself."""
    effects: dict[_Drop, list[_Drop]] = {}
    for drop, inputs in causes.items():
        for cause in inputs:
            effects.setdefault(cause, []).append(drop)
    reached = [d for d in effects if d.first != d.second and (d.first == _ON or d.second == _OFF)]
    possible = set(reached)
    for cause in reached:
        fresh = [drop for drop in effects.get(cause, ()) if drop not in possible]
        possible.update(fresh)
        reached += fresh
    return possible

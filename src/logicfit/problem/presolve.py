"""Find the values that a solver need not search for, and those that it can search for once.

A *state* is a node in a set of conditions in which every model gives it the same value.
"""

from __future__ import annotations

from logicfit.problem.problem import Problem
from logicfit.values.bits import unpack

OFF, ON = 0, 1
"""The state numbers of the two constants. A node's other states are numbered from 2."""


def states(problem: Problem) -> list[list[int]]:
    """For each node and each condition, the number of the node's state."""
    nodes, width = problem.nodes, len(problem.conditions)
    if not problem.settings.presolve:
        return [
            [(at + 2) * allowed for at, allowed in enumerate(unpack(node.allowed, width))]
            if node.forced is None
            else list(unpack(node.forced, width))
            for node in nodes
        ]
    open_ = [unpack(vector, width) for vector in can_be_on(problem)]
    numbers = [
        [2 * flag for flag in flags] if node.forced is None else list(flags)
        for node, flags in zip(nodes, open_, strict=True)
    ]
    # Merge states: conditions share one where each input of the node shares one. This keeps the
    # family, by induction along any model's own order, since a model has no cycle. Inside a
    # cyclic component, states start merged and are split until that holds.
    for component in problem.components:
        counts = dict.fromkeys(component, 0)
        splitting = bool(nodes[component[0]].inputs)
        while splitting:
            splitting = False
            for number in component:
                inputs = (numbers[source] for source, _ in nodes[number].inputs)
                seen: dict[tuple[int, ...], int] = {}
                numbers[number] = [
                    seen.setdefault(key, len(seen) + 2) if flag else OFF
                    for flag, key in zip(open_[number], zip(*inputs, strict=True), strict=True)
                ]
                splitting |= len(component) > 1 and len(seen) != counts[number]
                counts[number] = len(seen)
    return numbers


def can_be_on(problem: Problem) -> list[int]:
    """For each node, the conditions outside which no model switches it on.

    This is a least fixpoint: in a model, a node is on only where an input of one of its gates is
    true, and since there is no cycle it cannot be the cause of that itself.
    """
    nodes = problem.nodes
    vectors = [node.forced or 0 for node in nodes]
    for component in problem.components:
        growing = bool(nodes[component[0]].inputs)
        while growing:
            growing = False
            for number in component:
                vector = 0
                for source, sign in nodes[number].inputs:
                    vector |= vectors[source] if sign > 0 else ~(nodes[source].forced or 0)
                vector &= nodes[number].allowed
                growing |= vector != vectors[number]
                vectors[number] = vector
    return vectors

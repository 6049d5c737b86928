"""Find the values that a solver need not search for, and those that it can search for once.

A *state* is a node in a set of conditions in which every model gives it the same value.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence

from logicfit.problem.nodes import Node
from logicfit.problem.problem import Problem
from logicfit.values.bits import unpack

OFF, ON = 0, 1
"""The state numbers of the two constants. A node's other states are numbered from 2."""


def states(problem: Problem) -> list[list[int]]:
    """For each node and each bit of its vector, the number of the node's state."""
    nodes, width, merge = problem.nodes, problem.plate.width, problem.settings.presolve
    possible = (
        can_be_on(problem)
        if merge
        else [node.allowed if node.forced is None else node.forced for node in nodes]
    )
    undecided = [
        unpack(vector & ~node.surely_on, width)
        for node, vector in zip(nodes, possible, strict=True)
    ]
    constants = [unpack(node.surely_on, width) for node in nodes]
    numbers = [
        [(2 if merge else 2 + at) if flag else constant[at] for at, flag in enumerate(flags)]
        for flags, constant in zip(undecided, constants, strict=True)
    ]
    # Merge states: conditions share one where each input of the node shares one. This keeps the
    # family, by induction over time and along any model's own order, since a model has no cycle
    # within one time. Inside a cyclic component, states start merged and are split until that
    # holds, which is partition refinement.
    for component in problem.components if merge else ():
        counts = dict.fromkeys(component, 0)
        splitting = bool(nodes[component[0]].reads)
        while splitting:
            splitting = False
            for number in component:
                seen: dict[Hashable, int] = {}
                keys = _causes(problem, nodes[number], numbers)
                numbers[number] = [
                    seen.setdefault(key, len(seen) + 2) if flag else constant
                    for flag, constant, key in zip(
                        undecided[number], constants[number], keys, strict=True
                    )
                ]
                splitting |= len(component) > 1 and len(seen) != counts[number]
                counts[number] = len(seen)
    return numbers


def _causes(problem: Problem, node: Node, numbers: Sequence[Sequence[int]]) -> Iterable[Hashable]:
    """For each bit of a node's vector, the states that its value there follows from."""
    if node.memory:
        return remembered(problem, numbers[node.memory.node], node.memory.delay)
    return zip(*(numbers[source] for source, _ in node.inputs), strict=True)


def remembered(problem: Problem, row: Sequence[int], delay: int) -> list[frozenset[int]]:
    """For each bit of a vector, the row's entries other than 0 at least `delay` times earlier."""
    conditions = problem.plate.conditions
    earlier: list[frozenset[int]] = [frozenset()] * (delay * conditions)
    for entry in row[: len(row) - delay * conditions]:
        earlier.append(earlier[-conditions] | {entry} if entry else earlier[-conditions])
    return earlier


def can_be_on(problem: Problem) -> list[int]:
    """For each node, the vector outside which no model switches it on.

    This is a least fixpoint: in a model, a node is on only where an input of one of its gates is
    true, and since there is no cycle within one time it cannot be the cause of that itself.
    """
    nodes = problem.nodes
    vectors = [node.surely_on for node in nodes]
    for component in problem.components:
        growing = bool(nodes[component[0]].reads)
        while growing:
            growing = False
            for number in component:
                node = nodes[number]
                vector = node.surely_on
                if node.memory:
                    vector |= problem.plate.memory(vectors[node.memory.node], node.memory.delay)
                for source, sign in node.inputs:
                    vector |= vectors[source] if sign > 0 else ~nodes[source].surely_on
                vector &= node.allowed
                growing |= vector != vectors[number]
                vectors[number] = vector
    return vectors

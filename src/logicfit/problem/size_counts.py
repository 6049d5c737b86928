"""Size counted node by node, which suits a core-guided search better than gate by gate.

A node's size is that of the inputs that it uses, plus that of each input again for every further
gate that has it. A core over gates must name every gate that could bring a signal to a node. A core
over these counts names the node alone. Repeated inputs are rare, so most are never looked at.
"""

from __future__ import annotations

from collections.abc import Sequence

from logicfit.compiling.program import Count, Sum
from logicfit.problem.problem import Problem
from logicfit.values.bits import members


def size_counts(
    total: Sum, problem: Problem, uses: Sequence[Sequence[int]]
) -> tuple[Sequence[Count], Sequence[tuple[int, int]]]:
    """Counts for the multiple of the size that a sum holds, and the (weight, literal) pairs left.

    Args:
        uses: For each node and each of its inputs, the literal that says that the input is in use.
    """
    if not problem.sizes:
        return (), total.terms
    # The variable of a gate with one input can be a state too, so the largest gate tells best.
    largest = max(range(len(problem.sizes)), key=problem.sizes.__getitem__)
    weight = next((weight for weight, literal in total.terms if literal == largest + 1), 0)
    if not (times := weight // problem.sizes[largest]):
        return (), total.terms
    counts = []
    for node, used in zip(problem.nodes, uses, strict=True):
        having: list[list[int]] = [[] for _ in node.inputs]
        for inputs, number in node.gates.items():
            for at in members(inputs):
                having[at].append(number + 1)
        by_cost: dict[int, list[int]] = {}
        for at, gates in enumerate(having):
            cost = times * problem.sizes[node.gates[1 << at]]
            by_cost.setdefault(cost, []).append(used[at])
            if len(gates) > 1:
                counts.append(Count(tuple(gates), 2, cost))
        counts += [Count(tuple(literals), 1, cost) for cost, literals in by_cost.items()]
    taken = ((-times * size, number) for number, size in enumerate(problem.sizes, 1))
    return counts, [*total.terms, *taken]

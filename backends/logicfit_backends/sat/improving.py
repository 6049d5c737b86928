"""Good solutions long before the proof. The core-guided loop meets them only late."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from random import Random

from logicfit_backends.sat.solver import Solver

_CONFLICTS = 100


def dive(
    solver: Solver, weights: Mapping[int, int], random: Random, solved: Callable[[Solver], None]
) -> None:
    """Make weighted literals false greedily, about in the order of their weights.

    `weights` are those that cores have left, which say better than the objective's own where a
    good solution can afford no loss.
    """
    pending = sorted(weights, key=lambda literal: weights[literal] * random.uniform(1, 1.5))
    kept: list[int] = []
    true = set(pending)
    while pending:
        literal = pending.pop()
        if literal not in true:
            kept.append(literal)
        elif solver.attempt([*kept, literal], _CONFLICTS):
            kept.append(literal)
            true = set(solver.true(pending))
            solved(solver)

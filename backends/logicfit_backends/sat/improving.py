"""Good solutions long before the proof. The core-guided loop meets them only late."""

from __future__ import annotations

from collections.abc import Callable
from random import Random

from logicfit.solving.relaxation import Relaxation
from logicfit_backends.sat.solver import Solver

_CONFLICTS = 100
_NOISE = 1.3


def dive(
    solver: Solver, relaxation: Relaxation, random: Random, solved: Callable[[Solver], None]
) -> None:
    """Make the weighted literals false greedily, about in the order of their weights.

    The weights that the cores have left say better than the objective's own where a good solution
    can afford no loss.
    """
    left = relaxation.copy()
    kept: list[int] = []
    ranks: dict[int, float] = {}
    seen: set[int] = set()
    false: set[int] = set()
    while True:
        left.charge(solver.at_least)
        for literal in left.weights.keys() - seen:
            ranks[literal] = left.weights[literal] * random.uniform(1, _NOISE)
        seen.update(ranks)
        for literal in sorted(ranks, key=ranks.__getitem__, reverse=True):
            del ranks[literal]
            if literal not in false:
                if not solver.attempt([*kept, literal], _CONFLICTS):
                    # Giving it up is like a core of one literal: a count's successor comes next.
                    left.relax([literal])
                    break
                false = ranks.keys() - solver.true(list(ranks))
                solved(solver)
            kept.append(literal)
        else:
            return

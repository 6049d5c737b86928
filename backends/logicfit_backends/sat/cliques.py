"""The cores that propagation alone shows: weighted literals of which only one can be false."""

from __future__ import annotations

from logicfit.solving.relaxation import Relaxation
from logicfit_backends.sat.solver import Solver

_MOST_LITERALS = 2000
"""Each literal takes a propagation, whose result can be as long as the program."""


def relax_cliques(relaxation: Relaxation, solver: Solver) -> None:
    """Relax each such set at once, where the loop would take one pair of it at a time."""
    weights = relaxation.weights
    if len(weights) > _MOST_LITERALS:
        return
    rivals: dict[int, set[int]] = {literal: set() for literal in weights}
    for literal, implied in solver.consequences(list(weights)):
        if implied is None:
            relaxation.relax([literal])
        for other in rivals.keys() & (implied or ()):
            rivals[literal].add(other)
            rivals[other].add(literal)
    for literal in sorted(weights, key=lambda literal: -weights[literal]):
        while literal in weights and (open_ := rivals[literal] & weights.keys()):
            clique = [literal]
            while open_:
                clique.append(max(open_, key=weights.__getitem__))
                open_ &= rivals[clique[-1]]
            count = relaxation.relax(clique)
            while count and count.first < len(clique):
                count = relaxation.exhaust(count)

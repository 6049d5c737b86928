"""A guess at how much each change gains. It only decides what is tried first."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache

from logicfit.problem.checking import simulate
from logicfit.workflows.diagnose.changes import Change
from logicfit.workflows.diagnose.floors import Floors


def promise(floors: Floors, optimum: int, changes: Iterable[Change]) -> dict[Change, int]:
    """What a readout gains if the new edge joins its rule in the optimum, or takes its place."""
    problem, error = floors.problem, cache(floors.error)
    vectors = simulate(problem, optimum)
    numbers = {name: number for number, name in enumerate(problem.network.nodes)}

    def gain(source: str, sign: int, target: str) -> int:
        if source not in numbers or numbers.get(target) not in floors.readouts:
            return 0
        readout = numbers[target]
        node, old, new = problem.nodes[readout], vectors[readout], vectors[numbers[source]]
        new = new if sign > 0 else ~new
        rules = (rule & node.allowed | node.surely_on for rule in (old, new, old | new, old & new))
        return error(readout, old) - min(error(readout, vector) for vector in rules)

    return {change: gain(*change.edge) for change in changes}

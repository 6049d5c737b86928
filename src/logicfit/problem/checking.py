"""Checking that a selection of candidates is a model, and scoring it by simulation."""

from __future__ import annotations

from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from logicfit.errors import CheckError
from logicfit.problem import acyclicity, connectedness, redundancy
from logicfit.problem.demands import Demand
from logicfit.problem.problem import Problem
from logicfit.values.bits import members
from logicfit.values.model import Model


class Score(NamedTuple):
    """A model's figures, in the user's units."""

    error: int | Decimal
    size: int | Decimal
    mse: float


def model_of(problem: Problem, selection: int) -> Model:
    """The selected candidates, unchecked and unscored."""
    return Model(frozenset(problem.candidates[number] for number in members(selection)))


# A solution is simulated to check it, and then again to find its group.
@lru_cache(maxsize=1)
def simulate(problem: Problem, selection: int) -> tuple[int, ...]:
    """The vector of each node under the selected candidates.

    Raises:
        CheckError: They are not a model.
    """
    model, plate = model_of(problem, selection), problem.plate
    if flaw := _flaw(problem, selection):
        raise CheckError(f"{flaw}, in {model!r}")
    values = plate.values(model)
    vectors = [values.get(name, 0) for name in problem.network.nodes]
    memories = (node.memory for node in problem.nodes[len(vectors) :] if node.memory)
    return (*vectors, *[plate.memory(vectors[node], delay) for node, delay in memories])


def unmet(problem: Problem, selection: int) -> list[Demand]:
    """The user's demands that a model fails to meet."""
    return problem.knowledge.unmet(selection, simulate(problem, selection), problem.size(selection))


def refusal(problem: Problem, selection: int, demand: Demand) -> CheckError:
    """The error for a model that fails to meet a demand."""
    model = model_of(problem, selection)
    return CheckError(f"{demand.describe(problem.settings)} is not met, in {model!r}")


def score(problem: Problem, selection: int) -> Score:
    """The figures of the selected candidates.

    Raises:
        CheckError: They are not a model, or fail to meet a demand.
    """
    if failed := unmet(problem, selection):
        raise refusal(problem, selection, failed[0])
    vectors = simulate(problem, selection)
    error, size = problem.costs.error(vectors), problem.size(selection)
    return Score(problem.reported(error), problem.reported_size(size), problem.mse(vectors))


def _flaw(problem: Problem, selection: int) -> str | None:
    """Why the selected candidates are not a model, if they are not."""
    nodes, inputs = problem.nodes, problem.inputs_used(selection)
    if cycle := acyclicity.cycle(problem.arcs, inputs):
        return f"the model has a cycle: {' -> '.join(nodes[node].name for node in cycle)}"
    earlier: dict[int, dict[int, int]] = {}
    for large in members(selection):
        node, own = problem.places[large]
        # A node's candidates are numbered from the shortest up, so any inside this came earlier.
        for small, other in earlier.setdefault(node, {}).items():
            if redundancy.inside(other, own):
                return f"{problem.candidates[small]} makes {problem.candidates[large]} redundant"
        earlier[node][large] = own
    if problem.settings.connected and (loose := connectedness.loose_ends(problem, inputs)):
        return f"{nodes[min(loose)].name} is not connected"
    return None

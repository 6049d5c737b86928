"""A sample's evidence: what it costs to go without an edge that it uses, or to use one more."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from logicfit.errors import CheckError
from logicfit.problem.problem import Problem, compile_problem
from logicfit.values.network import Edge
from logicfit.workflows.cohort.samples import EdgeCost, Fitter
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.questions.questions import Known, Questions


class EdgeCosts(NamedTuple):
    """The costs that were proved, and why the work ended early, if it did."""

    costs: dict[Edge, EdgeCost]
    stopped: str | None


@collecting_rarely
def edge_costs(fitter: Fitter, problem: Problem, edges: Sequence[Edge]) -> EdgeCosts:
    """The costs of these edges, in a problem that has an optimum."""
    questions = Questions(problem, fitter.solver(), fitter.start())
    costs = {}
    with questions.until_stopped():
        if (optimum := questions.optimum()) is None:
            raise CheckError(f"backend {questions.backend.name} is wrong: it lost every model")
        for edge in edges:
            lacks = optimum.meets((questions.without(edge),))
            other = (
                _best_having(questions, edge)
                if lacks
                else questions.ask((questions.without(edge),), f"without {edge}")
            )
            rise = other and problem.reported(other.objective - optimum.objective)
            costs[edge] = EdgeCost(0, rise) if lacks else EdgeCost(rise, 0)
    return EdgeCosts(costs, questions.stopped)


def _best_having(questions: Questions, edge: Edge) -> Known | None:
    """The optimum that `require` gives for this edge."""
    problem = questions.problem
    settings = problem.settings
    if settings.connected or edge.target in problem.dataset.setup.readouts:
        return questions.ask((questions.having(edge),), f"with {edge}")
    # The edge may lead nowhere, and a program holds such models only if a demand calls for them.
    demanding = replace(settings, compress="none", require=(*settings.require, str(edge)))
    problem = compile_problem(problem.network, problem.dataset, demanding)
    return Questions(problem, questions.backend, questions.run).ask((), f"with {edge}")

"""One problem that bounds all the added edges into a node at once.

A further node, the *relay*, copies any one source and has an edge of each sign into the target.
A model that uses one added edge is then a model with the relay, with the same error and one more
input. So the optimum with the relay bounds every such edge, and it names the one to try next.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from logicfit.compiling.program import Bound, Sum
from logicfit.problem.candidates import candidates
from logicfit.problem.compression import compress
from logicfit.problem.demands import demands_of
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run
from logicfit.values.network import Edge, Network, edges_of
from logicfit.workflows.diagnose.changes import gate_along, rewired
from logicfit.workflows.diagnose.narrowing import Interval, Objective
from logicfit.workflows.questions.questions import Questions


class Relay:
    """The models that use one of some added edges into one node."""

    def __init__(
        self, problem: Problem, base: Network, edges: Collection[Edge], backend: Backend, run: Run
    ) -> None:
        """`base` is the compressed network that the edges are added to."""
        settings, setup = problem.settings, problem.dataset.setup
        self._name = name = _new_name(base)
        inward, outward = _edges(name, edges)
        # The relay must have no AND gates. So `length` is 1, and all other gates are declared.
        delay = min(settings.delay, setup.steps - 1)
        gates = candidates(rewired(base, {}, outward), setup, settings.length, delay)
        declared = {gate_along(edges_of(gate)) for gate in gates if gate.inputs[1:]}
        network = replace(rewired(base, {}, (*inward, *outward)), gates=tuple(declared))
        max_size = None if settings.max_size is None else Decimal(settings.max_size) + 1
        relaxed = replace(settings, length=1, compress="none", max_size=max_size)
        self._questions = Questions(
            compile_problem(network, problem.dataset, relaxed), backend, run
        )

    def best(
        self, edges: Sequence[Edge], search: Callable[..., Interval]
    ) -> tuple[Interval, Edge | None]:
        """The optimum with one of these edges, which share their sign, and the best edge found.

        `search` is `narrow` with its other arguments. The programs of two calls differ only in
        their bounds, so a backend that remembers keeps its solver.
        """
        questions, (_, sign, target) = self._questions, edges[0]
        problem, program = questions.problem, questions.program
        by_source = {edge.source: edge for edge in edges}
        own = problem.nodes[problem.network.nodes.index(self._name)].gates.values()
        copying = {
            gate + 1: by_source.get(problem.candidates[gate].inputs[0].source) for gate in own
        }
        chosen = [variable for variable, edge in copying.items() if edge]
        for bound in (
            questions.without(Edge(self._name, -sign, target)),
            Bound(Sum(tuple((1, v) for v, edge in copying.items() if not edge)), 0),
            Bound(Sum(tuple((1, v) for v in chosen)), 1),
            Bound(Sum(tuple((1, -v) for v in chosen)), len(chosen) - 1),
        ):
            program = program.bounding(*bound)

        def value(first: int) -> Objective:
            with_relay = Wiring.of(program).objectives.objective_at(first)
            return with_relay - problem.price / problem.size_unit

        program = replace(program, objectives=program.objectives[:1])
        known = search(program=program, value=value)
        return known, next((copying[v] for v in chosen if known.selection >> v - 1 & 1), None)


def common_base(
    network: Network, problem: Problem, edges: Sequence[Edge], run: Run
) -> tuple[Network, Sequence[Edge]]:
    """A compressed network for a relay, and the added edges into one node that it can stand for."""
    settings, setup = problem.settings, problem.dataset.setup
    if settings.compress == "structural" and not (settings.penalty or demands_of(settings)):
        # Only the error counts, and that is the same under any structural compression.
        inward, outward = _edges(name := _new_name(network), edges)
        ends = {node for source, _, target in (*inward, *outward) for node in (source, target)}
        small = compress(
            rewired(network, {}, (*inward, *outward)),
            setup,
            "structural",
            connected=settings.connected,
            delay=min(settings.delay, setup.steps - 1),
            keep=ends,
        )
        kept = tuple(edge for edge in small.edges if name not in (edge.source, edge.target))
        nodes = tuple(node for node in small.nodes if node != name)
        return Network(kept, nodes, small.gates, costs=small.costs), edges

    def changes_nothing_else(edge: Edge) -> bool:
        # The other methods look at no edge between two nodes that stay.
        if settings.compress != "structural":
            return True
        run.check()
        own = compile_problem(rewired(network, {}, [edge]), problem.dataset, settings).network
        return own == rewired(problem.network, {}, [edge])

    new = (edge for edge in edges if edge not in problem.network.edges)
    return problem.network, list(filter(changes_nothing_else, new))


def _new_name(network: Network) -> str:
    name = "relay"
    while name in network.nodes:
        name += "_"
    return name


def _edges(relay: str, added: Collection[Edge]) -> tuple[set[Edge], set[Edge]]:
    """The edges into the relay, and those out of it."""
    inward = {Edge(edge.source, 1, relay) for edge in added}
    return inward, {Edge(relay, sign, edge.target) for edge in added for sign in (1, -1)}

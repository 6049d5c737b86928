"""The rule that a model has no loose ends.

A model is *trimmed* if each node with a gate has a path to a sink. It is *connected* if, besides,
each node in use is a source or has a gate, and each node with a gate has a path from a source.
`Node.is_source` and `Node.is_sink` say which nodes those are, and a path may take any link in use.

Without delays a model has no cycle, so it is enough to look at each node's neighbours. Only on the
*feedback links*, where a model can have a slow cycle, could a loop pass for its own start or end.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

from logicfit.compiling.program import Arc, Builder
from logicfit.problem.nodes import Link
from logicfit.values.bits import members
from logicfit.values.graphs import reached

if TYPE_CHECKING:
    from logicfit.problem.problem import Problem


def feedback_links(problem: Problem) -> list[Link]:
    """The links that can be on a cycle of a model."""
    return [link for link in problem.links if link.on_loop and link.delayed]


def trim(problem: Problem, selection: int) -> int:
    """The selected gates that have a path to a sink."""
    inputs = problem.inputs_used(selection)
    idle = inputs.keys() - _before_sinks(problem, links_in_use(problem, inputs))
    if not idle:
        return selection
    places = problem.places
    return sum(1 << number for number in members(selection) if places[number].node not in idle)


def loose_ends(problem: Problem, inputs: Mapping[int, int]) -> set[int]:
    """The nodes that keep a model from being connected, where each node uses these inputs."""
    nodes, links = problem.nodes, links_in_use(problem, inputs)
    sources = {number for number, node in enumerate(nodes) if node.is_source}
    after_sources = reached(sources, ((link.source, link.target) for link in links))
    without_gates = {link.source for link in links} - sources - inputs.keys()
    return without_gates | (inputs.keys() - (after_sources & _before_sinks(problem, links)))


def links_in_use(problem: Problem, inputs: Mapping[int, int]) -> list[Link]:
    """The links that a model takes, where each node uses these inputs."""
    return [link for link in problem.links if link.inputs & inputs.get(link.target, 0)]


def _before_sinks(problem: Problem, links: Iterable[Link]) -> set[int]:
    sinks = {number for number, node in enumerate(problem.nodes) if node.is_sink}
    return reached(sinks, ((link.target, link.source) for link in links))


def constrain(builder: Builder, problem: Problem, in_use: Callable[[Link], int]) -> None:
    """Add to a program that models are trimmed and, if the settings say so, connected.

    `in_use` gives the literal that says that a link is in use.
    """
    count, connected = len(problem.network.nodes), problem.settings.connected
    feedback = set(feedback_links(problem))
    incoming: list[list[Link]] = [[] for _ in range(count)]
    outgoing: list[list[Link]] = [[] for _ in range(count)]
    for link in problem.links:
        incoming[link.target].append(link)
        outgoing[link.source].append(link)

    def on_path(links: Sequence[Link], first_vertex: int) -> list[int]:
        """A literal for each link that says that a node's path takes it.

        The feedback links that paths take are arcs of a further copy of the network. As arcs form
        no cycle, following them leads off the loop in the end.
        """
        literals = []
        for link in links:
            if link not in feedback:
                literals.append(in_use(link))
            elif link.source != link.target:
                literals.append(taken := builder.variable())
                builder.clauses.append((-taken, in_use(link)))
                builder.arcs.append(
                    Arc(taken, first_vertex + link.source, first_vertex + link.target)
                )
        return literals

    for number, node in enumerate(problem.nodes[:count]):
        needs_gate = connected and not node.is_source
        if node.forced is not None or (node.is_sink and not needs_gate):
            continue
        has_gate = builder.any_of([candidate + 1 for candidate in node.gates.values()])
        if needs_gate:
            builder.clauses += [(-in_use(link), has_gate) for link in outgoing[number]]
            if not feedback.isdisjoint(incoming[number]):
                builder.clauses.append((-has_gate, *on_path(incoming[number], count)))
        if not node.is_sink:
            builder.clauses.append((-has_gate, *on_path(outgoing[number], 2 * count)))

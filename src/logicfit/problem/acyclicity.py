"""The rule that the inputs in use form no cycle, unless one of them is delayed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from graphlib import CycleError, TopologicalSorter

from logicfit.compiling.program import Arc, Builder
from logicfit.problem.nodes import Link


def arcs(links: Iterable[Link]) -> tuple[Link, ...]:
    """The links that may form no cycle, each with only its undelayed inputs.

    A link that is on no loop of the network cannot be on a cycle of a model, and is left out.
    """
    return tuple(
        link._replace(inputs=undelayed)
        for link in links
        if link.on_loop and (undelayed := link.inputs & ~link.delayed)
    )


def cycle(arcs: Iterable[Link], inputs: Mapping[int, int]) -> list[int]:
    """The nodes of a cycle, if there is one where each node uses these inputs."""
    order: TopologicalSorter[int] = TopologicalSorter()
    for arc in arcs:
        if arc.inputs & inputs.get(arc.target, 0):
            order.add(arc.target, arc.source)
    try:
        order.prepare()
    except CycleError as error:
        return list(error.args[1])
    return []


def constrain(builder: Builder, arcs: Iterable[Link], in_use: Callable[[Link], int]) -> None:
    """Add the rule to a program. `in_use` gives the literal that says that a link is in use."""
    builder.arcs += [Arc(in_use(arc), arc.source, arc.target) for arc in arcs]

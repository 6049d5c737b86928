"""Putting the nodes that compression bypassed back into the gates, so that they can be forced.

A bypassed node comes back in one of two roles. A *junction* is where all the inputs of a target
meet: it takes the target's gates, and passes its value on. A *relay* carries the value of one node,
or its opposite. Any other node stays out, because the models do not say what it carries.

The models also do not say which of several parallel paths carries an edge. So the edge's value is
known only where all of its paths agree, and a strategy then works whichever is the true one.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from logicfit.problem.contraction import MAX_PATHS
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network, edges_of
from logicfit.workflows.control.circuits import Circuit, helper

_Path = Sequence[Edge]


class Restored(NamedTuple):
    """Each gate's circuit, and the bypassed nodes on its edges that could not be put back."""

    circuits: dict[Gate, Circuit]
    left_out: list[str]


def bypassed_nodes(gates: Collection[Gate], network: Network) -> list[str]:
    """The nodes that the edges of these gates bypass."""
    paths = (path for g in gates for edge in edges_of(g) for path in network.paths.get(edge, ()))
    return sorted({edge.target for path in paths for edge in path[:-1]})


def restore(gates: Collection[Gate], network: Network) -> Restored:
    """The circuits of these gates, none of which has a delayed input."""
    paths = {e: network.paths.get(e, ((e,),)) for gate in gates for e in edges_of(gate)}
    # Compression lists only so many paths of an edge, and the others could pass any of its relays.
    unlisted = [edge for edge, some in paths.items() if len(some) >= MAX_PATHS]
    junctions = _junctions(paths, {edge.target for edge in unlisted})
    # A *leg* leads from an input to the node with the gates, or from a junction to its target.
    legs: dict[Edge, list[_Path]] = {}
    for edge, some in paths.items():
        junction = junctions.get(edge.target, edge.target)
        for path in some:
            cut = 1 + [step.target for step in path].index(junction)
            legs.setdefault(edge, []).append(path[:cut])
            if junction != edge.target:
                legs.setdefault(Edge(junction, 1, edge.target), []).append(path[cut:])
    relays = _relays(legs, {edge.source for edge in unlisted})
    readers = _Readers(legs, relays)
    circuits = {}
    for gate in gates:
        junction = junctions.get(gate.target, gate.target)
        parts = [readers.gate(junction, edges_of(gate))]
        if junction != gate.target:
            parts.append(readers.gate(gate.target, [Edge(junction, 1, gate.target)]))
        circuits[gate] = tuple(dict.fromkeys(one for part in parts for one in part))
    restored = {*relays, *junctions.values()}
    return Restored(circuits, [n for n in bypassed_nodes(gates, network) if n not in restored])


def _junctions(paths: Mapping[Edge, Sequence[_Path]], excluded: Collection[str]) -> dict[str, str]:
    """For each target with several inputs, the first node that all their paths pass, if any.

    It must lead to this target alone, and with a positive sign.
    """
    into: dict[str, list[_Path]] = {}
    leads_to: dict[str, set[tuple[str, int]]] = {}
    for edge, some in paths.items():
        into.setdefault(edge.target, []).extend(some)
        for path in some:
            for node, sign in _inner_nodes(path):
                leads_to.setdefault(node, set()).add((edge.target, sign * edge.sign))
    junctions = {}
    for target, some in into.items():
        inputs = {edge for edge in paths if edge.target == target}
        passed = [dict(_inner_nodes(path)) for path in some]
        shared = [node for node in passed[0] if all(node in nodes for nodes in passed)]
        suitable = [node for node in shared if leads_to[node] == {(target, 1)}]
        if len(inputs) > 1 and suitable and target not in excluded:
            junctions[target] = suitable[0]
    return junctions


def _relays(legs: Mapping[Edge, Sequence[_Path]], excluded: Collection[str]) -> set[str]:
    """The nodes inside the legs that always carry the same value, unless of an excluded source."""
    carried: dict[str, set[Input]] = {}
    for edge, some in legs.items():
        for path in some:
            for node, sign in _inner_nodes(path):
                carried.setdefault(node, set()).add(Input(edge.source, sign))
    return {
        node
        for node, (value, *others) in carried.items()
        if not others and value.source not in excluded
    }


def _inner_nodes(path: _Path) -> Iterator[tuple[str, int]]:
    """The nodes between a path's ends, each with the product of the signs that lead to it."""
    sign = 1
    for edge in path[:-1]:
        sign *= edge.sign
        yield edge.target, sign


class _Readers:
    """Builds gates that read their inputs through the relays."""

    def __init__(self, legs: Mapping[Edge, Sequence[_Path]], relays: Collection[str]) -> None:
        # For each relay and for the end of each leg, the inputs that lie just before it.
        self._before: dict[str | Edge, set[Input]] = {}
        for edge, some in legs.items():
            for path in some:
                last = Input(edge.source, 1)
                for step in path[:-1]:
                    last = Input(last.source, last.sign * step.sign)
                    if step.target in relays:
                        self._before.setdefault(step.target, set()).add(last)
                        last = Input(step.target, 1)
                self._before.setdefault(edge, set()).add(
                    Input(last.source, last.sign * path[-1].sign)
                )

    def gate(self, target: str, legs: Sequence[Edge]) -> list[Gate]:
        """The AND of these legs, and every gate that it depends on up to their sources."""
        gates: list[Gate] = []
        inputs = [self._agreed(self._before[leg], gates) for leg in legs]
        gates.append(Gate(target, tuple(sorted(inputs))))
        pending = [one.source for leg in legs for one in self._before[leg]]
        seen = set()
        for node in pending:
            if node in self._before and node not in seen:
                seen.add(node)
                gates.append(Gate(node, (self._agreed(self._before[node], gates),)))
                pending += (one.source for one in self._before[node])
        return gates

    @staticmethod
    def _agreed(inputs: Collection[Input], gates: list[Gate]) -> Input:
        """An input that has the value which these agree on, and is unknown otherwise."""
        ordered = tuple(sorted(inputs))
        if len(ordered) == 1:
            return ordered[0]
        name, unknown = helper("agreed", ordered), Input(helper("unknown"), 1)
        gates += [Gate(name, ordered), *(Gate(name, (unknown, one)) for one in ordered)]
        return Input(name, 1)

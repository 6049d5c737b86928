"""Gold models: the random models that data is simulated from."""

from __future__ import annotations

from collections.abc import Iterable
from random import Random

import rustworkx

from logicfit.values.dataset import Setup
from logicfit.values.memories import memory
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Edge, Network, edges_of

_SLOW = 0.15
"""In a time course, the share of inputs that are delayed although they close no loop."""


def gold_model(
    network: Network, setup: Setup, random: Random, length: int = 0, delay: int = 0
) -> Model:
    """A random connected model, with gates of at most `length` inputs and delays up to `delay`."""
    rules = _forward_rules(network, setup, random, length)
    if delay:
        for target, rule in rules.items():
            rules[target] = [
                [_delayed(one, delay, random) if random.random() < _SLOW else one for one in term]
                for term in rule
            ]
        _add_feedback(rules, network, random, length, delay)
    needed = set(pending := list(setup.readouts))
    for node in pending:
        pending += (fresh := {one.node for term in rules.get(node, ()) for one in term} - needed)
        needed |= fresh
    gates = (Gate(t, tuple(sorted(term))) for t in needed & rules.keys() for term in rules[t])
    return Model(frozenset(gates), setup=setup)


def feedback_edges(model: Model) -> set[Edge]:
    """The edges of the delayed inputs that lie on a loop of the model."""
    loops = _Paths(edge for gate in model.gates for edge in edges_of(gate))
    return {
        edge
        for gate in model.gates
        for one, edge in zip(gate.inputs, edges_of(gate), strict=True)
        if one.delay and loops.closed_by(edge)
    }


_Rules = dict[str, list[list[Input]]]
"""For each node with a rule, the inputs of each of its gates."""


def _forward_rules(network: Network, setup: Setup, random: Random, length: int) -> _Rules:
    """A rule for each node that a stimulus reaches.

    Nodes get their rules in a random order in which each follows one of its inputs, and draw
    only on earlier nodes, so there is no cycle. Gates share no input, so none is redundant.
    """
    inputs: dict[str, dict[str, list[int]]] = {node: {} for node in network.nodes}
    targets: dict[str, list[str]] = {node: [] for node in network.nodes}
    for source, sign, target in network.edges:
        inputs[target].setdefault(source, []).append(sign)
        targets[source].append(target)
    stimuli, settled = set(setup.stimulated), set[str]()
    rules: _Rules = {}
    wave = list(setup.stimulated)
    while wave:
        random.shuffle(wave)
        for node in wave:
            if node not in stimuli:
                offered = [Input(s, random.choice(signs)) for s, signs in inputs[node].items()]
                rules[node] = _rule([i for i in offered if i.source in settled], random, length)
            settled.add(node)
        wave = sorted({target for node in wave for target in targets[node]} - settled)
    return rules


def _rule(offered: list[Input], random: Random, length: int) -> list[list[Input]]:
    """One to three inputs. An OR is likelier than an AND, which few conditions would switch on."""
    chosen = random.sample(offered, min(random.choice((1, 1, 2, 2, 3)), len(offered)))
    terms = [[chosen[0]]]
    for one in chosen[1:]:
        if random.random() < (0.2 if one.sign > 0 else 0.8) and len(terms[-1]) != length:
            terms[-1].append(one)
        else:
            terms.append([one])
    return terms


def _add_feedback(rules: _Rules, network: Network, random: Random, length: int, delay: int) -> None:
    """Use the edges that close a loop, with a delay. Of a dense network's many, take only some.

    A positive edge becomes a gate, which keeps its target on. A negative edge joins each of its
    target's gates, which makes the target's response transient.
    """
    forward = _Paths(
        Edge(one.node, one.sign, t) for t, rule in rules.items() for term in rule for one in term
    )
    closing = [edge for edge in network.edges if edge.target in rules and forward.closed_by(edge)]
    if len(closing) > (most := max(len(rules) // 20, 5)):
        closing = random.sample(closing, most)
    for edge in closing:
        rule = rules[edge.target]
        if all(one.node != edge.source for term in rule for one in term):
            slow = _delayed(Input(edge.source, edge.sign), delay, random)
            if edge.sign > 0:
                rule.append([slow])
            elif all(len(term) != length for term in rule):
                rules[edge.target] = [[*term, slow] for term in rule]


def _delayed(one: Input, delay: int, random: Random) -> Input:
    return Input(memory(one.source, random.randint(1, delay)), one.sign)


class _Paths:
    """The paths along some edges."""

    def __init__(self, edges: Iterable[Edge]) -> None:
        self._numbers: dict[str, int] = {}
        self._graph: rustworkx.PyDiGraph[None, None] = rustworkx.PyDiGraph()
        self._graph.extend_from_edge_list(
            [(self._number(edge.source), self._number(edge.target)) for edge in edges]
        )

    def _number(self, node: str) -> int:
        return self._numbers.setdefault(node, len(self._numbers))

    def closed_by(self, edge: Edge) -> bool:
        """Whether a path leads from the edge's target back to its source."""
        start, end = self._numbers.get(edge.target), self._numbers.get(edge.source)
        if start is None or end is None:
            return False
        return start == end or rustworkx.digraph_has_path(self._graph, start, end)

"""Signed edges as a network, whichever file they came from, with CellNOpt's `andN` nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.messages import listing
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network

AND_NODE = re.compile(r"and\d+", re.IGNORECASE)

_WORDS = {
    (1,): "1 +1 1.0 1,0 + -> --> activate activates activation stimulate stimulates stimulation"
    " positive",
    (-1,): "-1 -1.0 -1,0 - -| --| inhibit inhibits inhibition represses repression negative",
    (1, -1): "bimodal both dual +/-",
    (): "unknown undefined unsigned form_complex",
}
_SIGNS: dict[str, tuple[int, ...]] = {w: s for s, words in _WORDS.items() for w in words.split()}
# SIGNOR goes on to say what is regulated, as in "up-regulates quantity by expression".
_REGULATES = re.compile(r"(up|down)-?regulat(?:es|ion)(?:_.*)?")


class Prior(NamedTuple):
    """A network as it was read.

    Attributes:
        notices: What the user should know, such as the columns that were left.
        further_targets: Names that may be a table's further columns, and not targets at all.
        name: The file, for a message about them.
    """

    network: Network
    notices: tuple[str, ...] = ()
    further_targets: tuple[str, ...] = ()
    name: str = ""

    def check_targets(self, setup: Setup) -> None:
        """Refuse the further targets, unless the data shows that they are nodes."""
        if self.further_targets and set(setup.nodes).isdisjoint(self.further_targets):
            raise InputError(
                f"{self.name}: most lines go on after their target, with"
                f" {listing(self.further_targets, 5)}, which neither another edge nor the data"
                " names. If these are further columns, add a header that names source, sign and"
                " target. If they are targets, write one target a line"
            )


def signs_of(word: str) -> tuple[int, ...] | None:
    """The signs that a word gives an edge: one, both, or none. None if the word is no sign."""
    if word in _SIGNS:
        return _SIGNS[word]
    word = word.lower().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-").replace(" ", "_")
    if regulates := _REGULATES.fullmatch(word):
        return (1,) if regulates[1] == "up" else (-1,)
    return _SIGNS.get(word)


def is_gate(target: str, inputs: Iterable[Input]) -> bool:
    """Whether the AND of these inputs is more than an edge and could be a candidate."""
    sources = [source for source, _ in inputs]
    return len(set(sources)) == len(sources) > 1 and target not in sources


class EdgeList:
    """Collects edges row by row. `place` and a row's number say where a fault is."""

    def __init__(self, place: str) -> None:
        self._place = place
        self._rows: dict[Edge, int] = {}
        self._costs: dict[Edge, Decimal] = {}
        self._unsigned: dict[tuple[str, str], None] = {}
        self.nodes: set[str] = set()

    def add(
        self,
        row: int,
        source: str,
        signs: tuple[int, ...],
        target: str,
        cost: Decimal | None = None,
    ) -> None:
        """Take an edge for each of the signs."""
        if not signs:
            self._unsigned[source, target] = None
            self.nodes.update((source, target))
        if cost is not None and any(map(AND_NODE.fullmatch, (source, target))):
            if cost != 1:
                raise InputError("an AND node's row takes no cost. Give it to the edge's own row")
            cost = None
        for sign in signs:
            self._rows.setdefault(edge := Edge(source, sign, target), row)
            if cost is not None and self._costs.setdefault(edge, cost) != cost:
                raise InputError(f"{edge} has two costs: {self._costs[edge]} and {cost}")

    def prior(self, notices: Iterable[str] = ()) -> Prior:
        """The network of the rows so far, with these notices and its own."""
        edges, gates = _without_and_nodes(self._place, self._rows)
        nodes = tuple(node for node in self.nodes if not AND_NODE.fullmatch(node))
        lost = [
            f"{source} to {target}"
            for source, target in self._unsigned
            if (source, 1, target) not in self._rows and (source, -1, target) not in self._rows
        ]
        own = [f"left out the edges that have no sign: {listing(lost, 5)}"] if lost else []
        return Prior(Network(edges, nodes, gates, costs=self._costs), (*notices, *own))


def _without_and_nodes(
    place: str, rows: Mapping[Edge, int]
) -> tuple[tuple[Edge, ...], tuple[Gate, ...]]:
    """Turn each AND node into edges from its inputs to its targets, and a declared gate."""
    inputs: dict[str, set[Input]] = {}
    used = {edge.source for edge in rows}
    for (source, sign, target), number in rows.items():
        if AND_NODE.fullmatch(target):
            if AND_NODE.fullmatch(source):
                cause = f"the AND node {source} feeds another. Give its inputs to {target}"
                raise InputError(f"{place} {number}: {cause}")
            if target not in used:
                raise InputError(f"{place} {number}: the AND node {target} has no target")
            inputs.setdefault(target, set()).add(Input(source, sign))
    edges, gates = [], []
    for edge, number in rows.items():
        if edge.source in inputs:
            group = sorted(inputs[edge.source])
            edges += [Edge(source, sign * edge.sign, edge.target) for source, sign in group]
            # NOT (a AND b) is NOT a OR NOT b, for which the edges are enough.
            if edge.sign > 0 and is_gate(edge.target, group):
                gates.append(Gate(edge.target, tuple(group)))
        elif AND_NODE.fullmatch(edge.source):
            raise InputError(f"{place} {number}: the AND node {edge.source} has no input")
        elif edge.target not in inputs:
            edges.append(edge)
    return tuple(edges), tuple(gates)

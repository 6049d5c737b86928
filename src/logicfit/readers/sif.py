"""SIF files and other lists of signed edges, with CellNOpt's `andN` nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from logicfit.errors import InputError
from logicfit.readers.files import File, read_lines
from logicfit.readers.messages import quoted
from logicfit.readers.table import Row, split
from logicfit.readers.validation import valid_name
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network

AND_NODE = re.compile(r"and\d+", re.IGNORECASE)

_POSITIVE = "1 +1 1.0 1,0 + -> --> activate activates activation stimulates stimulation positive"
_NEGATIVE = "-1 -1.0 -1,0 - -| --| inhibit inhibits inhibition represses repression negative"
_SIGNS = dict.fromkeys(_POSITIVE.split(), 1) | dict.fromkeys(_NEGATIVE.split(), -1)
_HEADINGS = {
    **dict.fromkeys(("source", "from", "node1", "regulator"), 0),
    **dict.fromkeys(("sign", "interaction", "effect", "relation", "type", "weight"), 1),
    **dict.fromkeys(("target", "to", "node2"), 2),
}
_COMMENT = re.compile(r'("[^"]*")|(?:^|\s)#.*')


def sign_of(word: str) -> int | None:
    """1 or -1, or None if the word is no sign."""
    return _SIGNS.get(word.lower().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-"))


def read_sif(file: File) -> Network:
    """Read lines of a source, a sign and any number of targets. A name alone is a node."""
    rows = [(number, _fields(line)) for number, line in enumerate(read_lines(file), 1)]
    network = read_edges(f"{file.name}, line", rows)
    nodes = set(network.nodes)
    sources = {edge.source for edge in network.edges}
    for number, fields in rows:
        for target in fields[2:]:
            if " " in target and target not in sources and nodes.issuperset(target.split()):
                raise InputError(
                    f"{file.name}, line {number}: {quoted(target)} could be one target or several."
                    " Put tabs between targets, and no space in this name if it is one"
                )
    return network


def _fields(line: str) -> list[str]:
    """Split at tabs, which lets names hold spaces, or else at what sets a sign apart."""
    line = (_COMMENT.sub(r"\1", line) if "#" in line else line).strip()
    words = line.split()
    if len(words) == 3 and words[1] in ("1", "-1") and not any(mark in line for mark in "\"',;"):
        return words
    for separator in "\t;, ":
        text = " ".join(words) if separator == " " else line
        fields = [field for field in split(text, separator) if field]
        if len(fields) > 2 and (_order(fields) or any(map(sign_of, fields[1:3]))):
            return fields
    return [field for field in split(" ".join(words).strip(",;"), " ") if field]


def _order(fields: list[str]) -> list[int] | None:
    """Where a header puts the source, the sign and the target. None if this is no header."""
    places = [_HEADINGS.get(field.lower()) for field in fields]
    return [places.index(i) for i in range(3)] if {0, 1, 2} <= set(places) else None


def read_edges(place: str, rows: Iterable[Row]) -> Network:
    """Build a network from rows of text. `place` and a row's number say where a fault is."""
    lines: dict[Edge, int] = {}
    nodes = set()
    for number, fields in _in_order(rows):
        try:
            if len(fields) == 1:
                nodes.add(valid_name(fields[0]))
                continue
            if len(fields) == 2:
                found = quoted(" ".join(fields))
                raise InputError(f"expected a source, a sign and a target, and found {found}")
            sign = sign_of(fields[1])
            if sign is None:
                raise InputError(
                    f"{quoted(fields[1])} is not a sign. Write a source, then 1, -1, activates or"
                    " inhibits, then the targets"
                )
            for target in fields[2:]:
                if len(fields) > 3 and sign_of(target):
                    raise InputError(f"{quoted(target)} is a second sign. Write one source a line")
                lines.setdefault(Edge(valid_name(fields[0]), sign, valid_name(target)), number)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return _without_and_nodes(place, lines, nodes)


def _in_order(rows: Iterable[Row]) -> Iterator[Row]:
    order = None
    for number, fields in rows:
        if len(fields) > 2 and not sign_of(fields[1]) and (header := _order(fields)):
            order = header
        elif order and len(fields) > max(order):
            yield number, [fields[index] for index in order]
        elif any(fields):
            yield number, fields


def _without_and_nodes(place: str, lines: dict[Edge, int], nodes: set[str]) -> Network:
    """Turn each AND node into edges from its inputs to its targets, and a declared gate."""
    inputs: dict[str, set[Input]] = {}
    used = {edge.source for edge in lines}
    for (source, sign, target), number in lines.items():
        if AND_NODE.fullmatch(target):
            if AND_NODE.fullmatch(source):
                cause = f"the AND node {source} feeds another. Give its inputs to {target}"
                raise InputError(f"{place} {number}: {cause}")
            if target not in used:
                raise InputError(f"{place} {number}: the AND node {target} has no target")
            inputs.setdefault(target, set()).add(Input(source, sign))
    edges, gates = [], []
    for edge, number in lines.items():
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
    lone = tuple(node for node in nodes if not AND_NODE.fullmatch(node))
    return Network(tuple(edges), lone, tuple(gates))


def is_gate(target: str, inputs: Iterable[Input]) -> bool:
    """Whether the AND of these inputs is more than an edge and could be a candidate."""
    sources = [source for source, _ in inputs]
    return len(set(sources)) == len(sources) > 1 and target not in sources

"""SIF files and other lists of signed edges, with CellNOpt's `andN` nodes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import File, FilePath, read_lines
from logicfit.formats.common.table import Row, split
from logicfit.formats.common.validation import valid_name
from logicfit.formats.common.writing import atomic
from logicfit.messages import quoted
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
_PUNCTUATION = re.compile("[\"',;]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_COMMENT = re.compile(r'("[^"]*")|(?:^|\s)#.*')


def sign_of(word: str) -> int | None:
    """1 or -1, or None if the word is no sign."""
    return _SIGNS.get(word.lower().replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-"))


def read_sif(file: File) -> Network:
    """Read lines of a source, a sign and any number of targets. A name alone is a node."""
    first_line = file.content[:100_000].partition(b"\n")[0]
    if b"DA:" in first_line and b"DV:" in first_line and b"#" not in first_line:
        raise InputError(f"{file.name}: this looks like MIDAS data. The network comes first")
    rows = [(number, _fields(line)) for number, line in enumerate(read_lines(file), 1)]
    network = read_edges(f"{file.name}, line", rows)
    nodes = set(network.nodes)
    targets_only = nodes - {edge.source for edge in network.edges}
    for number, fields in rows:
        for target in fields[2:]:
            if " " in target and target in targets_only and nodes.issuperset(target.split()):
                raise InputError(
                    f"{file.name}, line {number}: {quoted(target)} could be one target or several."
                    " Put tabs between targets, and no space in this name if it is one"
                )
    return network


def _fields(line: str) -> list[str]:
    """Split at tabs, which lets names hold spaces, or else at what sets a sign apart."""
    line = _COMMENT.sub(r"\1", line) if "#" in line else line
    words = line.split()
    if len(words) == 3 and words[1] in ("1", "-1") and not _PUNCTUATION.search(line):
        return words
    spaced = " ".join(words)
    for separator in "\t;, ":
        fields = split(spaced if separator == " " else line, separator)
        filled = list(filter(None, fields))
        if len(filled) > 2 and (_order(filled) or any(map(sign_of, filled[1:3]))):
            return fields
    if len(fields) == 1 and not spaced.startswith('"'):
        return split(spaced.replace(";", ","), ",")
    return fields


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
                if len(fields) > 3 and _is_stray(target) and not _is_stray(fields[0]):
                    raise InputError(
                        f"{quoted(target)} stands among the targets. Write one source and one sign"
                        " a line, and no further columns"
                    )
                lines.setdefault(Edge(valid_name(fields[0]), sign, valid_name(target)), number)
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return _without_and_nodes(place, lines, nodes)


def _is_stray(field: str) -> bool:
    """Whether a field is more likely a second sign, a weight or a reference than a node."""
    return bool(sign_of(field) or _NUMBER.fullmatch(field))


def _in_order(rows: Iterable[Row]) -> Iterator[Row]:
    """Each row's source, sign and targets. Under a header, they are the columns that it names."""
    order = None
    for number, fields in rows:
        filled = list(filter(None, fields))
        if len(filled) > 2 and not sign_of(filled[1]) and (header := _order(fields)):
            order = header
        elif order and len(filled) > 1 and len(fields) > max(order):
            yield number, [fields[index] for index in order]
        elif filled:
            yield number, filled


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


def write_sif(network: Network, path: FilePath) -> None:
    """Write an edge a line, each declared gate as an `andN` node, and then the lone nodes."""
    for node in filter(AND_NODE.fullmatch, network.nodes):
        raise InputError(f"SIF cannot hold a node named {node}: it would be read as an AND gate")
    with atomic(path) as file:
        file.writelines(f"{line}\n" for line in _lines(network))


def _lines(network: Network) -> Iterator[str]:
    for source, sign, target in network.edges:
        yield f"{_field(source)}\t{sign}\t{_field(target)}"
    for number, gate in enumerate(network.gates, 1):
        for source, sign in gate.inputs:
            yield f"{_field(source)}\t{sign}\tand{number}"
        yield f"and{number}\t1\t{_field(gate.target)}"
    joined = {node for source, _, target in network.edges for node in (source, target)}
    yield from (_field(node) for node in network.nodes if node not in joined)


def _field(name: str) -> str:
    text = as_text(name)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[ ",;#]', text) else text

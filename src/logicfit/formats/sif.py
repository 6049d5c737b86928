"""SIF, read and written: lines of a source, a sign and targets, or a table under a header."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import MAX_TITLE_LINES, Row, clean, parse_rows, split, table_of
from logicfit.formats.common.validation import valid_name
from logicfit.formats.edge_tables import layout_of, read_edge_table
from logicfit.formats.edges import AND_NODE, EdgeList, Prior, signs_of
from logicfit.messages import quoted
from logicfit.values.network import Network

_PUNCTUATION = re.compile("[\"',;]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?")
_COMMENT = re.compile(r'("[^"]*")|(?:^|\s)#.*')


def read_sif(name: str, lines: Sequence[str]) -> Prior:
    """Read a text file of edges."""
    if lines and "DA:" in lines[0] and "DV:" in lines[0] and "#" not in lines[0]:
        raise InputError(f"{name}: this looks like MIDAS data. The network comes first")
    for number, line in enumerate(map(_uncommented, lines[:MAX_TITLE_LINES]), 1):
        for separator in "\t;,| ":
            layout = layout_of(header := _split(line, separator))
            # The words of a title, such as "Edges from EGF to ERK", are no header.
            if layout and (separator != " " or layout.sign or len(header) == 3):
                rows = _under_header(name, lines, number, separator, len(header))
                return read_edge_rows(name, [(number, header), *rows], separator)
        if _is_edge(_fields(line)):
            break
    return read_edge_rows(name, list(enumerate(map(_fields, map(_uncommented, lines)), 1)), "\t")


def read_edge_rows(name: str, rows: Sequence[Row], separator: str | None = None) -> Prior:
    """Read rows as a table if one of the first is a header, and otherwise as SIF.

    Args:
        separator: That of a text file. None for a workbook or a frame.
    """
    for at, (_, header) in enumerate(rows[:MAX_TITLE_LINES]):
        if layout := layout_of(header):
            return read_edge_table(
                table_of(name, header, _padded(rows[at + 1 :], header), separator), layout
            )
        if _is_edge(header):
            break
    filled = [(number, fields) for number, cells in rows if (fields := list(filter(None, cells)))]
    place, notices = f"{name}, {'line' if separator else 'row'}", []
    if filled and all(_is_falcon(fields) for _, fields in filled):
        filled = [(number, fields[:3]) for number, fields in filled]
        notices.append(
            "left the network's further columns: FALCON's parameter, gate and constraint"
        )
    prior = read_edges(place, filled, notices)
    _check_spaced_targets(place, filled, prior.network)
    return prior._replace(further_targets=_further_targets(filled), name=name)


def read_edges(place: str, rows: Sequence[Row], notices: Sequence[str] = ()) -> Prior:
    """Read rows of a source, a sign and any number of targets. A name alone is a node."""
    edges = EdgeList(place)
    for number, fields in rows:
        try:
            if len(fields) == 1:
                edges.nodes.add(valid_name(fields[0]))
                continue
            if len(fields) == 2:
                found = quoted(" ".join(fields))
                raise InputError(f"expected a source, a sign and a target, and found {found}")
            signs = signs_of(fields[1])
            if signs is None:
                raise InputError(
                    f"{quoted(fields[1])} is not a sign. Write a source, then 1, -1, activates or"
                    " inhibits, then the targets, or add a header that names source, sign and"
                    " target"
                )
            for target in fields[2:]:
                if len(fields) > 3 and _is_stray(target) and not _is_stray(fields[0]):
                    raise InputError(
                        f"{quoted(target)} stands among the targets. Write one source and one sign"
                        " a line, or add a header that names source, sign, target and the further"
                        " columns"
                    )
                edges.add(number, valid_name(fields[0]), signs, valid_name(target))
        except InputError as error:
            raise InputError(f"{place} {number}: {error}") from None
    return edges.prior(notices)


def _uncommented(line: str) -> str:
    return _COMMENT.sub(r"\1", line) if "#" in line else line


def _under_header(
    name: str, lines: Sequence[str], header_line: int, separator: str, width: int
) -> Iterator[Row]:
    """The rows of a table. A `#` in one of its inner cells starts no comment."""
    body = []
    for line in lines[header_line:]:
        if "#" in line:
            bare = _uncommented(line)
            is_inner = len(_split(bare, separator)) < width == len(_split(line, separator))
            line = line if is_inner and bare.strip() else bare
        body.append(" ".join(line.split()) if separator == " " else line)
    for number, cells in parse_rows(name, iter(body), separator, header_line):
        # A typed file may separate its rows otherwise than its header.
        yield number, cells if len(cells) > 1 else _fields(_uncommented(lines[number - 1]))


def _fields(line: str) -> list[str]:
    """Split at tabs, which lets names hold spaces, or else at what sets a sign apart."""
    words = line.split()
    if len(words) == 3 and words[1] in ("1", "-1") and not _PUNCTUATION.search(line):
        return words if line.isascii() else clean(words)
    for mark in "\t;, ":
        fields = _split(line, mark)
        filled = list(filter(None, fields))
        if len(filled) > 2 and any(signs_of(field) is not None for field in filled[1:3]):
            return fields
    if len(fields) == 1 and not line.lstrip().startswith('"'):
        return split(" ".join(words).replace(";", ","), ",")
    return fields


def _split(line: str, separator: str) -> list[str]:
    return split(" ".join(line.split()) if separator == " " else line, separator)


def _padded(rows: Sequence[Row], header: Sequence[str]) -> Iterator[Row]:
    """A lone node, or an edge with no remarks, has fewer cells than the header."""
    return ((number, cells + [""] * (len(header) - len(cells))) for number, cells in rows)


def _is_edge(cells: Sequence[str]) -> bool:
    filled = list(filter(None, cells))
    return len(filled) > 2 and bool(signs_of(filled[1]))


def _is_falcon(fields: Sequence[str]) -> bool:
    """Whether a row ends as FALCON's do: a parameter, a kind of gate and a kind of constraint."""
    return len(fields) == 6 and fields[4] in ("N", "A", "O") and fields[5] in ("D", "L", "H")


def _is_stray(field: str) -> bool:
    """Whether a field is more likely a second sign, a weight or a reference than a node."""
    return bool(signs_of(field) or _NUMBER.fullmatch(field))


def _further_targets(rows: Sequence[Row]) -> tuple[str, ...]:
    """The names after the first target, if most edges have some and none is a node elsewhere."""
    edges = [fields for _, fields in rows if len(fields) > 2]
    longer = [fields for fields in edges if len(fields) > 3]
    if len(longer) < 2 or 2 * len(longer) <= len(edges):
        return ()
    further = dict.fromkeys(name for fields in longer for name in fields[3:])
    known = {name for _, fields in rows for name in fields[0:3:2]}
    return tuple(further) if known.isdisjoint(further) else ()


def _check_spaced_targets(place: str, rows: Sequence[Row], network: Network) -> None:
    nodes = set(network.nodes)
    targets_only = nodes - {edge.source for edge in network.edges}
    for number, fields in rows:
        for target in fields[2:]:
            if " " in target and target in targets_only and nodes.issuperset(target.split()):
                raise InputError(
                    f"{place} {number}: {quoted(target)} could be one target or several. Put tabs"
                    " between targets, and no space in this name if it is one"
                )


def write_sif(network: Network, path: FilePath) -> None:
    """Write an edge a line, each declared gate as an `andN` node, and then the lone nodes.

    SIF has no place for costs, so a network with costs gets a header and a column `cost`.
    """
    for node in filter(AND_NODE.fullmatch, network.nodes):
        raise InputError(f"SIF cannot hold a node named {node}: it would be read as an AND gate")
    from logicfit.formats.common.writing import atomic

    with atomic(path) as file:
        file.writelines(f"{line}\n" for line in _lines(network))


def _lines(network: Network) -> Iterator[str]:
    if network.costs:
        yield "source\tsign\ttarget\tcost"
    for edge in network.edges:
        cost = f"\t{network.cost(edge):f}" if network.costs else ""
        yield f"{_field(edge.source)}\t{edge.sign}\t{_field(edge.target)}{cost}"
    for number, gate in enumerate(network.gates, 1):
        for source, sign in gate.inputs:
            yield f"{_field(source)}\t{sign}\tand{number}"
        yield f"and{number}\t1\t{_field(gate.target)}"
    joined = {node for source, _, target in network.edges for node in (source, target)}
    yield from (_field(node) for node in network.nodes if node not in joined)


def _field(name: str) -> str:
    text = as_text(name)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[ ",;#]', text) else text

"""The network, from any of the forms that it comes in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from os import PathLike
from typing import TypeAlias, cast

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, FilePath, load, read_lines
from logicfit.formats.common.table import MAX_TITLE_LINES, WORKBOOKS, Frame, Row, clean, read_table
from logicfit.formats.common.validation import valid_network
from logicfit.formats.edge_tables import layout_of, read_edge_table
from logicfit.formats.edges import Prior, signs_of
from logicfit.formats.sif import read_edge_rows, read_edges, read_sif
from logicfit.messages import listing, quoted
from logicfit.values.network import Network

MAX_MEGABYTES = 50
MAX_LINES = 1_000_000

NetworkSource: TypeAlias = FilePath | File | Network | Iterable[tuple[str, int | str, str]] | Frame
"""A file of edges or rules, a Network, (source, sign, target) triples, or a frame of edges."""

_XML = re.compile(r"\s*<(\?xml|sbml)")
_MABOSS = re.compile(r"(?im)^\s*node\s+\S+\s*\{")
# BoolNet's header, a rule with an equals sign, or a BoolNet rule that has an operator.
_RULES = re.compile(
    r"(?im)^ *(targets *, *(factors|functions)\b"
    r"|(\d+ *: *)?[\w.]+ *\* *="
    r"|[\w.]+ *=[\w.()&|! ]*([&|!]|\b(and|or|not)\b)"
    r"|[\w.]+ *, *[\w.() ]*(!|[\w)] *[&|])[\w.()&|! ]+$)"
)


def load_network(path: FilePath) -> File:
    """Read a network file, unless it is past the limits."""
    return load(path, MAX_MEGABYTES, MAX_LINES)


def read_network(source: NetworkSource) -> Network:
    """Read a prior knowledge network: SIF, a table of edges, SBML-qual or Boolean rules."""
    return read_prior(source).network


def read_prior(source: NetworkSource) -> Prior:
    """Read a network, with notices of how it was read."""
    if isinstance(source, Network):
        return Prior(valid_network(source))
    if isinstance(source, str | PathLike):
        source = load_network(source)
    if isinstance(source, File):
        try:
            prior = _read_file(source)
        except RecursionError:
            raise InputError(f"{source.name}: a rule is nested too deeply") from None
        if not prior.network.nodes:
            raise InputError(f"{source.name}: there are no edges, such as `EGF 1 EGFR`")
        return prior
    if hasattr(source, "columns"):
        return _read_frame(cast(Frame, source))
    if not isinstance(source, Iterable):
        raise InputError(f"expected a path, a Network or edges, not {type(source).__name__}")
    return read_edges("edge", [_edge_row(*numbered) for numbered in enumerate(source, 1)])


def _read_file(file: File) -> Prior:
    """The suffix tells the format. Under any other suffix, the first lines do."""
    name = file.name.lower()
    if name.endswith(WORKBOOKS):
        return _read_workbook(file)
    lines = [] if name.endswith((".sbml", ".xml")) else list(read_lines(file))
    start = "".join(line[:1000] for line in lines[:MAX_TITLE_LINES])
    if name.endswith((".sbml", ".xml")) or _XML.match(start):
        from logicfit.formats.sbml import read_sbml

        return Prior(read_sbml(file))
    if name.endswith(".bnd") or _MABOSS.search(start):
        raise InputError(
            f"{file.name}: these are MaBoSS rules, which are not read. Convert them to .bnet or"
            " SBML-qual"
        )
    if name.endswith((".bnet", ".booleannet")) or _RULES.search(start):
        from logicfit.formats.bnet import read_bnet

        return Prior(read_bnet(file.name, lines))
    return read_sif(file.name, lines)


def _read_workbook(file: File) -> Prior:
    from logicfit.formats.common.workbook import read_sheets

    sheets = [
        [(number, clean(cells)) for number, cells in rows] for rows in read_sheets(file).values()
    ]
    # A sheet of remarks may come first.
    with_edges = (
        rows
        for rows in sheets
        if any(layout_of(c) or any(map(signs_of, c[1:])) for _, c in rows[:MAX_TITLE_LINES])
    )
    return read_edge_rows(file.name, next(with_edges, sheets[0] if sheets else []))


def _read_frame(frame: Frame) -> Prior:
    table = read_table(frame)
    header = table.header
    if layout := layout_of(header):
        return read_edge_table(table, layout)
    if len(header) != 3:
        raise InputError(
            f"the frame's columns, {listing(header)}, do not name a source and a target. Name them"
            " source, sign and target, or give those three alone"
        )
    if header != ("0", "1", "2") and signs_of(header[1]):
        raise InputError(
            f"the frame's header, {' '.join(header)}, is an edge. Read the file with header=None"
        )
    return read_edges("the data frame, row", [_filled(*row) for row in table.rows])


def _edge_row(number: int, edge: object) -> Row:
    fields = list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str) else []
    if len(fields) != 3 or not (isinstance(fields[0], str) and isinstance(fields[2], str)):
        raise InputError(f"edge {number}: {quoted(edge)} is not (source, sign, target)")
    return _filled(number, list(map(str, fields)))


def _filled(number: int, fields: list[str]) -> Row:
    if not all(fields):
        raise InputError(f"edge {number}: {quoted(fields)} lacks its source, sign or target")
    return number, fields

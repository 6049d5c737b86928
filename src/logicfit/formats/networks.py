"""The network, from any of the forms that it comes in."""

from __future__ import annotations

from collections.abc import Iterable
from os import PathLike
from typing import Any, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, FilePath, load
from logicfit.formats.common.table import WORKBOOKS, Frame, Row, read_table
from logicfit.formats.common.validation import valid_network
from logicfit.formats.sif import read_edges, read_sif, sign_of
from logicfit.messages import quoted
from logicfit.values.network import Network

MAX_MEGABYTES = 50
MAX_LINES = 1_000_000

NetworkSource: TypeAlias = FilePath | File | Network | Iterable[tuple[str, int | str, str]] | Frame
"""A SIF, SBML-qual or .bnet file, a Network, (source, sign, target) triples, or a frame of them."""


def load_network(path: FilePath) -> File:
    """Read a network file, unless it is past the limits."""
    return load(path, MAX_MEGABYTES, MAX_LINES)


def read_network(source: NetworkSource) -> Network:
    """Read a prior knowledge network.

    A file is SBML-qual if it ends in .sbml or .xml, BoolNet if it ends in .bnet, a sheet of edges
    if it is a workbook, and otherwise SIF.
    """
    if isinstance(source, Network):
        return valid_network(source)
    if isinstance(source, str | PathLike):
        source = load_network(source)
    if isinstance(source, File):
        network = _read_file(source)
        if not network.nodes:
            raise InputError(f"{source.name}: there are no edges, such as `EGF 1 EGFR`")
        return network
    if hasattr(source, "columns"):
        return read_edges("the data frame, row", _frame_rows(source))
    if not isinstance(source, Iterable):
        raise InputError(f"expected a path, a Network or edges, not {type(source).__name__}")
    return read_edges("edge", (_edge_row(*numbered) for numbered in enumerate(source, 1)))


def _read_file(file: File) -> Network:
    name = file.name.lower()
    if name.endswith(WORKBOOKS):
        from logicfit.formats.common.workbook import read_sheets

        rows = next(iter(read_sheets(file).values()), iter(()))
        fields = ((number, list(map(str.strip, cells))) for number, cells in rows)
        return read_edges(f"{file.name}, row", fields)
    try:
        if name.endswith((".sbml", ".xml")):
            from logicfit.formats.sbml import read_sbml

            return read_sbml(file)
        if name.endswith(".bnet"):
            from logicfit.formats.bnet import read_bnet

            return read_bnet(file)
    except RecursionError:
        raise InputError(f"{file.name}: a rule is nested too deeply") from None
    return read_sif(file)


def _frame_rows(frame: Any) -> list[Row]:
    table = read_table(frame)
    header, rows = list(table.header), list(table.rows)
    if len(header) != 3:
        raise InputError(f"a frame of edges has 3 columns, and this one has {len(header)}")
    if header != ["0", "1", "2"] and sign_of(header[1]):
        raise InputError(
            f"the frame's header, {' '.join(header)}, is an edge. Read the file with header=None"
        )
    named = [(0, header)] if {"source", "target"} < {name.lower() for name in header} else []
    return named + [_filled(*row) for row in rows]


def _edge_row(number: int, edge: object) -> Row:
    fields = list(edge) if isinstance(edge, Iterable) and not isinstance(edge, str) else []
    if len(fields) != 3 or not (isinstance(fields[0], str) and isinstance(fields[2], str)):
        raise InputError(f"edge {number}: {quoted(edge)} is not (source, sign, target)")
    return _filled(number, list(map(str, fields)))


def _filled(number: int, fields: list[str]) -> Row:
    if not all(fields):
        raise InputError(f"edge {number}: {quoted(fields)} lacks its source, sign or target")
    return number, fields

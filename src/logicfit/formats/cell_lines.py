"""Which cell line, or other sample, each row of a MIDAS table belongs to."""

from __future__ import annotations

from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING
from logicfit.formats.midas import Cells, Midas, Record, read_switch
from logicfit.formats.midas_columns import Column
from logicfit.formats.tidy import Pivoted
from logicfit.messages import count, listing


class CellLine(NamedTuple):
    """The records of one cell line. Its name is empty if the table names none."""

    name: str
    records: list[Record]
    notices: tuple[str, ...] = ()


def records_by_cell_line(midas: Midas) -> dict[str, list[Record]]:
    """The records of each cell line. Those that name none are under the empty name."""
    columns = [(i, c) for i, c in enumerate(midas.others) if c.role == "cell line"]
    names: dict[Cells, str] = {}
    groups: dict[str, list[Record]] = {}
    for record in midas.records:
        if record.others not in names:
            marked = {_named(column, record.others[i]) for i, column in columns} - {""}
            if len(marked) > 1:
                cause = f"the row belongs to several cell lines: {listing(sorted(marked))}"
                raise midas.table.error(record.line, cause)
            names[record.others] = marked.pop() if marked else ""
        groups.setdefault(names[record.others], []).append(record)
    return groups


def every_cell_line(midas: Midas) -> list[CellLine]:
    """Each cell line of a table in which all rows name one, or none does."""
    return _all_marked(midas, records_by_cell_line(midas))


def one_cell_line(midas: Midas, wanted: str | None) -> CellLine:
    """The wanted cell line, or the table's only one, with a notice of the rows left out."""
    groups = records_by_cell_line(midas)
    names = [name for name in groups if name]
    if wanted is None:
        if len(names) > 1:
            advice = "Choose one with --cell-line, or fit each with `logicfit cohort`"
            if isinstance(midas.table, Pivoted):
                advice += ". If they are parts of one experiment, --ignore their column"
            raise InputError(
                f"{midas.table.name}: there are several cell lines: {listing(names, 60)}. {advice}"
            )
        return _all_marked(midas, groups)[0]
    if wanted not in names:
        known = f"it has {listing(names, 60)}" if names else "it names none"
        raise InputError(f"{midas.table.name}: there is no cell line {wanted}: {known}")
    others = len(midas.records) - len(groups[wanted])
    notice = f"left out {count(others, 'row')} not of cell line {wanted}"
    return CellLine(wanted, groups[wanted], (notice,) if others else ())


def _all_marked(midas: Midas, groups: dict[str, list[Record]]) -> list[CellLine]:
    if "" in groups and len(groups) > 1:
        names = " or ".join([name for name in groups if name][:3])
        raise midas.table.error(
            groups[""][0].line,
            f"the row is not marked as {names}, while others are. Mark it, or leave such rows out"
            " with --cell-line",
        )
    return [CellLine(name, records) for name, records in groups.items()]


def _named(column: Column, cell: str) -> str:
    """A column marks the rows of the line in its header, or else holds each row's line."""
    if cell.lower() in MISSING:
        return ""
    mark = read_switch(cell)
    return cell if mark is None or not column.name else column.name if mark else ""

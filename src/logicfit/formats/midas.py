"""A MIDAS table as records: each row's cell line, treatments, times and values."""

from __future__ import annotations

import csv
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from os import PathLike
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING, Notation, notation_of
from logicfit.formats.common.reading import File, FilePath, load
from logicfit.formats.common.table import Table, TableSource, read_table
from logicfit.formats.common.writing import atomic
from logicfit.formats.midas_columns import Column, read_columns, split_header
from logicfit.messages import count, listing, nearest, quoted
from logicfit.values.dataset import Dataset

MAX_MEGABYTES = 250
MAX_LINES = 1_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000

_SWITCHES = {
    **dict.fromkeys(("", "-", "false", "no", "off"), Decimal(0)),
    **dict.fromkeys(("+", "true", "yes", "on"), Decimal(1)),
}

Cells = tuple[str, ...]


class Record(NamedTuple):
    """A row as text. Only the parts that are used need ever be read as numbers.

    Attributes:
        doses: One for each of the cues.
        times: One for each of the readouts. Empty if the table has no time column.
        others: The cell line, label and ignored treatment columns.
    """

    line: int
    doses: Cells
    times: Cells
    values: Cells
    others: Cells


@dataclass(frozen=True)
class Midas:
    """A MIDAS table whose columns are settled. `cues` has the stimuli, then the inhibitors."""

    table: Table
    columns: tuple[Column, ...]
    cues: tuple[Column, ...]
    readouts: tuple[Column, ...]
    others: tuple[Column, ...]
    records: list[Record]
    notation: Notation

    def number(self, line: int, column: str, cell: str) -> Decimal | None:
        """The number in a cell, or None if it is missing."""
        try:
            return self.notation.read(cell)
        except InputError as error:
            raise self.table.error(line, f"in {column}, {error}") from None

    def values(self, record: Record) -> tuple[Decimal | None, ...]:
        """The record's value for each readout."""
        try:
            return tuple(map(self.notation.read, record.values))
        except InputError:
            for readout, cell in zip(self.readouts, record.values, strict=True):
                self.number(record.line, readout.header, cell)
            raise

    def doses(self, records: Sequence[Record]) -> dict[Cells, tuple[Decimal, ...]]:
        """The numbers for each spelling of the records' doses."""
        lines = _first_lines(records, lambda record: record.doses)
        columns = []
        for cue, cells in zip(self.cues, zip(*lines, strict=True), strict=bool(lines)):
            spellings = dict(zip(reversed(cells), reversed(lines.values()), strict=True))
            columns.append(map(self._doses(cue, spellings).__getitem__, cells))
        return dict(zip(lines, zip(*columns, strict=True), strict=True)) if columns else {(): ()}

    def _doses(self, cue: Column, lines: Mapping[str, int]) -> dict[str, Decimal]:
        doses = {
            cell: _SWITCHES[cell.lower()]
            if cell.lower() in _SWITCHES
            else self.number(line, cue.header, cell)
            for cell, line in lines.items()
        }
        # R saves an empty cell as NA. Beside an outright 0, though, NA means something else.
        for cell, dose in doses.items():
            if dose is None and any(other and value == 0 for other, value in doses.items()):
                raise self.table.error(
                    lines[cell],
                    f"{cue.header} is {quoted(cell)}, so the treatment is unknown. Write 0 or 1",
                )
        return {cell: dose or Decimal(0) for cell, dose in doses.items()}

    def times(self, records: Sequence[Record]) -> dict[Cells, tuple[Decimal | None, ...]]:
        """The numbers for each spelling of the records' times. Every value must have a time."""
        times = {}
        for cells, line in _first_lines(records, lambda record: record.times).items():
            read = {cell: self.number(line, "a time column", cell) for cell in dict.fromkeys(cells)}
            times[cells] = tuple(map(read.__getitem__, cells))
        gaps = {cells for cells, read in times.items() if any(time is None for time in read)}
        for record in records if gaps else ():
            if record.times in gaps:
                for column, time, cell in zip(
                    self.readouts, times[record.times], record.values, strict=True
                ):
                    if time is None and cell.lower() not in MISSING:
                        raise self.table.error(
                            record.line, f"{column.header} has a value but no time"
                        )
        return times

    def cell_lines(self) -> dict[str, list[Record]]:
        """The records of each cell line. Those that name none are under the empty name."""
        columns = [(i, c) for i, c in enumerate(self.others) if c.role == "cell line"]
        names: dict[Cells, str] = {}
        groups: dict[str, list[Record]] = {}
        for record in self.records:
            if record.others not in names:
                marked = {self._cell_line(c, record.others[i]) for i, c in columns} - {""}
                if len(marked) > 1:
                    cause = f"the row belongs to several cell lines: {listing(sorted(marked))}"
                    raise self.table.error(record.line, cause)
                names[record.others] = marked.pop() if marked else ""
            groups.setdefault(names[record.others], []).append(record)
        return groups

    def _cell_line(self, column: Column, cell: str) -> str:
        """A column marks the rows of the line in its header, or else holds each row's line."""
        if cell.lower() in MISSING:
            return ""
        mark = read_switch(cell)
        return cell if mark is None or not column.name else column.name if mark else ""

    def of_cell_line(self, wanted: str | None) -> tuple[str, list[Record], list[str]]:
        """The name and the records of one cell line, and a notice of the rows left out."""
        groups = self.cell_lines()
        names = [name for name in groups if name]
        if wanted is None:
            if len(names) > 1:
                raise InputError(
                    f"{self.table.name}: there are several cell lines: {listing(names, 60)}."
                    " Choose one with --cell-line"
                )
            if len(groups) > 1:
                raise self.table.error(
                    groups[""][0].line,
                    f"the row is not marked as {names[0]}, while others are. Mark it, or leave"
                    f" such rows out with --cell-line {names[0]}",
                )
            return next(iter(groups)), self.records, []
        if wanted not in names:
            known = f"it has {listing(names, 60)}" if names else "it names none"
            raise InputError(f"{self.table.name}: there is no cell line {wanted}: {known}")
        rest = len(self.records) - len(groups[wanted])
        notice = f"left out {count(rest, 'row')} not of cell line {wanted}"
        return wanted, groups[wanted], [notice] if rest else []

    def pooled(self, records: Sequence[Record]) -> list[str]:
        """A notice for each ignored treatment that some of the records have."""
        applied = {
            column.header: sum(read_switch(record.others[index]) is not False for record in records)
            for index, column in enumerate(self.others)
            if column.role == "ignored"
        }
        return [
            f"{header} is ignored: {count(rows, 'row')} with it will count as without it"
            for header, rows in applied.items()
            if rows
        ]


def read_switch(cell: str) -> bool | None:
    """Whether a cell says on or off. None if it says something else."""
    if cell.lower() in _SWITCHES:
        return bool(_SWITCHES[cell.lower()])
    whole, _, decimals = cell.replace(",", ".").partition(".")
    return whole == "1" if whole in ("0", "1") and not decimals.strip("0") else None


def load_data(path: FilePath) -> File:
    """Read a data file, unless it is past the limits."""
    return load(path, MAX_MEGABYTES, MAX_LINES)


def read_midas(
    source: TableSource,
    nodes: Collection[str] | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> Midas:
    """Read a MIDAS table at all its times and for all its cell lines."""
    if isinstance(source, str | PathLike):
        source = load_data(source)
    table = read_table(source, r"^(TR|DA|DV)\s*:", "MIDAS columns such as TR:EGF, DA:ERK, DV:ERK")
    if len(table.header) > MAX_COLUMNS:
        raise InputError(f"{table.name}: there are more than the limit of {MAX_COLUMNS:,} columns")
    separator = table.separator
    if separator and isinstance(source, File) and source.content.count(ord(separator)) > MAX_CELLS:
        raise InputError(f"{table.name}: there are more than the limit of {MAX_CELLS:,} cells")
    columns = read_columns(table, nodes, rename, ignore)

    def having(*roles: str) -> list[int]:
        return [i for role in roles for i, column in enumerate(columns) if column.role == role]

    cues, readouts = having("stimulus", "inhibitor"), having("readout")
    treatments = [i for i in having("ignored") if split_header(columns[i].header)[0] == "TR"]
    others = sorted(having("cell line", "label") + treatments)
    doses, times, values, rest = map(
        _picker, (cues, _time_columns(table, columns), readouts, others)
    )
    # Rows repeat their doses and times, so one copy of each is kept.
    shared: dict[Cells, Cells] = {}
    records = []
    for line, cells in table.rows:
        dose, time, value = doses(cells), times(cells), values(cells)
        # A row with neither time nor value, such as a footnote, measures nothing.
        if not (any(value) or any(time)):
            continue
        dose, time = shared.setdefault(dose, dose), shared.setdefault(time, time)
        records.append(Record(line, dose, time, value, rest(cells)))
    if not records:
        raise InputError(f"{table.name}: there are no rows under the header")
    notation = notation_of(chain(shared, (record.values for record in records)), table.separator)
    cued, read, other = (tuple(columns[i] for i in some) for some in (cues, readouts, others))
    midas = Midas(table, columns, cued, read, other, records, notation)
    _check_unheaded(midas)
    return midas


def _time_columns(table: Table, columns: Sequence[Column]) -> list[int]:
    """Each readout's time column: its own, or else DA:ALL."""
    times = {column.name: i for i, column in enumerate(columns) if column.role == "time"}
    common = next((i for name, i in times.items() if name.upper() == "ALL"), None)
    found = []
    for column in columns if times else ():
        if column.role == "readout":
            name = split_header(column.header)[1]
            index = times.get(name, common)
            if index is None:
                raise InputError(
                    f"{table.name}: {column.header} has no time column, DA:{name} or DA:ALL"
                    f"{nearest(name, times)}"
                )
            found.append(index)
    return found


def _check_unheaded(midas: Midas) -> None:
    """Only row names, in the first column, may go without a header: others may be lost cues."""
    for index, column in enumerate(midas.others):
        if not column.header and (index or midas.columns[0].header):
            for record in midas.records:
                if cell := record.others[index]:
                    cause = f"{quoted(cell)} is in a column with no header"
                    raise midas.table.error(record.line, cause)


def _picker(indices: Sequence[int]) -> Callable[[list[str]], Cells]:
    if len(indices) > 1:
        return itemgetter(*indices)
    return lambda cells: (cells[indices[0]],) if indices else ()


def _first_lines(records: Sequence[Record], part: Callable[[Record], Cells]) -> dict[Cells, int]:
    lines: dict[Cells, int] = {}
    for record in records:
        lines.setdefault(part(record), record.line)
    return lines


def write_midas(dataset: Dataset, path: FilePath) -> None:
    """Write a data set as CSV. One whose time is unknown gets no time columns."""
    readouts = dataset.setup.readouts
    timed = () if dataset.time is None else readouts
    header = [
        "TR:cells:CellLine",
        *dataset.setup.headers,
        *(f"DA:{name}" for name in timed),
        *(f"DV:{name}" for name in readouts),
    ]
    times = [dataset.time] * len(timed)
    rows = (
        [1, *condition, *times, *("NA" if value is None else value for value in values)]
        for condition, values in zip(dataset.conditions, dataset.values, strict=True)
    )
    write_rows(header, rows, path)


def write_rows(header: Sequence[str], rows: Iterable[Sequence[object]], path: FilePath) -> None:
    """Write a table as CSV."""
    with atomic(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)

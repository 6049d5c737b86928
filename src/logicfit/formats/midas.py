"""MIDAS tables, read as records of treatments, times and values, and written from a data set."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from operator import itemgetter
from os import PathLike
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING, Notation, notation_of
from logicfit.formats.common.reading import File, FilePath, load
from logicfit.formats.common.table import Table, TableSource, matching, read_table, write_rows
from logicfit.formats.midas_columns import CUE_ROLES, Column, Naming, read_columns, split_header
from logicfit.formats.tidy import MAX_CELLS, MAX_COLUMNS, is_tidy, pivot
from logicfit.messages import count, nearest, quoted
from logicfit.values.dataset import Dataset

MAX_MEGABYTES = 250
MAX_LINES = 1_000_000

_SWITCHES = {
    **dict.fromkeys(("", "-", "false", "no", "off"), Decimal(0)),
    **dict.fromkeys(("+", "true", "yes", "on"), Decimal(1)),
}
_BLANK = re.compile(r"(?:blanks?|background|no[ _-]?cells?)(?:[ _-]?well)?[ _-]?\d*", re.IGNORECASE)
_MIDAS_COLUMNS = matching(r"^(TR|DA|DV)\s*:")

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
    """A MIDAS table whose columns are settled. `cues` is in the order of a condition."""

    table: Table
    columns: tuple[Column, ...]
    cues: tuple[Column, ...]
    readouts: tuple[Column, ...]
    others: tuple[Column, ...]
    records: list[Record]
    notation: Notation
    notices: tuple[str, ...]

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
                self.number(self.table.line_of(record.line, readout.header), readout.header, cell)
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


def open_data(source: TableSource, naming: Naming) -> Table:
    """Open MIDAS or tidy data as a MIDAS table."""
    if isinstance(source, str | PathLike):
        source = load_data(source)
    table = read_table(
        source,
        lambda cells: _MIDAS_COLUMNS(cells) or is_tidy(cells),
        "MIDAS columns such as TR:EGF, DA:ERK, DV:ERK, or with treatment, time, readout and value",
    )
    if len(table.header) > MAX_COLUMNS:
        raise InputError(f"{table.name}: there are more than the limit of {MAX_COLUMNS:,} columns")
    separator = table.separator
    if separator and isinstance(source, File) and source.content.count(ord(separator)) > MAX_CELLS:
        raise InputError(f"{table.name}: there are more than the limit of {MAX_CELLS:,} cells")
    return pivot(table, naming) if is_tidy(table.header) else table


def read_midas(table: Table, naming: Naming) -> Midas:
    """Read a MIDAS table at all its times and for all its cell lines."""
    columns = read_columns(table, naming)

    def having(*roles: str) -> list[int]:
        return [i for role in roles for i, column in enumerate(columns) if column.role == role]

    cues, readouts = having(*CUE_ROLES), having("readout")
    treatments = [i for i in having("ignored") if split_header(columns[i].header)[0] == "TR"]
    others = sorted(having("cell line", "label") + treatments)
    doses, times, values, rest = map(
        _picker, (cues, _time_columns(table, columns), readouts, others)
    )
    # Rows repeat their doses and times, so one copy of each is kept.
    shared: dict[Cells, Cells] = {}
    records, labels, blanks = [], having("label"), 0
    for line, cells in table.rows:
        dose, time, value = doses(cells), times(cells), values(cells)
        # A row with neither time nor value, such as a footnote, measures nothing.
        if not (any(value) or any(time)) or (time and _all_missing(time) and _all_missing(value)):
            continue
        # A blank well holds no cells, so it is no control.
        if labels and any(_BLANK.fullmatch(cells[at]) for at in labels):
            blanks += 1
            continue
        dose, time = shared.setdefault(dose, dose), shared.setdefault(time, time)
        records.append(Record(line, dose, time, value, rest(cells)))
    if not records:
        raise InputError(f"{table.name}: there are no rows under the header")
    notation = notation_of(chain(shared, (record.values for record in records)), table.separator)
    cued, read, other = (tuple(columns[i] for i in some) for some in (cues, readouts, others))
    notices = (f"left out {count(blanks, 'row')} labelled as blank",) if blanks else ()
    midas = Midas(table, columns, cued, read, other, records, notation, notices)
    _check_unheaded(midas)
    return midas


def _all_missing(cells: Cells) -> bool:
    return cells[0].lower() in MISSING and MISSING.issuperset(map(str.lower, cells))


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
    """Write a data set or a time course as CSV. One whose time is unknown gets no time columns.

    What its treatments do goes into a file of its own, with `write_treatments`.
    """
    setup = dataset.setup
    times = setup.times or (dataset.time,)
    timed = () if times[0] is None else setup.readouts
    header = [
        "TR:cells:CellLine",
        *setup.headers,
        *(f"DA:{name}" for name in timed),
        *(f"DV:{name}" for name in setup.readouts),
    ]
    rows = (
        [1, *condition, *[times[step]] * len(timed), *("NA" if v is None else v for v in values)]
        for condition, step, values in zip(
            dataset.conditions, dataset.row_steps, dataset.values, strict=True
        )
    )
    write_rows(header, rows, path)

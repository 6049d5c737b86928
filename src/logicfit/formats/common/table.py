"""The one reader of tables, for delimited text, workbooks and frames, and the writer of CSV."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from os import PathLike
from typing import Any, Protocol, TypeAlias, TypeGuard
from unicodedata import normalize

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, FilePath, name_of, read_lines
from logicfit.messages import count, listing

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")
MAX_TITLE_LINES = 100

Row: TypeAlias = tuple[int, list[str]]
"""A line number, from 1, and that line's cells."""

_UNCLEAN = re.compile(r"[\s'\u0300-\u036f]")
_KEPT_AS_TEXT = re.compile(r"'+[=+\-@]")


class Frame(Protocol):
    """A data frame of pandas or polars."""

    @property
    def columns(self) -> Any: ...
    def __getitem__(self, key: Any, /) -> Any: ...


@dataclass(frozen=True)
class Table:
    """A header and the rows under it.

    Attributes:
        name: What to call the table in a message.
        rows: Each as wide as the header, with its cells stripped. Empty rows are left out. Rows
            from a file are read as they are asked for, and only once.
        separator: That of a text file. None for a workbook or a frame.
    """

    name: str
    header: tuple[str, ...]
    rows: Iterable[Row]
    separator: str | None = None

    def error(self, line: int, cause: str) -> InputError:
        """An error that points at one of the rows."""
        return InputError(f"{self.name}, {'line' if self.separator else 'row'} {line}: {cause}")

    def line_of(self, line: int, header: str) -> int:
        """The line of a row's cell, which is the row's own unless the table was rearranged."""
        return line


TableSource: TypeAlias = FilePath | File | Frame | Table


Marker: TypeAlias = Callable[[Sequence[str]], int]
"""How much a row looks like the header. 0 if it is not the header."""


def is_table(source: object) -> TypeGuard[TableSource]:
    """Whether `read_table` takes this, as against a list of values."""
    return isinstance(source, str | PathLike | File | Table) or hasattr(source, "columns")


def heading(cell: str) -> str:
    """A column's heading without its case, spaces and punctuation."""
    return re.sub(r"[\W_]+", "", cell.casefold())


def matching(pattern: str) -> Marker:
    """The marker that counts the cells in which a regular expression is found, in either case."""
    search = re.compile(pattern, re.IGNORECASE).search
    return lambda cells: sum(search(cell) is not None for cell in cells)


def read_table(
    source: TableSource, marker: str | Marker = r"\S", expected: str = "a name"
) -> Table:
    """Open a CSV or TSV file, a workbook or a data frame.

    Args:
        marker: Tells the header, or is a regular expression for `matching`. The lines above the
            header are a title.
        expected: The marker in words, for the message when no line has it.
    """
    if isinstance(source, Table):
        return source
    if not isinstance(source, str | PathLike | File):
        return _read_frame(source)
    name, marker = name_of(source), matching(marker) if isinstance(marker, str) else marker
    if name.lower().endswith(WORKBOOKS):
        table = _read_workbook(source, marker)
    else:
        table = _read_text(name, read_lines(source), marker)
    if table is None:
        raise InputError(f"{name}: found no header, which is a row with {expected}")
    return table


def check_csv_name(out: FilePath) -> None:
    """Refuse to write CSV under the name of a workbook, which no program would then open."""
    if name_of(out).lower().endswith(WORKBOOKS):
        raise InputError(f"--out {out}: the table is written as CSV, so end the name in .csv")


def write_rows(header: Sequence[str], rows: Iterable[Sequence[object]], path: FilePath) -> None:
    """Write a table as CSV."""
    from logicfit.formats.common.writing import atomic

    with atomic(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)


def split(line: str, separator: str) -> list[str]:
    """The stripped cells of one line. Empty if the line cannot be split."""
    try:
        return clean(next(csv.reader([line], delimiter=separator, skipinitialspace=True)))
    except csv.Error:
        return []


def _read_text(name: str, lines: Iterator[str], marker: Marker) -> Table | None:
    for number, line in enumerate(islice(lines, MAX_TITLE_LINES), 1):
        splits = {separator: split(line, separator) for separator in ",\t;|"}
        if all(len(cells) == 1 for cells in splits.values()):
            splits[" "] = split(line, " ")
        scores = {s: (marker(cells), len(cells)) for s, cells in splits.items()}
        separator = max(scores, key=scores.__getitem__)
        if scores[separator][0] and line.strip(",\t;| \n"):
            rows = parse_rows(name, lines, separator, number)
            return table_of(name, splits[separator], rows, separator)
    return None


def parse_rows(name: str, lines: Iterator[str], separator: str, skipped: int) -> Iterator[Row]:
    """The rows of delimited text that starts after `skipped` lines. A cell may span lines."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = skipped + 1
    try:
        for cells in reader:
            spans_lines = skipped + reader.line_num > line
            if spans_lines and any(cell.count(separator) >= len(cells) - 1 for cell in cells):
                raise csv.Error("a cell runs on over whole rows")
            yield line, cells
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"{name}, line {line}: {error}. Is a quote left open?") from None


def _read_workbook(source: FilePath | File, marker: Marker) -> Table | None:
    from logicfit.formats.common.workbook import read_sheets

    tables = {}
    for sheet, rows in read_sheets(source).items():
        for _, cells in islice(rows, MAX_TITLE_LINES):
            if marker(clean(cells)):
                tables[sheet] = table_of(name_of(source), cells, rows)
                break
    if len(tables) > 1:
        raise InputError(
            f"{name_of(source)}: the sheets {listing(tables)} each hold a table. Save the one to"
            " read as a file of its own"
        )
    return next(iter(tables.values()), None)


def _read_frame(frame: Any) -> Table:
    if not hasattr(frame, "columns"):
        raise InputError(f"expected a path or a data frame, not {type(frame).__name__}")
    header = list(frame.columns)
    if hasattr(frame, "iloc"):
        levels = [name for name in frame.index.names if name is not None and name not in header]
        columns = chain(
            map(frame.index.get_level_values, levels),
            (frame.iloc[:, index] for index in range(len(header))),
        )
        header = levels + header
    else:
        columns = chain(frame[name] for name in header)
    # NumPy's scalars print the shortest digits of their own width: a float32 0.1 stays 0.1.
    texts = [map(_frame_text, column.to_numpy()) for column in columns]
    rows = enumerate(map(list, zip(*texts, strict=True)), 1)
    return table_of("the data frame", list(map(str, header)), rows)


def _frame_text(value: object) -> str:
    text = str(value)
    return "" if text in ("nan", "None", "<NA>") and not isinstance(value, str) else text


def clean(cells: Sequence[str]) -> list[str]:
    """Strip the cells, and undo the quote that keeps a name as text in a spreadsheet."""
    stripped = list(map(str.strip, cells))
    text = "".join(stripped)
    if not text.isascii():
        # An accent can be typed in two ways, and pasted text has spaces that do not break.
        stripped = [normalize("NFC", cell).replace("\xa0", " ") for cell in stripped]
    if "'" in text:
        return [cell[1:] if _KEPT_AS_TEXT.match(cell) else cell for cell in stripped]
    return stripped


def table_of(
    name: str, header: list[str], rows: Iterable[Row], separator: str | None = None
) -> Table:
    """The table of these rows, less the empty ones. A row of another width is refused."""
    header = clean(header) if separator is None else header
    while header and not header[-1]:
        header.pop()
    width = len(header)

    def even_rows() -> Iterator[Row]:
        for line, cells in rows:
            if _UNCLEAN.search("".join(cells)):
                cells = clean(cells)
            # Files that were joined end to end repeat their header.
            if not any(cells) or (separator and cells == header):
                continue
            if len(cells) != width:
                if len(cells) < width or any(cells[width:]):
                    raise table.error(line, _uneven(len(cells), width, separator))
                del cells[width:]
            yield line, cells

    table = Table(name, tuple(header), even_rows(), separator)
    return table


def _uneven(cells: int, width: int, separator: str | None) -> str:
    cause = f"the row has {count(cells, 'cell')} and the header has {width}"
    if cells > width and separator == ",":
        return f"{cause}. Decimal commas need quotes or another separator"
    return cause

"""Spreadsheet workbooks as rows of text."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import Any

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, FilePath, name_of, open_bytes

MAX_UNPACKED_MEGABYTES = 500
MAX_CELLS = 20_000_000

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')


def read_sheets(source: FilePath | File) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """Each sheet's rows, numbered as the spreadsheet shows them."""
    name = name_of(source)
    with open_bytes(source) as file:
        content = io.BytesIO(file.read())
    try:
        if zipfile.is_zipfile(content):
            _check_size(name, zipfile.ZipFile(content))
        content.seek(0)
        book = CalamineWorkbook.from_filelike(content)
        can_merge = not name.lower().endswith(".ods")
        sheets = {
            sheet: _rows(book.get_sheet_by_name(sheet, load_merged_cells=can_merge), can_merge)
            for sheet in book.sheet_names
        }
    except InputError:
        raise
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as e:
        raise InputError(f"{name}: the file is not a readable workbook ({e})") from None
    return {
        sheet: enumerate((list(map(_text, cells)) for cells in rows), 1)
        for sheet, rows in sheets.items()
    }


def _rows(sheet: CalamineSheet, can_merge: bool) -> Sequence[Sequence[object]]:
    rows: Sequence[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    # A treatment merged over its replicates is stored in the first, and would be off in the rest.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges if can_merge else ():
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row):
                row[column] = rows[top][column]
    return rows


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    """A small file can be a huge sheet: every cell up to the farthest one takes memory."""
    if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 10**6:
        raise InputError(f"{name}: the workbook unpacks to over {MAX_UNPACKED_MEGABYTES} MB")
    for part in archive.infolist():
        with archive.open(part) as xml:
            extent = _EXTENT.search(xml.read(4096))
        if extent:
            columns = sum((letter - 64) * 26**i for i, letter in enumerate(extent[1][::-1]))
            if columns * int(extent[2]) > MAX_CELLS:
                raise InputError(
                    f"{name}: a sheet reaches to cell {(extent[1] + extent[2]).decode()}, past the"
                    f" limit of {MAX_CELLS:,} cells. Delete its unused rows and columns"
                )


def _text(value: object) -> str:
    # A workbook stores whole numbers as floats.
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)

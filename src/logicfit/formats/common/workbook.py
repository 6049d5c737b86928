"""Spreadsheet workbooks as rows of text."""

from __future__ import annotations

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias
from xml.etree.ElementTree import Element, ParseError, fromstring

from python_calamine import CalamineError, CalamineWorkbook

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, FilePath, name_of, open_bytes

MAX_UNPACKED_MEGABYTES = 500
MAX_CELLS = 20_000_000

_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="(?:\w+:)?([A-Z]{1,3})(\d{1,9})"')
_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^<>]*)><(?:\w+:)?f\b[^<>]*(?:/>|>[^<]*</(?:\w+:)?f>)(?:<(?:\w+:)?v>([^<]*))?"
)
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
_UNREADABLE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ParseError)

Merged: TypeAlias = tuple[tuple[int, int], tuple[int, int]]
"""The row and the column of a merged range's first cell and of its last, counted from 0."""


def read_sheets(source: FilePath | File) -> dict[str, Iterator[tuple[int, list[str]]]]:
    """Each sheet's rows, numbered as the spreadsheet shows them."""
    name = name_of(source)
    with open_bytes(source) as file:
        content = io.BytesIO(file.read())
    try:
        in_ods = None
        if zipfile.is_zipfile(content):
            archive = zipfile.ZipFile(content)
            _check_size(name, archive)
            _check_formulas(name, archive)
            in_ods = _merged_in_ods(name, archive)
        content.seek(0)
        book, sheets = CalamineWorkbook.from_filelike(content), {}
        for title in book.sheet_names:
            sheet = book.get_sheet_by_name(title, load_merged_cells=in_ods is None)
            merged = sheet.merged_cell_ranges if in_ods is None else in_ods.get(title, [])
            rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
            sheets[title] = _filled(rows, merged)
    except InputError:
        raise
    except (*_UNREADABLE, ValueError) as error:
        raise InputError(f"{name}: the file is not a readable workbook ({error})") from None
    return {
        sheet: enumerate((list(map(_text, cells)) for cells in rows), 1)
        for sheet, rows in sheets.items()
    }


def _filled(rows: Sequence[list[Any]], merged: Sequence[Merged]) -> Sequence[Sequence[object]]:
    """A treatment merged over its replicates is stored in the first, and must hold in the rest."""
    for (top, left), (bottom, right) in merged:
        if top < len(rows) and left < len(rows[top]):
            value = rows[top][left]
            # Text that is merged across columns is a title or a footnote.
            width = 1 if isinstance(value, str) else len(rows[top][left : right + 1])
            for row in rows[top : bottom + 1]:
                row[left : left + width] = [value] * width
    return rows


def _merged_in_ods(name: str, archive: zipfile.ZipFile) -> dict[str, list[Merged]] | None:
    """Each sheet's merged ranges, which calamine does not give for .ods. None for other formats."""
    if "content.xml" not in archive.namelist():
        return None
    content = archive.read("content.xml")
    if b"-spanned=" not in content and b":formula=" not in content:
        return {}
    tables = fromstring(content).iter(f"{_TABLE}table")
    return {table.get(f"{_TABLE}name", ""): list(_merged(name, table)) for table in tables}


def _merged(name: str, table: Element) -> Iterator[Merged]:
    def number(element: Element, of: str) -> int:
        return int(element.get(f"{_TABLE}number-{of}", 1))

    top = 0
    for row in table.iter(f"{_TABLE}table-row"):
        left = 0
        for cell in row:
            if cell.get(f"{_TABLE}formula") and not (cell.get(f"{_OFFICE}value-type") or len(cell)):
                raise _uncalculated(name, f"in row {top + 1} and column {left + 1}")
            height, width = number(cell, "rows-spanned"), number(cell, "columns-spanned")
            if height * width > 1:
                yield (top, left), (top + height - 1, left + width - 1)
            left += number(cell, "columns-repeated")
        top += number(row, "rows-repeated")


def _check_formulas(name: str, archive: zipfile.ZipFile) -> None:
    """Refuse a formula that a program wrote and no spreadsheet has calculated.

    Its value is absent, or is 0 in a workbook that asks to be calculated when it is opened.
    """
    parts = archive.namelist()
    stale = "xl/workbook.xml" in parts and b'fullCalcOnLoad="1"' in archive.read("xl/workbook.xml")
    for part in parts:
        if part.startswith("xl/worksheets/") and part.endswith(".xml"):
            xml = archive.read(part)
            for cell in _FORMULA.finditer(xml) if re.search(rb"[<:]f[ >]", xml) else ():
                attributes, value = cell.groups()
                if (stale and value == b"0") or not (value or b't="str"' in attributes):
                    place = re.search(rb'\br="(\w+)"', attributes)
                    raise _uncalculated(name, place[1].decode() if place else f"of {part}")


def _uncalculated(name: str, cell: str) -> InputError:
    return InputError(
        f"{name}: the cell {cell} has a formula that was never calculated. Open the workbook in a"
        " spreadsheet program and save it"
    )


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

"""Numbers as people write them, kept digit for digit."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal

from logicfit.errors import InputError
from logicfit.messages import quoted

MISSING = frozenset(
    {"", "na", "nan", "-nan", "n/a", "#n/a", "<na>", "null", "none", "nd", "n.d.", "-", "."}
)
MAX_EXPONENT = 400
"""Every float is within this. Exact arithmetic on 1e-999999 would take a million digits."""

_NUMBER = re.compile(r"[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:[eE]([+-]?\d+))?")
_EITHER = r"[+-]?[1-9]\d{0,2}[.,]\d{3}"
_GROUPED = r"[+-]?[1-9]\d{0,2}([.,' \xa0\u202f\u2019])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?"


@dataclass(frozen=True)
class Notation:
    """How a table spells numbers, which matters for those such as 1,234 and 1.234.

    Attributes:
        decimal_marks: The marks that are known to begin the decimals.
        group_marks: The marks that are known to group thousands.
    """

    decimal_marks: str = "."
    group_marks: str = ""

    def read(self, cell: str) -> Decimal | None:
        """The number in a cell, or None if the cell says that it is missing."""
        if self.decimal_marks == "." and cell.replace(".", "", 1).isdecimal():
            return Decimal(cell)
        if self.decimal_marks == "," and cell.replace(",", "", 1).isdecimal():
            return Decimal(cell.replace(",", "."))
        if cell.lower() in MISSING:
            return None
        text = cell.replace("\N{MINUS SIGN}", "-")
        if not text.startswith("0") and (grouped := re.fullmatch(_GROUPED, text)):
            mark = grouped[1]
            if mark in self.group_marks or not re.fullmatch(_EITHER, text):
                text = text.replace(mark, "")
            elif mark not in self.decimal_marks:
                raise InputError(
                    f"{quoted(cell)} could have decimals or thousands after the {mark!r}, and no"
                    " other number settles it. Save the file with decimal points, commas between"
                    " the cells and no thousands separators"
                )
        text = text.replace(",", ".")
        number = _NUMBER.fullmatch(text)
        if number is None:
            raise InputError(f"{quoted(cell)} is not a number")
        if number[1] and abs(float(number[1])) > MAX_EXPONENT:
            raise InputError(f"{quoted(cell)} has an exponent past the limit of {MAX_EXPONENT}")
        return Decimal(text)


def notation_of(rows: Iterable[Iterable[str]], separator: str | None) -> Notation:
    """Learn a table's notation from those of its numbers that can be read in only one way."""
    text = "\n".join(map("\n".join, rows))
    # Semicolons come from the countries where 1.234 may be a thousand and more.
    if "," not in text and separator != ";":
        return Notation()
    marks = "".join(
        mark
        for mark in ".,"
        if mark in text
        and re.search(
            rf"(?m)^(?!{_EITHER}$)[+-]?(?:\d+[^\d\n{mark}])*\d*[{mark}]\d+(?:[eE].*)?$", text
        )
    )
    if separator is None:
        # A point was put there by this program, in printing a float.
        return Notation(".," if "," in marks else ".")
    return Notation(marks, {".": ",", ",": "."}[marks]) if len(marks) == 1 else Notation("")


def plain(number: Decimal) -> Decimal:
    """The number without trailing zeros, so that 30.000 and 30 print alike."""
    digits = f"{number:f}"
    return Decimal(digits.rstrip("0").rstrip(".") if "." in digits else digits)


def to_decimal(value: object) -> Decimal | None:
    """A number from Python or from the command line. A float counts as its shortest digits."""
    if isinstance(value, Decimal) and value.is_finite() and abs(value.adjusted()) <= MAX_EXPONENT:
        return value
    return Notation().read(str(int(value) if isinstance(value, bool) else value).strip())

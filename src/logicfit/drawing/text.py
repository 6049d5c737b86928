"""How much room text takes in a figure, and making it fit."""

from __future__ import annotations

from unicodedata import east_asian_width

FONTS = "Helvetica, Arial, Liberation Sans, sans-serif"
"""The first three have the same letter widths."""

_LONGEST_LABEL = 26
_LETTERS_BY_WIDTH = {
    0.23: "'ijl",
    0.28: " !,./:;I[\\]ft|",
    0.34: '"()*-`r{}',
    0.50: "Jcksvxyz^",
    0.56: "0123456789#$?_Labdeghnopqu",
    0.61: "+<=>~FTZ",
    0.67: "&ABEKPSVXY",
    0.73: "CDHNRUw",
    0.78: "GOQ",
    0.84: "Mm",
    0.90: "%",
    1.00: "@W…←→",
}
_WIDTHS = {letter: width for width, letters in _LETTERS_BY_WIDTH.items() for letter in letters}


def text_width(text: str, size: float = 12) -> float:
    """About how many pixels wide a line is in `FONTS`."""
    return size * sum(
        _WIDTHS.get(letter) or (1 if east_asian_width(letter) in "WF" else 0.65) for letter in text
    )


def short(text: str, longest: int = _LONGEST_LABEL) -> str:
    """A label cut in the middle, since long names often differ only at their ends."""
    half = (longest - 1) // 2
    return text if len(text) <= longest else f"{text[:half]}…{text[-half:]}"


def wrapped(text: str, width: float, size: float = 12) -> list[str]:
    """The text as lines of at most this many pixels, unless one word is wider."""
    lines: list[str] = []
    for word in text.split():
        if lines and text_width(longer := f"{lines[-1]} {word}", size) <= width:
            lines[-1] = longer
        else:
            lines.append(word)
    return lines

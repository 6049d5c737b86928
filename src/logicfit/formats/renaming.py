"""The table of names: for each name in the data, the name that the network has for it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from typing import TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.table import TableSource, heading, read_table
from logicfit.messages import quoted

RenameSource: TypeAlias = (
    Mapping[str, str] | TableSource | Sequence[Mapping[str, str] | TableSource]
)
"""A mapping from old names to new ones, a file or frame of them, or a list of these."""

HEADER = ("old", "new")

_HEADERS = (HEADER, ("data", "network"), ("from", "to"), ("oldname", "newname"))
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa"}  # noqa: RUF001


def read_renamings(source: TableSource) -> Iterator[tuple[str, str]]:
    """Each row's old and new name. A row with no new name renames nothing.

    The names are in the columns headed `old` and `new`, or else in the first two.
    """
    table = read_table(source, _names_columns, "an old and a new name")
    headings = list(map(heading, table.header))
    names = next((pair for pair in _HEADERS if set(pair) <= set(headings)), None)
    rows = [cells for _, cells in table.rows]
    if names is None:
        # A first row that is a header renames a name that the data lacks, which does no harm.
        rows.insert(0, list(table.header))
    old, new = map(headings.index, names) if names else (0, 1)
    for cells in rows:
        if len(cells) < 2:
            raise InputError(
                f"{table.name}: expected an old and a new name, not {quoted(cells[0])}"
            )
        if cells[old] and cells[new] not in ("", "NA"):
            yield cells[old], cells[new]


def spelling_key(name: str) -> str:
    """What is left of a name without its case, its punctuation and a suffix such as ` (75)`."""
    text = re.sub(r"(?<=\S)\s*[(\[][^()\[\]]*[)\]]$", "", unicodedata.normalize("NFKC", name))
    text = text.casefold()
    for letter, word in _GREEK.items():
        text = text.replace(letter, word[0]).replace(word, word[0])
    return heading(text) or name


def _names_columns(cells: Sequence[str]) -> int:
    return sum(map(bool, cells)) > 1

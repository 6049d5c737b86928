"""Tidy data, with one row for each sample, treatment, time and readout, as a MIDAS table."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING
from logicfit.formats.common.table import Table, heading
from logicfit.formats.midas_columns import CATEGORIES, CELL_LINE, LABEL, Naming, split_header
from logicfit.messages import quoted

MAX_COLUMNS = 10_000
MAX_CELLS = 20_000_000

_HEADINGS = {
    "readout": "readout analyte protein antibody marker target node variable",
    "value": "value measurement signal response intensity",
    "time": "time timepoint",
    "sample": "sample donor patient subject",
}
"""For each column that a tidy table may have, its headings from the likeliest down."""
_TREATMENTS = {
    **dict.fromkeys(("treatment", "treatments", "condition", "perturbation", "cue", "cues"), ""),
    **dict.fromkeys(("drug", "drugs", "compound", "mutation", "genotype"), ":Drug"),
    **{
        word: ":Stimuli" if role == "stimulus" else ":Inhibitors"
        for word, role in CATEGORIES.items()
    },
}
"""The headings of the columns that list treatments, and the category of the names in each."""
_REMARK = re.compile(r"rep|batch|experiment|run|units?|sd|se|sem|std|stdev|n")
_UNIT_IN_HEADING = re.compile(r"(?i)\s*[(\[].*|(?<=time)[\W_]*(?:min|minutes|h|hr|hours|s)$")
_UNIT_IN_TIME = re.compile(r"(?i)(?<=\d)\s*(min|mins|minutes|h|hr|hrs|hours|s|sec)$")
# The sign in a name such as Ca2+ is followed by no further name.
_BETWEEN_NAMES = re.compile(r"\s*[+,;&]\s*(?=[^\s+,;&])")
_UNTREATED = frozenset(
    {"", "-", "0", "nan", "none", "control", "ctrl", "untreated", "wt", "wild type"}
)


@dataclass(frozen=True)
class Pivoted(Table):
    """A MIDAS table that was made from tidy data.

    Attributes:
        origins: For each row's line, the line that the value of each `DV:` column came from.
    """

    origins: dict[int, dict[str, int]] = field(default_factory=dict)

    def line_of(self, line: int, header: str) -> int:
        return self.origins[line].get(header, line)


def is_tidy(header: Sequence[str]) -> bool:
    """Whether a header has a column of readouts' names and one of values, and no `DV:` column."""
    places = _places(header)
    has_both = "readout" in places and "value" in places
    return has_both and not any(split_header(name)[0] == "DV" for name in header)


def lists_treatments(header: Sequence[str]) -> bool:
    """Whether a header has a column whose cells name treatments."""
    return any(_heading(name) in _TREATMENTS for name in header)


def pivot(table: Table, naming: Naming) -> Pivoted:
    """The MIDAS table with a row for each sample, condition, time and replicate.

    A readout that comes again under the same sample, condition and time starts a replicate.
    """
    places = _places(table.header, naming.ignore)
    for role in {"readout", "value"} - places.keys():
        raise InputError(f"{table.name}: --ignore leaves no {role} column")
    copied = _copied_columns(table, places, naming)
    listed = _Treatments(table, naming)
    readout, value = places["readout"], places["value"]
    # The cells that the values of one row share. An ignored column must not keep them apart.
    keyed = [at for at, name in copied.items() if name not in naming.ignore or name[:3] == "TR:"]
    rows: list[tuple[int, list[str], frozenset[str], dict[str, str]]] = []
    groups: dict[tuple[object, ...], tuple[list[int], dict[str, int]]] = {}
    origins: dict[int, dict[str, int]] = {}
    readouts: dict[str, str] = {}
    for line, cells in table.rows:
        if not cells[readout]:
            if cells[value].lower() not in MISSING:
                raise table.error(line, f"the value {quoted(cells[value])} has no readout")
            continue
        if (name := readouts.get(cells[readout])) is None:
            name = readouts[cells[readout]] = f"DV:{cells[readout].removeprefix('DV:')}"
        applied = listed.of(cells)
        replicates, seen = groups.setdefault((applied, *[cells[at] for at in keyed]), ([], {}))
        seen[name] = seen.get(name, -1) + 1
        if seen[name] == len(replicates):
            replicates.append(len(rows))
            rows.append((line, [cells[at] for at in copied], applied, {}))
            origins[line] = {}
        first, _, _, values = rows[replicates[seen[name]]]
        values[name], origins[first][name] = cells[value], line
    if not rows:
        raise InputError(f"{table.name}: there are no rows under the header")
    measured, cues = list(dict.fromkeys(readouts.values())), list(listed.headers)
    _check_size(table, len(rows), len(measured) + len(cues))
    if "time" in places:
        _drop_time_unit([cells for _, cells, _, _ in rows], list(copied).index(places["time"]))
    wide = [
        (line, [*cells, *[str(int(c in on)) for c in cues], *[found.get(r, "") for r in measured]])
        for line, cells, on, found in rows
    ]
    return Pivoted(table.name, (*copied.values(), *cues, *measured), wide, table.separator, origins)


def spread_treatments(table: Table, naming: Naming) -> Table:
    """The table with a `TR:` column for each treatment that its cells name."""
    listed = _Treatments(table, naming)
    rows = [(line, cells, listed.of(cells)) for line, cells in table.rows]
    _check_size(table, len(rows), len(listed.headers))
    wide = [(n, [*cells, *[str(int(c in on)) for c in listed.headers]]) for n, cells, on in rows]
    return Table(table.name, (*table.header, *listed.headers), wide, table.separator)


class _Treatments:
    """Reads the columns that name treatments, such as `EGF + MEKi`.

    Attributes:
        headers: The `TR:` header of each treatment seen so far, in order.
    """

    def __init__(self, table: Table, naming: Naming) -> None:
        self._columns = [
            (at, _TREATMENTS[_heading(name)])
            for at, name in enumerate(table.header)
            if _heading(name) in _TREATMENTS and name not in naming.ignore
        ]
        self._whole = {*naming.nodes, *naming.treatments, *naming.rename, *naming.ignore}
        self._parsed = cache(self._parse)
        self.headers: dict[str, None] = {}

    def of(self, cells: Sequence[str]) -> frozenset[str]:
        """The headers of the treatments that a row applies."""
        return self._parsed(*[cells[at] for at, _ in self._columns])

    def _parse(self, *cells: str) -> frozenset[str]:
        headers = [
            f"TR:{name.removeprefix('TR:')}{category}"
            for cell, (_, category) in zip(cells, self._columns, strict=True)
            for name in ([cell] if cell in self._whole else _BETWEEN_NAMES.split(cell))
            if name in self._whole or not (name == "NA" or name.lower() in _UNTREATED)
        ]
        self.headers.update(dict.fromkeys(headers))
        return frozenset(headers)


def _heading(name: str) -> str:
    return heading(_UNIT_IN_HEADING.sub("", name))


def _places(header: Sequence[str], ignore: frozenset[str] = frozenset()) -> dict[str, int]:
    """The position of each of the columns in `_HEADINGS` that the header has."""
    headings = ["" if name in ignore else _heading(name) for name in header]
    places = {}
    for role, words in _HEADINGS.items():
        if word := next((word for word in words.split() if word in headings), None):
            places[role] = headings.index(word)
    if any(CELL_LINE.search(name) and name not in ignore for name in header):
        places.pop("sample", None)
    return places


def _copied_columns(table: Table, places: dict[str, int], naming: Naming) -> dict[int, str]:
    """The MIDAS header of each column that goes into the MIDAS table as it is."""
    renamed = {places.get("time"): "DA:ALL", places.get("sample"): "ID:CellLine"}
    copied = {}
    for at, name in enumerate(table.header):
        if at in renamed:
            copied[at] = renamed[at]
        elif name in naming.ignore or split_header(name)[0] or CELL_LINE.fullmatch(name):
            copied[at] = name
        elif _heading(name) in ("replicate", "rep"):
            copied[at] = f"ID:{name}"
        elif not (
            at in places.values()
            or _heading(name) in _TREATMENTS
            or LABEL.fullmatch(name)
            or _REMARK.fullmatch(_heading(name))
        ):
            raise InputError(
                f"{table.name}: the column {quoted(name)} is none of sample, treatment, time,"
                " readout and value, and rows that differ in it would be pooled. If that is right,"
                f" leave it out with --ignore. If it is a cue, head it TR:{name}"
            )
    return copied


def _drop_time_unit(rows: Sequence[list[str]], at: int) -> None:
    """Turn `30 min` into `30`, if every time but 0 has that one unit."""
    spellings = {cells[at] for cells in rows} - {"", "0"}
    units = {unit and unit[1].lower() for unit in map(_UNIT_IN_TIME.search, spellings)}
    if len(units) == 1:
        for cells in rows:
            cells[at] = _UNIT_IN_TIME.sub("", cells[at])


def _check_size(table: Table, rows: int, names: int) -> None:
    if names > MAX_COLUMNS or rows * names > MAX_CELLS:
        raise InputError(
            f"{table.name}: with a column for each of its {names:,} treatments and readouts, the"
            f" table passes the limit of {MAX_COLUMNS:,} columns or {MAX_CELLS:,} cells"
        )

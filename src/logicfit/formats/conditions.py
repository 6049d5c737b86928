"""A list of conditions: a table with a TR: column for each cue that any of them applies."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence, Sized
from typing import TypeAlias, cast

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING
from logicfit.formats.common.table import Row, Table, TableSource, is_table, matching, read_table
from logicfit.formats.midas import read_switch
from logicfit.formats.midas_columns import CUE_ROLES, Naming, read_column, split_header
from logicfit.formats.tidy import is_tidy, lists_treatments, pivot, spread_treatments
from logicfit.messages import listing, nearest, quoted
from logicfit.values.dataset import Condition, Setup

_Listed: TypeAlias = Iterable[Sequence[int] | Mapping[str, int]]
ConditionSource: TypeAlias = TableSource | _Listed

_TREATMENT_COLUMNS = matching(r"^TR\s*:")


def read_conditions(source: ConditionSource, setup: Setup) -> tuple[Condition, ...]:
    """Each row's condition, in order. A cue with no column is not applied.

    Args:
        source: A file or frame with `TR:` columns or with a column `treatment`, which may be a
            whole table of data. Or else the conditions, each as 0 or 1 for every cue, or as a
            mapping such as `{"EGF": 1, "MEKi": 1}`.
    """
    treatments = {one.name: one for one in setup.treatments}
    naming = Naming({*setup.stimuli, *setup.inhibitors}, treatments=treatments, strict=True)
    table = _open(source, naming) if is_table(source) else _table(cast(_Listed, source), setup)
    places = _places(table, setup, naming)
    rows = list(table.rows)
    _refuse_units(table, rows, places)
    conditions = []
    for line, cells in rows:
        condition = [0] * len(setup.cues)
        for at, cue in places.items():
            if (applied := read_switch(cells[at])) is None:
                raise table.error(line, f"{table.header[at]} is {quoted(cells[at])}, not 0 or 1")
            condition[cue] = int(applied)
        conditions.append(tuple(condition))
    if not conditions:
        raise InputError(f"{table.name}: there is no condition")
    return tuple(conditions)


def _open(source: TableSource, naming: Naming) -> Table:
    table = read_table(
        source,
        lambda cells: _TREATMENT_COLUMNS(cells) or lists_treatments(cells),
        "TR: columns, or with a column headed treatment",
    )
    if is_tidy(table.header):
        return pivot(table, naming)
    return table if _TREATMENT_COLUMNS(table.header) else spread_treatments(table, naming)


def _places(table: Table, setup: Setup, naming: Naming) -> dict[int, int]:
    """For each treatment column, the position of its cue in a condition."""
    names = dict(zip(CUE_ROLES, (setup.stimuli, setup.inhibitors, naming.treatments), strict=True))
    cues = [(role, name) for role in CUE_ROLES for name in names[role]]
    places: dict[int, int] = {}
    for at, header in enumerate(table.header):
        prefix = split_header(header)[0]
        if not prefix and {header, header.removesuffix("i")} & {*setup.cues}:
            raise InputError(f"{table.name}: the column {header} needs its prefix: TR:{header}")
        if prefix != "TR":
            continue
        _, role, name = read_column(table, header, naming)
        if role not in CUE_ROLES:
            continue
        if (role, name) not in cues:
            known = [*names[role], *naming.treatments]
            kind = f"{'an' if role == 'inhibitor' else 'a'} {role}"
            raise InputError(
                f"{table.name}: {header} is not {kind}{' or a treatment' * bool(naming.treatments)}"
                f" of the setup{nearest(name, known) or f', which has {listing(known) or None}'}"
            )
        if cues.index((role, name)) in places.values():
            raise InputError(f"{table.name}: two columns are both the {role} {name}")
        places[at] = cues.index((role, name))
    return places


def _refuse_units(table: Table, rows: Sequence[Row], places: Mapping[int, int]) -> None:
    """Refuse a row of units or a footnote, whose blank treatments would read as untreated."""
    blank = [row for row in rows if all(row[1][at] in ("", "-") for at in places)]
    filled = [cells for _, cells in rows if not all(cells[at] in ("", "-") for at in places)]
    # A dash means "not applied" only in a table that does not write 0 for that.
    marks = {cells[at] for cells in filled for at in places}
    dashed = [row for row in blank if "0" in marks and "-" not in marks]
    suspects = [(line, "-") for line, cells in dashed if any(cells[at] for at in places)]
    for at, header in enumerate(table.header if blank else ()):
        others = {cells[at] for cells in filled}
        numeric = split_header(header)[0] in ("DA", "DV") or (
            any(others) and not any(map(_is_words, others))
        )
        for line, cells in blank:
            if _is_words(cells[at]) and (numeric or cells[at][0] + cells[at][-1] in ("()", "[]")):
                suspects.append((line, cells[at]))
    for line, cell in suspects:
        raise table.error(
            line,
            f"the row has {quoted(cell)} and no treatment, so it looks like a row of units or a"
            " remark. Delete it, or write 0 for its treatments",
        )


def _is_words(cell: str) -> bool:
    return cell.lower() not in MISSING and not cell.lstrip("+-.")[:1].isdigit()


def _table(rows: _Listed, setup: Setup) -> Table:
    every = [f"{name}:Stimuli" for name in setup.stimuli]
    every += [f"{name}:Inhibitors" for name in setup.inhibitors]
    every += [treatment.name for treatment in setup.treatments]
    named = []
    for row in rows if isinstance(rows, Iterable) and not isinstance(rows, Mapping) else [rows]:
        if not isinstance(row, Mapping) and not (isinstance(row, Sized) and len(row) == len(every)):
            raise InputError(
                f"the condition {row!r} needs 0 or 1 for each of {listing(setup.cues)}"
            )
        named.append(row if isinstance(row, Mapping) else dict(zip(every, row, strict=True)))
    names = list(dict.fromkeys(name for row in named for name in row))
    header = tuple(f"TR:{name.removeprefix('TR:')}" for name in names)
    cells = ([str(row.get(name, 0)) for name in names] for row in named)
    return Table("the conditions", header, enumerate(cells, 1))

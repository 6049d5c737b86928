"""A list of conditions: a table with a TR: column for each cue that any of them applies."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.reading import File
from logicfit.formats.common.table import Table, TableSource, read_table
from logicfit.formats.midas import read_switch
from logicfit.formats.midas_columns import read_column, split_header
from logicfit.messages import listing, nearest, quoted
from logicfit.values.dataset import Condition, Setup

ConditionSource: TypeAlias = TableSource | Iterable[Sequence[int] | Mapping[str, int]]


def read_conditions(source: ConditionSource, setup: Setup) -> tuple[Condition, ...]:
    """Each row's condition, in order. A cue with no column is not applied.

    Args:
        source: A file or frame, which may be a whole MIDAS table. Or else the conditions, each as
            0 or 1 for every cue, or as a mapping such as `{"EGF": 1, "MEKi": 1}`.
    """
    if isinstance(source, str | PathLike | File | Table) or hasattr(source, "columns"):
        table = read_table(source, r"^TR\s*:", "TR: columns")  # type: ignore[arg-type]
    else:
        table = _table(list(source), setup)
    places = _places(table, setup)
    conditions = []
    for line, cells in table.rows:
        condition = [0] * len(setup.cues)
        for at, cue in places.items():
            if (applied := read_switch(cells[at])) is None:
                raise table.error(line, f"{table.header[at]} is {quoted(cells[at])}, not 0 or 1")
            condition[cue] = int(applied)
        conditions.append(tuple(condition))
    if not conditions:
        raise InputError(f"{table.name}: there is no condition")
    return tuple(conditions)


def _places(table: Table, setup: Setup) -> dict[int, int]:
    """For each treatment column, the position of its cue in a condition."""
    roles = ["stimulus"] * len(setup.stimuli) + ["inhibitor"] * len(setup.inhibitors)
    cues = {cue: at for at, cue in enumerate(zip(roles, setup.cues, strict=True))}
    places: dict[int, int] = {}
    for at, header in enumerate(table.header):
        prefix, body = split_header(header)
        if not prefix and {header, header.removesuffix("i")} & {*setup.cues}:
            raise InputError(f"{table.name}: the column {header} needs its prefix: TR:{header}")
        if prefix != "TR":
            continue
        _, role, name = read_column(table, header, prefix, body, setup.cues)
        if role not in ("stimulus", "inhibitor"):
            continue
        if (role, name) not in cues:
            known = setup.stimuli if role == "stimulus" else setup.inhibitors
            raise InputError(
                f"{table.name}: {header} is not a {role} of the setup"
                f"{nearest(name, known) or f', which has {listing(known) or None}'}"
            )
        if cues[role, name] in places.values():
            raise InputError(f"{table.name}: two columns are both the {role} {name}")
        places[at] = cues[role, name]
    return places


def _table(rows: list[Sequence[int] | Mapping[str, int]], setup: Setup) -> Table:
    every = [f"{name}:Stimuli" for name in setup.stimuli]
    every += [f"{name}:Inhibitors" for name in setup.inhibitors]
    named = []
    for row in rows:
        if not isinstance(row, Mapping) and len(row) != len(every):
            raise InputError(
                f"the condition {row!r} needs 0 or 1 for each of {listing(setup.cues)}"
            )
        named.append(row if isinstance(row, Mapping) else dict(zip(every, row, strict=True)))
    names = list(dict.fromkeys(name for row in named for name in row))
    header = tuple(f"TR:{name.removeprefix('TR:')}" for name in names)
    cells = ([str(row.get(name, 0)) for name in names] for row in named)
    return Table("the conditions", header, enumerate(cells, 1))

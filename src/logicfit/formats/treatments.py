"""The table of treatments: a row for each treatment, target and effect."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TypeAlias, cast

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import (
    Table,
    TableSource,
    heading,
    is_table,
    read_table,
    write_rows,
)
from logicfit.formats.common.validation import valid_name
from logicfit.messages import quoted
from logicfit.values.treatments import EFFECTS, Treatment

TreatmentSource: TypeAlias = TableSource | Iterable[Treatment | Sequence[str]]
"""A file or frame, `Treatment` values, or (treatment, target, effect) triples."""

HEADER = ("treatment", "target", "effect")

_EFFECTS = {
    word: effect
    for effect in EFFECTS
    for word in (effect, effect.removesuffix("s"), effect.removesuffix("s").rstrip("e") + "ion")
}


def read_treatments(source: TreatmentSource) -> tuple[Treatment, ...]:
    """The treatments, in the order of their first rows. Further columns are remarks."""
    table = _open(source)
    headings = [heading(name).removesuffix("s") for name in table.header]
    for name in HEADER:
        if headings.count(name) != 1:
            raise InputError(f"{table.name}: there must be one column headed {name}")
    places = list(map(headings.index, HEADER))
    effects: dict[str, dict[str, str]] = {}
    for line, cells in table.rows:
        name, target, word = (cells[at] for at in places)
        try:
            if not (name and target and word):
                raise InputError("the row needs a treatment, a target and an effect")
            if (effect := _EFFECTS.get(word.lower())) is None:
                raise InputError(f"{quoted(word)} is not inhibits, activates or stimulates")
            targets = effects.setdefault(valid_name(name.removeprefix("TR:")), {})
            if targets.setdefault(valid_name(target), effect) != effect:
                raise InputError(f"{name} both {targets[target]} and {effect} {target}")
        except InputError as error:
            raise table.error(line, str(error)) from None
    return tuple(
        Treatment(name, *(tuple(t for t in targets if targets[t] == e) for e in EFFECTS))
        for name, targets in effects.items()
    )


def write_treatments(treatments: Iterable[Treatment], path: FilePath) -> None:
    """Write the table as CSV."""
    write_rows(HEADER, (list(map(as_text, row)) for one in treatments for row in _rows(one)), path)


def _open(source: TreatmentSource) -> Table:
    if is_table(source):
        return read_table(source, r"^targets?$", "the columns treatment, target and effect")
    rows: list[list[str]] = []
    for item in cast(Iterable[object], source):
        if isinstance(item, Treatment) and _rows(item):
            rows += _rows(item)
        elif isinstance(item, list | tuple) and len(item) == 3:
            rows.append(list(map(str, item)))
        else:
            raise InputError(f"{quoted(item)} is not a treatment with a target and an effect")
    return Table("the treatments", HEADER, enumerate(rows, 1))


def _rows(treatment: Treatment) -> list[list[str]]:
    rows = []
    for effect in EFFECTS:
        targets = getattr(treatment, effect)
        for target in [targets] if isinstance(targets, str) else targets:
            rows.append([treatment.name, target, effect])
    return rows

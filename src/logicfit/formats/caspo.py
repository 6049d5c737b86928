"""caspo's files of a family: networks.csv or behaviors.csv, and setup.json."""

from __future__ import annotations

import csv
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isfinite
from os import PathLike
from typing import Any, NamedTuple, TextIO, TypeAlias

from logicfit.errors import InputError
from logicfit.family.behaviors import Behavior
from logicfit.family.family import Family
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.numbers import MISSING
from logicfit.formats.common.reading import FilePath, name_of, read_lines
from logicfit.formats.common.table import Table, TableSource, read_table
from logicfit.formats.common.validation import valid_setup
from logicfit.messages import listing, quoted
from logicfit.values.bits import unpack
from logicfit.values.dataset import Setup
from logicfit.values.labels import label, parse_label
from logicfit.values.memories import split_source
from logicfit.values.model import Gate, nodes_of
from logicfit.values.treatments import EFFECTS, Treatment

SetupSource: TypeAlias = FilePath | Setup | Mapping[str, Any]
_SCORES = ("mse", "networks")
_COUNT = re.compile(r"[0-9]{1,4000}")
_REMARK = re.compile(r"[\w :]*")


class Row(NamedTuple):
    """One model: its gates as bits, and how many models it stands for."""

    selection: int
    mse: float | None
    weight: int


def read_json(path: FilePath) -> Any:
    """The content of a JSON file."""
    try:
        return json.loads("".join(read_lines(path)))
    except json.JSONDecodeError as error:
        raise InputError(f"{name_of(path)}, line {error.lineno}: not JSON: {error.msg}") from None


def read_setup(source: SetupSource) -> Setup:
    """The cues, the readouts and any times, from a setup.json or its content."""
    if isinstance(source, Setup):
        return source
    if not isinstance(source, Mapping | str | PathLike):
        raise InputError(
            f"the setup must be a setup.json, its content or a Setup, not {type(source).__name__}"
        )
    content = source if isinstance(source, Mapping) else read_json(source)
    where = "the setup" if isinstance(source, Mapping) else name_of(source)
    try:
        lists = [_names(content, role) for role in ("stimuli", "inhibitors", "readouts")]
        treatments, times = (content.get(key, ()) for key in ("treatments", "times"))
        if not (isinstance(treatments, list | tuple) and isinstance(times, list | tuple)):
            raise InputError('"treatments" and "times" must be lists')
        return valid_setup(
            Setup(*lists, treatments=tuple(map(_treatment, treatments)), times=tuple(times))
        )
    except InputError as error:
        raise InputError(f"{where}: {error}") from None


def _names(content: object, key: str) -> tuple[str, ...]:
    names = content.get(key) if isinstance(content, Mapping) else None
    if not (isinstance(names, list | tuple) and all(isinstance(name, str) for name in names)):
        raise InputError(f'"{key}" must be a list of names')
    return tuple(dict.fromkeys(name.strip() for name in names))


def _treatment(entry: object) -> Treatment:
    if not (isinstance(entry, Mapping) and {"name"} < entry.keys() <= {"name", *EFFECTS}):
        raise InputError(f'a treatment has a "name" and some of {listing(EFFECTS)}')
    return Treatment(entry["name"], *(_names(entry, e) if e in entry else () for e in EFFECTS))


def read_networks(source: TableSource) -> tuple[tuple[Gate, ...], Iterator[Row]]:
    """The gates that head the columns, and the rows as they are asked for."""
    table = read_table(source, r"<-|^(mse|size|networks)$", "gates such as g<-!c+e")
    scores = {name.lower(): at for at, name in enumerate(table.header) if name.lower() in _SCORES}
    # Plain words head remarks, and no name at all the index that pandas or R writes.
    columns = [at for at, name in enumerate(table.header) if not _REMARK.fullmatch(name)]
    try:
        headed = {at: parse_label(table.header[at]) for at in columns}
    except InputError as error:
        raise InputError(f"{table.name}: the column {error}") from None
    columns.sort(key=lambda at: headed[at].rank)
    gates = tuple(map(headed.__getitem__, columns))
    if twice := [gate for gate, times in Counter(gates).items() if times > 1]:
        raise InputError(f"{table.name}: the gate {twice[0]} heads two columns")
    return gates, _rows(table, columns[::-1], scores)


def check_setup(gates: Sequence[Gate], setup: Setup) -> None:
    """Refuse a setup that is plainly not these gates', since every node would just stay 0."""
    nodes = nodes_of(gates)
    named = set(setup.nodes)
    real = named | {gate.target for gate in gates}
    for source in sorted({source for gate in gates for source, _ in gate.inputs} - real):
        # `str` takes off the mark of a real node, which a setup with no times has put on.
        node, delay = split_source(str(source))
        if delay >= setup.steps and node in real:
            raise InputError(
                f"the models read {source}, which needs a setup with at least {delay + 1} times."
                " Give the setup.json that belongs to them"
            )
    spelled = {node.casefold(): node for node in nodes - named}
    for name in sorted(named - nodes):
        if other := spelled.get(name.casefold()):
            raise InputError(
                f"the setup has {name} and the models {other}. Names are case-sensitive"
            )
    if nodes and named and not nodes & named:
        raise InputError(f"the models have none of the setup's nodes: {listing(sorted(named))}")


def _rows(table: Table, columns: list[int], scores: dict[str, int]) -> Iterator[Row]:
    def score(name: str) -> float | None:
        if name not in scores or cells[scores[name]].lower() in MISSING:
            return None
        # A behavior can stand for more models than a float counts exactly.
        whole = name == "networks" and _COUNT.fullmatch(cells[scores[name]])
        return int(whole[0]) if whole else _number(table, line, scores[name], cells)

    for line, cells in table.rows:
        flags = list(map(cells.__getitem__, columns))
        if not {"0", "1"}.issuperset(flags):
            flags = [f"{_number(table, line, at, cells):g}" for at in columns]
            for at, flag in zip(columns, flags, strict=True):
                if flag not in ("0", "1"):
                    raise table.error(line, f"{table.header[at]} is {flag}, not 0 or 1")
        weight = score("networks")
        if weight is not None and (weight < 1 or weight % 1):
            raise table.error(line, f"networks is {weight:g}, not a number of models")
        yield Row(int("".join(["0", *flags]), 2), score("mse"), int(weight or 1))


def _number(table: Table, line: int, at: int, cells: list[str]) -> float:
    try:
        if isfinite(value := float(cells[at].replace(",", "."))):
            return value
    except ValueError:
        pass
    raise table.error(line, f"{table.header[at]} is {quoted(cells[at])}, not a number")


_FLIPPED = bytes.maketrans(b"01", b"10")
_CHUNK = 1 << 20
"""About how many cells to compare at a time."""


class Columns:
    """Finds, while a 0/1 table streams by, the columns that are equal or opposite throughout."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._first = b""
        self._alike = [list(range(width))]

    def see(self, rows: Iterable[str]) -> None:
        """Take in rows, each as its digits."""
        if not (cells := "".join(rows).encode()):
            return
        self._first = self._first or cells[: self._width]
        split = []
        for columns in self._alike:
            parts: dict[bytes, list[int]] = {}
            for at in columns:
                column = cells[at :: self._width]
                flipped = column.translate(_FLIPPED) if self._first[at] == ord("1") else column
                parts.setdefault(flipped, []).append(at)
            split += [part for part in parts.values() if len(part) > 1]
        self._alike = split

    def partners(self, at: int) -> tuple[list[int], list[int]]:
        """The other columns that always equal this one, and those that never do."""
        others = [n for columns in self._alike if at in columns for n in columns if n != at]
        same = [n for n in others if self._first[n] == self._first[at]]
        return same, [n for n in others if n not in same]


def write_networks(family: Family, file: TextIO) -> Columns:
    """One row for each model, streamed: 0 or 1 for each candidate, then mse and size."""
    width = len(family.candidates)
    _write_rows(file, [[*_labels(family), "mse", "size"]])
    columns = Columns(width)
    unseen: list[str] = []
    for bucket in family.buckets:
        tail = f"{',' if width else ''}{'' if bucket.mse is None else bucket.mse},{bucket.size}\n"
        for batch in bucket.batches():
            digits = [bin(selection | 1 << width)[:2:-1] for selection in batch]
            file.write(tail.join([*map(",".join, digits), ""]))
            unseen += digits
            if len(unseen) * width > _CHUNK:
                columns.see(unseen)
                unseen = []
    columns.see(unseen)
    return columns


def write_statistics(family: Family, file: TextIO, columns: Columns | None) -> None:
    """Each used gate's frequency. With `columns`, also the gates that go with or against it."""
    labels, always = list(map(label, family.candidates)), set(family.always)
    rows: list[list[object]] = [["mapping", "frequency"]]
    rows[0] += ["inclusive", "exclusive"] if columns else []
    for at, (gate, share) in enumerate(family.frequencies().items()):
        if share:
            rows.append([as_text(labels[at]), share])
            if columns:
                partners = ([], []) if gate in always else columns.partners(at)
                rows[-1] += [as_text(";".join(labels[n] for n in some)) for some in partners]
    _write_rows(file, rows)


def write_behaviors(family: Family, behaviors: Sequence[Behavior], file: TextIO) -> None:
    """One row for each behavior: a smallest model, and in `networks` how many it stands for."""
    scored = all(behavior.mse is not None for behavior in behaviors)
    _write_rows(file, [[*_labels(family), *["mse"] * scored, "size", "networks"]])
    bits = {gate: 1 << number for number, gate in enumerate(family.candidates)}
    _write_rows(
        file,
        (
            [*unpack(sum(map(bits.__getitem__, b.model.gates)), len(bits))]
            + [b.mse] * scored
            + [b.size, b.models]
            for b in behaviors
        ),
    )


def write_setup(setup: Setup, file: TextIO) -> None:
    json.dump(setup.as_json(), file)
    file.write("\n")


def _labels(family: Family) -> list[str]:
    return [as_text(label(gate)) for gate in family.candidates]


def _write_rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(rows)

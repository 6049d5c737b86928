"""A family in caspo's files: networks.csv, stats-networks.csv, behaviors.csv and setup.json."""

from __future__ import annotations

import csv
import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from typing import TextIO

from logicfit.families.behaviors import Behavior
from logicfit.families.family import Family
from logicfit.values.bits import unpack
from logicfit.values.dataset import Setup
from logicfit.values.labels import label
from logicfit.writers.cells import as_text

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
    _rows(file, [[*_labels(family), "mse", "size"]])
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
    _rows(file, rows)


def write_behaviors(family: Family, behaviors: Sequence[Behavior], file: TextIO) -> None:
    """One row for each behavior: a smallest model, and in `networks` how many it stands for."""
    scored = all(behavior.mse is not None for behavior in behaviors)
    _rows(file, [[*_labels(family), *["mse"] * scored, "size", "networks"]])
    bits = {gate: 1 << number for number, gate in enumerate(family.candidates)}
    _rows(
        file,
        (
            [*unpack(sum(map(bits.__getitem__, b.model.gates)), len(bits))]
            + [b.mse] * scored
            + [b.size, b.models]
            for b in behaviors
        ),
    )


def write_setup(setup: Setup, file: TextIO) -> None:
    json.dump(asdict(setup), file)
    file.write("\n")


def _labels(family: Family) -> list[str]:
    return [as_text(label(gate)) for gate in family.candidates]


def _rows(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(rows)

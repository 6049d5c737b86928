"""Data as a MIDAS file."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence

from logicfit.readers.files import FilePath
from logicfit.values.dataset import Dataset
from logicfit.writers.files import atomic


def write_midas(dataset: Dataset, path: FilePath) -> None:
    """Write a data set as CSV. One whose time is unknown gets no time columns."""
    readouts = dataset.setup.readouts
    timed = () if dataset.time is None else readouts
    header = [
        "TR:cells:CellLine",
        *dataset.setup.headers,
        *(f"DA:{name}" for name in timed),
        *(f"DV:{name}" for name in readouts),
    ]
    times = [dataset.time] * len(timed)
    rows = (
        [1, *condition, *times, *("NA" if value is None else value for value in values)]
        for condition, values in zip(dataset.conditions, dataset.values, strict=True)
    )
    write_rows(header, rows, path)


def write_rows(header: Sequence[str], rows: Iterable[Sequence[object]], path: FilePath) -> None:
    """Write a table as CSV."""
    with atomic(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)

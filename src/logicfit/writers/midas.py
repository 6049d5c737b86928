"""Data as a MIDAS file."""

from __future__ import annotations

import csv
from collections.abc import Iterable, Sequence

from logicfit.readers.files import FilePath
from logicfit.values.dataset import Dataset, Setup
from logicfit.writers.files import atomic


def write_midas(dataset: Dataset, path: FilePath) -> None:
    """Write a data set as CSV. One whose time is unknown gets no time columns."""
    readouts = dataset.setup.readouts
    timed = () if dataset.time is None else readouts
    header = [
        "TR:cells:CellLine",
        *cue_headers(dataset.setup),
        *(f"DA:{name}" for name in timed),
        *(f"DV:{name}" for name in readouts),
    ]
    times = [dataset.time] * len(timed)
    rows = (
        [1, *condition, *times, *("NA" if value is None else value for value in values)]
        for condition, values in zip(dataset.conditions, dataset.values, strict=True)
    )
    write_rows(header, rows, path)


def cue_headers(setup: Setup) -> list[str]:
    """The usual `TR:EGF` and `TR:MEKi`, with the role spelled out where an `i` would mislead."""
    names = {*setup.cues, *setup.readouts}
    return [
        *(f"TR:{name}:Stimuli" if name.endswith("i") else f"TR:{name}" for name in setup.stimuli),
        *(f"TR:{n}:Inhibitors" if f"{n}i" in names else f"TR:{n}i" for n in setup.inhibitors),
    ]


def write_rows(header: Sequence[str], rows: Iterable[Sequence[object]], path: FilePath) -> None:
    """Write a table as CSV."""
    with atomic(path) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows(rows)

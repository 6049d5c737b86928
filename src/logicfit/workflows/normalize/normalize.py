"""From raw measurements to a MIDAS table that can be learned from."""

from __future__ import annotations

import math
import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.numbers import plain
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import WORKBOOKS, Row, Table, TableSource
from logicfit.formats.common.writing import refuse_overwriting
from logicfit.formats.midas import Midas, Record, read_midas, write_rows
from logicfit.formats.midas_columns import split_header
from logicfit.formats.networks import NetworkSource, read_network
from logicfit.workflows.normalize.scheme import Scheme, Tally, normalized_values


@dataclass(frozen=True, repr=False)
class Normalized(Table):
    """A normalized MIDAS table. It can be given to `learn` and `check` as the data.

    Attributes:
        values: How many values were compared with a baseline.
        decreases: How many of those were below it.
        missing: How many values became missing, being out of range or without a baseline.
        notices: The same and more, in words.
    """

    values: int = 0
    decreases: int = 0
    missing: int = 0
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        return f"Normalized({self.values} values, {self.decreases} decreases)"


def normalize(
    data: TableSource,
    out: FilePath | None = None,
    *,
    baseline: str = "time",
    ec50: float = 0.5,
    hill: float = 2,
    ec50_noise: float = 0,
    detection: float = 0,
    saturation: float = math.inf,
    negative: str = "zero",
    network: NetworkSource | None = None,
    ignore: Iterable[str] = (),
) -> Normalized:
    """Turn raw MIDAS data into changes between 0 and 1, each cell line by itself.

    Args:
        out: A CSV file to write the table to.
        baseline: "time" compares a value with its condition at time 0, and "control" with the
            unstimulated rows of the same time and inhibitors.
        ec50: The relative change that gives 0.5.
        hill: How steeply the result rises around `ec50`.
        ec50_noise: A value at this fraction of its readout's largest has its result halved.
        detection: Raw values below this are missing.
        saturation: Raw values above this are missing.
        negative: What becomes of a decrease: "zero", "abs" or "keep".
        network: Shows which treatments that end in `i`, such as Gli, are stimuli all the same.
        ignore: Columns to leave out.
    """
    scheme = Scheme(baseline, ec50, hill, ec50_noise, detection, saturation, negative)
    if out is not None:
        if os.fspath(out).lower().endswith(WORKBOOKS):
            raise InputError(f"--out {out}: the table is written as CSV, so end the name in .csv")
        refuse_overwriting([out], [data, network])
    midas = read_midas(data, ignore=ignore)
    stimuli = _stimuli(midas, () if network is None else read_network(network).nodes)
    tally, rows = Tally(), list[Row]()
    for records in midas.cell_lines().values():
        values = normalized_values(midas, records, stimuli, scheme, tally).tolist()
        rows += _rows(midas, records, values, from_time_zero=baseline == "time")
    _check_raw(midas, tally, baseline)
    notices = tally.notices(scheme) + midas.pooled(midas.records)
    inhibitors = [cue.header for i, cue in enumerate(midas.cues) if i not in stimuli]
    if baseline == "control" and inhibitors:
        notices.append(f"controls are matched on the inhibitors {', '.join(inhibitors)}")
    result = Normalized(
        name=f"{midas.table.name} (normalized)",
        header=_header(midas),
        rows=sorted(rows, key=lambda row: row[0]),
        values=tally.changes,
        decreases=tally.decreases,
        missing=tally.out_of_range + tally.no_baseline,
        notices=tuple(notices),
    )
    if out is not None:
        labels = len(_labels(midas))
        text = ([*map(as_text, cells[:labels]), *cells[labels:]] for _, cells in result.rows)
        write_rows(list(map(as_text, result.header)), text, out)
    return result


def _check_raw(midas: Midas, tally: Tally, baseline: str) -> None:
    name = midas.table.name
    if not tally.changes:
        cause = "is after time 0" if baseline == "time" else "is under a stimulus"
        raise InputError(
            f"{name}: there is nothing to normalize: no value {cause}, has a baseline and lies"
            " between --detection and --saturation"
        )
    if tally.zero_baseline == tally.changes:
        raise InputError(f"{name}: every baseline is 0, so the data seems to be normalized already")


def _stimuli(midas: Midas, nodes: Collection[str]) -> set[int]:
    return {
        index
        for index, (header, role, name) in enumerate(midas.cues)
        if role == "stimulus" or (split_header(header)[1] in nodes and name not in nodes)
    }


def _labels(midas: Midas) -> list[int]:
    """The columns that are copied: cell lines and IDs, but not row numbers."""
    return [
        index
        for index, (header, role, _) in enumerate(midas.others)
        if role == "cell line" or (role == "label" and header not in ("", "Unnamed: 0"))
    ]


def _cue_order(midas: Midas) -> list[int]:
    places = {column: place for place, column in enumerate(midas.columns)}
    return sorted(range(len(midas.cues)), key=lambda index: places[midas.cues[index]])


def _header(midas: Midas) -> tuple[str, ...]:
    names = [readout.name for readout in midas.readouts]
    return (
        *(midas.others[index].header for index in _labels(midas)),
        *(midas.cues[index].header for index in _cue_order(midas)),
        *(f"DA:{name}" for name in names if midas.records[0].times),
        *(f"DV:{name}" for name in names),
    )


def _rows(
    midas: Midas, records: Sequence[Record], values: list[list[float]], *, from_time_zero: bool
) -> Iterator[Row]:
    """One cell line's rows, under the line numbers of the raw ones."""
    order, labels = _cue_order(midas), [(i, midas.others[i]) for i in _labels(midas)]
    doses = {c: tuple(_text(some[i]) for i in order) for c, some in midas.doses(records).items()}
    times = {cells: list(map(_text, some)) for cells, some in midas.times(records).items()}
    started = {doses[record.doses] for record in records if "0" in times[record.times]}
    for record, row in zip(records, values, strict=True):
        condition = doses[record.doses]
        marks = [record.others[i] or ("0" if column.name else "") for i, column in labels]
        if from_time_zero and condition not in started:
            # CellNOptR wants each condition at time 0, where the change is 0 by definition.
            started.add(condition)
            line = [
                m if c.role == "cell line" else "" for m, (_, c) in zip(marks, labels, strict=True)
            ]
            yield record.line, [*line, *condition, *["0"] * (2 * len(row))]
        cells = ["NA" if math.isnan(value) else f"{value or 0:.15g}" for value in row]
        yield record.line, [*marks, *condition, *times[record.times], *cells]


def _text(number: Decimal | None) -> str:
    return "NA" if number is None else str(plain(number))

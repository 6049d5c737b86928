"""From raw measurements to a MIDAS table that can be learned from."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import compress
from typing import Any

import numpy as np

from logicfit.errors import InputError
from logicfit.formats.cell_lines import records_by_cell_line
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.numbers import plain
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import Row, Table, TableSource, check_csv_name, write_rows
from logicfit.formats.common.writing import refuse_overwriting
from logicfit.formats.datasets import is_half_throughout
from logicfit.formats.midas import Midas, Record, open_data, read_midas
from logicfit.formats.midas_columns import lenient_naming
from logicfit.formats.networks import NetworkSource, read_network
from logicfit.formats.treatments import TreatmentSource
from logicfit.messages import listing
from logicfit.workflows.normalize.scheme import Scheme, Tally, signed_changes, without_decreases


@dataclass(frozen=True, repr=False)
class Normalized(Table):
    """A normalized MIDAS table. It can be given to `learn` and `check` as the data.

    Attributes:
        values: How many values were compared with a baseline.
        decreases: How many of those were below it.
        missing: How many values became missing, being out of range or without a baseline.
        notices: The same and more, in words.
        labels: How many of the first columns hold cell lines and labels.
    """

    values: int = 0
    decreases: int = 0
    missing: int = 0
    notices: tuple[str, ...] = ()
    labels: int = 0

    def to_frame(self) -> Any:
        """The table as a pandas frame, with numbers for its treatments, times and values."""
        import pandas

        frame = pandas.DataFrame([cells for _, cells in self.rows], columns=list(self.header))
        numeric = list(self.header[self.labels :])
        frame[numeric] = frame[numeric].apply(pandas.to_numeric, errors="coerce")
        return frame

    def __repr__(self) -> str:
        return f"Normalized({self.values} values, {self.decreases} decreases)"


def normalize(
    data: TableSource,
    out: FilePath | None = None,
    *,
    scale: str = "raw",
    baseline: str | None = None,
    ec50: float = 0.5,
    hill: float = 2,
    ec50_noise: float = 0,
    detection: float = 0,
    saturation: float = math.inf,
    negative: str = "zero",
    network: NetworkSource | None = None,
    ignore: Iterable[str] = (),
    treatments: TreatmentSource | None = None,
) -> Normalized:
    """Turn MIDAS or tidy data into changes between 0 and 1, each cell line by itself.

    Args:
        out: A CSV file to write the table to.
        scale: What the values are: "raw" intensities, "fold" changes, log fold changes ("log2",
            "ln", "log10"), changes between -1 and 1 ("signed"), or changes between 0 and 1 with
            0.5 for none ("cnorode").
        baseline: "time" compares a value with its condition at time 0, and "control" with the
            unstimulated rows of the same time and inhibitors. By default, "time" for raw values,
            and none for the other scales, which are changes already.
        ec50: The relative change that gives 0.5.
        hill: How steeply the result rises around `ec50`.
        ec50_noise: A value at this fraction of its readout's largest has its result halved.
        detection: Raw values below this are missing.
        saturation: Raw values above this are missing.
        negative: What becomes of a decrease: "zero", "abs", "keep", or "fall", for which a
            readout that mainly decreases is 1 at its baseline and falls towards 0.
        network: Shows which treatments that end in `i`, such as Gli, are stimuli all the same.
        ignore: Columns to leave out.
        treatments: Shows which treatments are stimuli, and which are matched like inhibitors.
    """
    baseline = "time" if baseline is None and scale == "raw" else baseline
    scheme = Scheme(scale, baseline, ec50, hill, ec50_noise, detection, saturation, negative)
    if out is not None:
        check_csv_name(out)
        refuse_overwriting([out], [data, network, treatments])
    nodes = () if network is None else read_network(network).nodes
    naming = lenient_naming(nodes, ignore, treatments)
    table = open_data(data, naming)
    naming.demand("--ignore", naming.ignore, [table])
    midas = read_midas(table, naming)
    stimuli = {
        index
        for index, (_, role, name) in enumerate(midas.cues)
        if role == "stimulus" or (role == "treatment" and naming.treatments[name].stimulates)
    }
    tally, groups = Tally(), list(records_by_cell_line(midas).values())
    changes = [signed_changes(midas, records, stimuli, scheme, tally) for records in groups]
    _check_scale(midas, tally, scheme)
    # Whether a readout falls is settled once, so that its values mean the same in every cell line.
    falling = (np.nansum(np.concatenate(changes), axis=0) < 0) & (negative == "fall")
    at_rest = [str(int(falls)) for falls in falling] if baseline == "time" else None
    rows: list[Row] = []
    for records, some in zip(groups, changes, strict=True):
        rows += _rows(midas, records, without_decreases(some, negative, falling).tolist(), at_rest)
    result = Normalized(
        name=f"{midas.table.name} (normalized)",
        header=_header(midas),
        rows=sorted(rows, key=lambda row: row[0]),
        values=tally.changes,
        decreases=tally.decreases,
        missing=tally.out_of_range + tally.no_baseline,
        notices=(*tally.notices(scheme), *_notices(midas, stimuli, baseline, falling.tolist())),
        labels=len(_labels(midas)),
    )
    if out is not None:
        labels = result.labels
        text = ([*map(as_text, cells[:labels]), *cells[labels:]] for _, cells in result.rows)
        write_rows(list(map(as_text, result.header)), text, out)
    return result


def _notices(
    midas: Midas, stimuli: set[int], baseline: str | None, falling: Sequence[bool]
) -> list[str]:
    """What became of the rows and the columns."""
    inhibitors = [cue.header for index, cue in enumerate(midas.cues) if index not in stimuli]
    found = {
        "left out the columns that only mark controls:": [
            column.header for column in midas.columns if column.role == "placeholder"
        ],
        "controls are matched on the inhibitors": inhibitors if baseline == "control" else [],
        "taken to be on at the baseline, as they mainly decrease:": [
            readout.name for readout in compress(midas.readouts, falling)
        ],
    }
    own = [f"{notice} {listing(names, 200)}" for notice, names in found.items() if names]
    return [*midas.notices, *midas.pooled(midas.records), *own]


def _check_scale(midas: Midas, tally: Tally, scheme: Scheme) -> None:
    """Refuse data that gives no change, or whose baselines show that it is on another scale."""
    name = midas.table.name
    if scheme.scale == "raw" and is_half_throughout(tally.baselines):
        raise InputError(
            f"{name}: every baseline is 0.5, as on CNORode's scale. Read that with --scale cnorode"
        )
    if scheme.scale == "raw" and tally.baselines == {0}:
        raise InputError(
            f"{name}: every baseline is 0, so the data seems to be normalized already. If it is"
            " log fold changes, add --scale log2. If it is changes between -1 and 1, add --scale"
            " signed"
        )
    if not tally.changes:
        cause = {
            "time": " is after time 0, has a baseline and",
            "control": " is under a stimulus, has a baseline and",
        }
        raise InputError(
            f"{name}: there is nothing to normalize: no value{cause.get(scheme.baseline or '', '')}"
            " lies between --detection and --saturation"
        )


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
    midas: Midas, records: Sequence[Record], values: list[list[float]], at_rest: list[str] | None
) -> Iterator[Row]:
    """One cell line's rows, under the line numbers of the raw ones.

    Args:
        at_rest: The values for a condition that has no row at time 0, if it is to get one.
    """
    order, labels = _cue_order(midas), [(i, midas.others[i]) for i in _labels(midas)]
    doses = {c: tuple(_text(some[i]) for i in order) for c, some in midas.doses(records).items()}
    times = {cells: list(map(_text, some)) for cells, some in midas.times(records).items()}
    started = {doses[record.doses] for record in records if "0" in times[record.times]}
    for record, row in zip(records, values, strict=True):
        condition = doses[record.doses]
        marks = [record.others[i] or ("0" if column.name else "") for i, column in labels]
        if at_rest and condition not in started:
            # CellNOptR wants each condition at time 0, where the change is 0 by definition.
            started.add(condition)
            line = [
                m if c.role == "cell line" else "" for m, (_, c) in zip(marks, labels, strict=True)
            ]
            yield record.line, [*line, *condition, *["0"] * len(row), *at_rest]
        cells = ["NA" if math.isnan(value) else f"{value or 0:.15g}" for value in row]
        yield record.line, [*marks, *condition, *times[record.times], *cells]


def _text(number: Decimal | None) -> str:
    return "NA" if number is None else str(plain(number))

"""The data set to learn from: one cell line at one time, with every value in [0, 1]."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.table import TableSource
from logicfit.formats.common.validation import valid_dataset
from logicfit.formats.midas import Midas, Record, read_midas
from logicfit.formats.midas_columns import Column
from logicfit.formats.times import Time, Timetable, read_time
from logicfit.messages import count, listing, quoted
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.network import Network

DataSource: TypeAlias = TableSource | Dataset
"""A MIDAS file, a data frame with MIDAS columns, what `normalize` gives, or a Dataset."""

REST = ("auto", "always", "never")
"""When the rows of time 0 count as observations of the untreated condition."""

Values: TypeAlias = tuple[Decimal | None, ...]

_ZERO, _ONE = Decimal(0), Decimal(1)


class Selection(NamedTuple):
    """A data set, and how it was taken from its table."""

    dataset: Dataset
    columns: tuple[Column, ...] = ()
    cell_line: str | None = None
    notices: tuple[str, ...] = ()
    rest_rows: int = 0


def select_data(
    source: DataSource,
    network: Network,
    time: Time,
    cell_line: str | None,
    rename: Mapping[str, str] | None,
    ignore: Iterable[str],
    rest: str,
) -> Selection:
    """Take one cell line and one time from the data, and say what that leaves out."""
    wanted = read_time(time)
    if rest not in REST:
        raise InputError(f"--rest must be auto, always or never, not {rest!r}")
    if isinstance(source, Dataset):
        if cell_line is not None or rename or ignore:
            raise InputError("cell_line, rename and ignore apply to a table, not to a Dataset")
        if wanted is not None and source.time is not None and wanted != read_time(source.time):
            raise InputError(f"the data set is of time {source.time}, not {wanted}")
        return Selection(valid_dataset(source, network))
    midas = read_midas(source, frozenset(network.nodes), rename, ignore)
    cell_line, records, notices = midas.of_cell_line(cell_line)
    timetable = Timetable(midas, records)
    chosen = timetable.choose(wanted)
    taken = timetable.at(chosen)
    setup = Setup(
        stimuli=tuple(cue.name for cue in midas.cues if cue.role == "stimulus"),
        inhibitors=tuple(cue.name for cue in midas.cues if cue.role == "inhibitor"),
        readouts=tuple(readout.name for readout in midas.readouts),
    )
    conditions, values = _conditions(midas, taken), _values(midas, taken)
    unseen = _unseen(midas, values, chosen)
    resting: tuple[Values, ...] = ()
    if chosen and (rest == "always" or (rest == "auto" and not _has_untreated(conditions, values))):
        resting = tuple(filter(_is_measured, _values(midas, timetable.at(_ZERO))))
    if chosen is not None:
        notices += timetable.left_out([chosen], rest=bool(resting))
    if resting:
        notices.append(
            f"using {count(len(resting), 'row')} of time 0 as the untreated condition"
            f" (--rest {rest})"
        )
    conditions += ((0,) * len(midas.cues),) * len(resting)
    dataset = Dataset(setup, conditions, values + resting, chosen)
    notices += unseen + midas.pooled(taken)
    return Selection(dataset, midas.columns, cell_line or None, tuple(notices), len(resting))


def _is_measured(row: Values) -> bool:
    return any(value is not None for value in row)


def _has_untreated(conditions: Sequence[Condition], values: Sequence[Values]) -> bool:
    rows = zip(conditions, values, strict=True)
    return any(not any(condition) and _is_measured(row) for condition, row in rows)


def _unseen(midas: Midas, values: Sequence[Values], time: Decimal | None) -> list[str]:
    """A notice of the readouts that have no value. It is an error if none has one."""
    at = "" if time is None else f" at time {time}"
    names = [
        readout.name
        for index, readout in enumerate(midas.readouts)
        if all(row[index] is None for row in values)
    ]
    if len(names) == len(midas.readouts):
        raise InputError(f"{midas.table.name}: every value{at} is missing")
    return [f"no value{at} for {listing(names)}"] if names else []


def _conditions(midas: Midas, records: Sequence[Record]) -> tuple[Condition, ...]:
    conditions = {}
    for cells, doses in midas.doses(records).items():
        if not {_ZERO, _ONE}.issuperset(doses):
            index = next(i for i, dose in enumerate(doses) if dose not in (0, 1))
            raise midas.table.error(
                next(record.line for record in records if record.doses == cells),
                f"{midas.cues[index].header} has the dose {quoted(cells[index])}, and a Boolean"
                " model knows only 0 and 1. Write 1 for the dose that counts as applied, and remove"
                " the rows of other doses",
            )
        conditions[cells] = tuple(map(int, doses))
    return tuple(conditions[record.doses] for record in records)


def _values(midas: Midas, records: Sequence[Record]) -> tuple[Values, ...]:
    rows = []
    for record in records:
        row = midas.values(record)
        for value in row:
            if value is not None and not _ZERO <= value <= _ONE:
                advice = (
                    "If these are raw measurements, run `logicfit normalize` first"
                    if value > 1
                    else "A Boolean node cannot fall below 0: set decreases to 0, as `logicfit"
                    " normalize` does by default with the raw measurements"
                )
                index = row.index(value)
                cause = f"{midas.readouts[index].header} is {quoted(record.values[index])}"
                raise midas.table.error(record.line, f"{cause}, outside [0, 1]. {advice}")
        rows.append(row)
    return tuple(rows)

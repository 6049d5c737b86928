"""The data set to learn from: one cell line at one time, with every value in [0, 1]."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING, plain, to_decimal
from logicfit.formats.common.table import TableSource
from logicfit.formats.common.validation import valid_dataset
from logicfit.formats.midas import Cells, Midas, Record, read_midas
from logicfit.formats.midas_columns import Column
from logicfit.messages import count, listing, quoted
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.network import Network

DataSource: TypeAlias = TableSource | Dataset
"""A MIDAS file, a data frame with MIDAS columns, what `normalize` gives, or a Dataset."""

Time: TypeAlias = Decimal | float | str | None

_ZERO, _ONE = Decimal(0), Decimal(1)


class Selection(NamedTuple):
    """A data set, and how it was taken from its table."""

    dataset: Dataset
    columns: tuple[Column, ...] = ()
    cell_line: str | None = None
    notices: tuple[str, ...] = ()


def select_data(
    source: DataSource,
    network: Network,
    time: Time,
    cell_line: str | None,
    rename: Mapping[str, str] | None,
    ignore: Iterable[str],
) -> Selection:
    """Take one cell line and one time from the data, and say what that leaves out."""
    wanted = _read_time(time)
    if isinstance(source, Dataset):
        if cell_line is not None or rename or ignore:
            raise InputError("cell_line, rename and ignore apply to a table, not to a Dataset")
        if wanted is not None and source.time is not None and wanted != _read_time(source.time):
            raise InputError(f"the data set is of time {source.time}, not {wanted}")
        return Selection(valid_dataset(source, network))
    midas = read_midas(source, frozenset(network.nodes), rename, ignore)
    cell_line, records, notices = midas.of_cell_line(cell_line)
    wanted, taken = _at_time(midas, records, wanted, notices)
    setup = Setup(
        stimuli=tuple(cue.name for cue in midas.cues if cue.role == "stimulus"),
        inhibitors=tuple(cue.name for cue in midas.cues if cue.role == "inhibitor"),
        readouts=tuple(readout.name for readout in midas.readouts),
    )
    dataset = Dataset(setup, _conditions(midas, taken), _values(midas, taken), wanted)
    at = "" if wanted is None else f" at time {wanted}"
    unseen = [
        name
        for index, name in enumerate(setup.readouts)
        if all(row[index] is None for row in dataset.values)
    ]
    if len(unseen) == len(setup.readouts):
        raise InputError(f"{midas.table.name}: every value{at} is missing")
    if unseen:
        notices.append(f"no value{at} for {listing(unseen)}")
    notices += midas.pooled(taken)
    return Selection(dataset, midas.columns, cell_line or None, tuple(notices))


def _read_time(time: Time) -> Decimal | None:
    try:
        return None if time is None else to_decimal(time)
    except InputError as error:
        raise InputError(f"the time {error}") from None


def _at_time(
    midas: Midas, records: list[Record], wanted: Decimal | None, notices: list[str]
) -> tuple[Decimal | None, list[Record]]:
    """The records measured at one time, without their values of other times."""
    name, times = midas.table.name, midas.times(records)
    known = sorted(map(plain, {t for some in times.values() for t in some if t is not None}))
    if not known:
        if wanted is not None and not records[0].times:
            raise InputError(f"{name}: there is no time column (DA:), so leave the time out")
        return None, records
    if wanted is None:
        later = [time for time in known if time > 0] or known
        if len(later) > 1:
            raise InputError(
                f"{name}: there are several times: {listing(later, 40)}. Give one of them as TIME,"
                " after the data file"
            )
        wanted = later[0]
    if wanted not in known:
        raise InputError(f"{name}: there is no time {wanted}: it has {listing(known, 40)}")
    wanted = plain(wanted)
    masks = {cells: [time == wanted for time in some] for cells, some in times.items()}
    whole = {cells for cells, mask in masks.items() if all(mask)}
    taken, left, partial = [], [], Counter[str]()
    for record in records:
        if record.times in whole:
            taken.append(record)
        elif any(mask := masks[record.times]):
            values = tuple(v if on else "" for v, on in zip(record.values, mask, strict=True))
            taken.append(record._replace(values=values))
            partial.update(
                readout.name
                for readout, cell, on in zip(midas.readouts, record.values, mask, strict=True)
                if not on and cell.lower() not in MISSING
            )
        else:
            left.append(record)
    if left:
        notices += _left_out(midas, taken, left, times, wanted)
    if partial:
        notices.append(
            f"left out {count(partial.total(), 'value')} of {listing(partial)}, measured at another"
            f" time than {wanted}"
        )
    return wanted, taken


def _left_out(
    midas: Midas,
    taken: Sequence[Record],
    left: Sequence[Record],
    times: Mapping[Cells, tuple[Decimal | None, ...]],
    wanted: Decimal,
) -> list[str]:
    other = {t for cells in {r.times for r in left} for t in times[cells] if t is not None}
    when = f"of time {listing(map(plain, sorted(other)))}" if other else "with no time"
    notices = [f"using time {wanted}: left out {count(len(left), 'row')} {when}"]
    used = {record.doses for record in taken}
    later = {cells for cells, some in times.items() if any(some)}
    lost = [record for record in left if record.doses not in used and record.times in later]
    if lost:
        # One condition can be spelled in several ways.
        doses = midas.doses([*taken, *lost])
        lines = {doses[record.doses]: record.line for record in reversed(lost)}
        for cells in used:
            lines.pop(doses[cells], None)
        if lines:
            notices.append(
                f"left out {count(len(lines), 'condition')} measured only at other times than"
                f" {wanted} (line {listing(sorted(lines.values()), 5)})"
            )
    return notices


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


def _values(midas: Midas, records: Sequence[Record]) -> tuple[tuple[Decimal | None, ...], ...]:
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

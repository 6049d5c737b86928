"""Which times of a table are fitted, and which of its values were measured at each."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from decimal import Decimal
from typing import Literal, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.numbers import MISSING, plain, to_decimal
from logicfit.formats.midas import Cells, Midas, Record
from logicfit.messages import count, listing, quoted
from logicfit.values.dataset import Dataset

Time: TypeAlias = Decimal | float | str | Iterable[Decimal | float | str] | None
"""A time, several as a list or as text such as `30,180`, or `all` for each after 0."""

Wanted: TypeAlias = tuple[Decimal, ...] | Literal["all"]
"""Times in order. Empty where none was given."""


def read_times(time: Time) -> Wanted:
    """The times that a user asks for. Beside others, time 0 is left to the `rest` option."""
    if time is None:
        return ()
    if isinstance(time, str) and time.strip().lower() == "all":
        return "all"
    given = time.split(",") if isinstance(time, str) else time
    times = set()
    for one in given if isinstance(given, Iterable) else [given]:
        try:
            if (number := to_decimal(one)) is None:
                raise InputError(f"{quoted(one)} is not a number")
        except InputError as error:
            raise InputError(f"the time {error}. Give a time, a list as 30,180, or all") from None
        times.add(plain(number))
    return tuple(sorted(filter(None, times) if len(times) > 1 else times))


def times_of(dataset: Dataset) -> tuple[Decimal, ...]:
    """A data set's times, whether it has one or several. Empty if they are not known."""
    return dataset.setup.times or (() if dataset.time is None else (dataset.time,))


def check_times(dataset: Dataset, wanted: Wanted) -> None:
    """Refuse to take a data set for one of other times."""
    times = times_of(dataset)
    if wanted != "all" and wanted and times and wanted != times:
        raise InputError(f"the data set is of time {listing(times)}, not {listing(wanted)}")


class Timetable:
    """The records of one cell line by time. In one record, each readout may have its own time.

    Attributes:
        known: The times that the records have, in order.
    """

    def __init__(self, midas: Midas, records: Sequence[Record]) -> None:
        self._midas, self._records = midas, records
        self._times = midas.times(records)
        self._spans = {cells: set(some) for cells, some in self._times.items()}
        self._by_time: dict[Decimal | None, list[Record]] = {}
        for record in records:
            for time in self._spans[record.times]:
                self._by_time.setdefault(time, []).append(record)
        self.known = _distinct([self._by_time])

    def choose(self, wanted: Wanted) -> tuple[Decimal, ...]:
        """The times to fit: those wanted, or else the only one after 0. Empty if there are none."""
        name = self._midas.table.name
        later = tuple(time for time in self.known if time > 0) or tuple(self.known[-1:])
        if wanted == "all":
            return later
        if not wanted:
            if len(later) > 1:
                raise InputError(
                    f"{name}: there are several times: {listing(later, 40)}. After the data file,"
                    f" give as TIME one of them, a list such as {later[0]},{later[1]}, or all"
                )
            return later
        if not self._records[0].times:
            raise InputError(f"{name}: there is no time column (DA:), so leave the time out")
        for time in wanted:
            if time not in self._by_time:
                known = listing(self.known, 40) or "none"
                raise InputError(f"{name}: there is no time {time}: it has {known}")
        return wanted

    def at(self, time: Decimal) -> list[Record]:
        """The records measured at a time, without their values of other times."""
        taken = []
        for record in self._by_time.get(time, ()):
            if len(self._spans[record.times]) > 1:
                cells = zip(record.values, self._times[record.times], strict=True)
                record = record._replace(values=tuple(v if t == time else "" for v, t in cells))
            taken.append(record)
        return taken

    def left_out(self, chosen: Sequence[Decimal], *, rest: bool) -> list[str]:
        """Notices of what the chosen times leave out. With `rest`, time 0 is used too."""
        used = {*chosen, Decimal(0)} if rest else set(chosen)
        unused = {cells for cells, some in self._times.items() if used.isdisjoint(some)}
        left = [record for record in self._records if record.times in unused]
        words, notices = listing(chosen), []
        if left:
            others = _distinct(self._times[cells] for cells in unused)
            when = f"of time {listing(others)}" if others else "with no time"
            noun = "times" if chosen[1:] else "time"
            notices.append(f"using {noun} {words}: left out {count(len(left), 'row')} {when}")
        if lines := self._lost_conditions(left, set(chosen)):
            notices.append(
                f"left out {count(len(lines), 'condition')} measured only at other times than"
                f" {words} (line {listing(lines, 5)})"
            )
        if lost := self._lost_values(used, unused):
            notices.append(
                f"left out {count(lost.total(), 'value')} of {listing(lost)}, measured at another"
                f" time than {words}"
            )
        return notices

    def _lost_conditions(self, left: Sequence[Record], chosen: set[Decimal]) -> list[int]:
        """The first line of each condition that is measured after time 0, at no chosen time."""
        fitted = {cells for cells, some in self._times.items() if not chosen.isdisjoint(some)}
        later = {cells for cells, some in self._times.items() if any(some)}
        taken = {record.doses: record for record in self._records if record.times in fitted}
        lost = [record for record in left if record.doses not in taken and record.times in later]
        if not lost:
            return []
        # One condition can be spelled in several ways.
        doses = self._midas.doses([*taken.values(), *lost])
        lines = {doses[record.doses]: record.line for record in reversed(lost)}
        for cells in taken:
            lines.pop(doses[cells], None)
        return sorted(lines.values())

    def _lost_values(self, used: set[Decimal], unused: Collection[Cells]) -> Counter[str]:
        """For each readout, how many values of other times stand in rows that are used."""
        mixed = {
            cells
            for cells, some in self._times.items()
            if cells not in unused and not used.issuperset(some)
        }
        return Counter(
            readout.name
            for record in self._records
            if record.times in mixed
            for readout, cell, time in zip(
                self._midas.readouts, record.values, self._times[record.times], strict=True
            )
            if time not in used and cell.lower() not in MISSING
        )


def _distinct(times: Iterable[Iterable[Decimal | None]]) -> list[Decimal]:
    return sorted(map(plain, {time for some in times for time in some if time is not None}))

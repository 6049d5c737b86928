"""The data set to learn from: one cell line at the chosen times, with every value in [0, 1]."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.midas import Midas, Record
from logicfit.formats.midas_columns import Naming
from logicfit.formats.times import Timetable, Wanted
from logicfit.messages import count, listing, nearest, quoted
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.treatments import Treatment

Values: TypeAlias = tuple[Decimal | None, ...]

_ZERO, _ONE = Decimal(0), Decimal(1)
_HALF_AT_REST = (
    "every value at time 0 is 0.5, as on CNORode's scale, where 0.5 means no change. A Boolean"
    " model takes 0 for that: run `logicfit normalize --scale cnorode` first"
)


class Selection(NamedTuple):
    """A data set, notices of how it was taken from its table, and its number of rows of time 0."""

    dataset: Dataset
    notices: tuple[str, ...] = ()
    rest_rows: int = 0


def select_data(
    midas: Midas, records: Sequence[Record], naming: Naming, wanted: Wanted, rest: str
) -> Selection:
    """Take the wanted times from the records of one cell line, and say what that leaves out."""
    timetable = Timetable(midas, records)
    times = timetable.choose(wanted)
    parts = [timetable.at(time) for time in times] or [list(records)]
    taken = [record for part in parts for record in part]
    conditions, values = _conditions(midas, taken), _values(midas, taken)
    steps = tuple(step for step, part in enumerate(parts) for _ in part)
    measured = [row for row, some in enumerate(values) if _is_measured(some)]
    for step in sorted(set(range(len(parts))) - {steps[row] for row in measured}):
        raise InputError(f"{midas.table.name}: every value{_at(times[step : step + 1])} is missing")

    at_rest = timetable.at(_ZERO) if any(times) else []
    warnings = _check_scale(midas, at_rest, rest)
    untreated = any(steps[row] == 0 and not any(conditions[row]) for row in measured)
    resting: tuple[Values, ...] = ()
    if rest == "always" or (rest == "auto" and not untreated):
        resting = tuple(filter(_is_measured, _values(midas, at_rest)))

    notices = timetable.left_out(times, rest=bool(resting)) if times else []
    if resting:
        rows = count(len(resting), "row")
        notices.append(f"using {rows} of time 0 as the untreated condition (--rest {rest})")
    unseen = [c.name for i, c in enumerate(midas.readouts) if all(v[i] is None for v in values)]
    if unseen:
        notices.append(f"no value{_at(times)} for {listing(unseen)}")
    notices += warnings + midas.pooled(taken) + _unused_treatments(midas, naming)

    is_course = len(times) > 1
    dataset = Dataset(
        _setup(midas, naming, times if is_course else ()),
        conditions + ((0,) * len(midas.cues),) * len(resting),
        values + resting,
        time=times[0] if len(times) == 1 else None,
        steps=steps + (0,) * len(resting) if is_course else (),
    )
    return Selection(dataset, tuple(notices), len(resting))


def is_half_throughout(cells: Iterable[Decimal | float | None]) -> bool:
    """Whether there are values and each is 0.5, which at time 0 shows CNORode's scale."""
    return set(cells) - {None} == {0.5}


def _check_scale(midas: Midas, at_rest: Sequence[Record], rest: str) -> list[str]:
    """Refuse data on CNORode's scale. With `--rest never`, time 0 is not the fit's concern."""
    try:
        cells = {cell for record in at_rest for cell in record.values}
        if not is_half_throughout(map(midas.notation.read, cells)):
            return []
    except InputError:
        return []  # The faulty cell is reported with its line if its row is used.
    if rest != "never":
        raise InputError(
            f"{midas.table.name}: {_HALF_AT_REST}, or fit the values as they are with --rest never"
        )
    return [_HALF_AT_REST]


def _at(times: Sequence[Decimal]) -> str:
    return f" at time {listing(times)}" if times else ""


def _is_measured(row: Values) -> bool:
    return any(value is not None for value in row)


def _setup(midas: Midas, naming: Naming, times: tuple[Decimal, ...]) -> Setup:
    def names(role: str) -> tuple[str, ...]:
        return tuple(column.name for column in midas.columns if column.role == role)

    treatments = tuple(
        _with_known_targets(naming.treatments[n], naming) for n in names("treatment")
    )
    return Setup(
        names("stimulus"), names("inhibitor"), names("readout"), treatments=treatments, times=times
    )


def _with_known_targets(treatment: Treatment, naming: Naming) -> Treatment:
    for target in *treatment.stimulates, *treatment.inhibits, *treatment.activates:
        if target not in naming.nodes:
            raise InputError(
                f"--treatments: the network has no node {target}{nearest(target, naming.nodes)},"
                f" which is a target of {treatment.name}. Give each target a row of its own"
            )
    return treatment


def _unused_treatments(midas: Midas, naming: Naming) -> list[str]:
    used = {cue.name for cue in midas.cues if cue.role == "treatment"}
    unused = [name for name in naming.treatments if name not in used]
    spelled = {name.casefold(): name for name in unused}
    for header, role, name in midas.cues:
        # Left alone, TR:KRAS would be a stimulus, and not the mutant that the table calls Kras.
        if role == "stimulus" and name.casefold() in spelled:
            raise InputError(
                f"--treatments has {spelled[name.casefold()]}, and {midas.table.name} has {header}."
                " Names are case-sensitive"
            )
    notice = f"left out the treatments that the data has no column for: {listing(unused)}"
    return [notice] if unused else []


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
                index = row.index(value)
                header = midas.readouts[index].header
                raise midas.table.error(
                    midas.table.line_of(record.line, header),
                    f"{header} is {quoted(record.values[index])}, outside [0, 1]. {_advice(value)}",
                )
        rows.append(row)
    return tuple(rows)


def _advice(value: Decimal) -> str:
    if value > 1:
        return (
            "Run `logicfit normalize` first: as it is for raw measurements, or with --scale log2"
            " for log fold changes"
        )
    return (
        "A Boolean node cannot fall below 0. Run `logicfit normalize` first: with --scale log2 for"
        " log fold changes, or with --scale signed for changes between -1 and 1"
    )

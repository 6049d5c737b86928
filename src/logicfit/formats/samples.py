"""Every sample of a cohort, from one table or several, in one pass."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any, NamedTuple, TypeAlias, Unpack, cast

from logicfit.errors import InputError
from logicfit.formats.cell_lines import CellLine, every_cell_line
from logicfit.formats.common.table import is_table
from logicfit.formats.inputs import DataSource, Inputs, NetworkSource, Reader, ReadingKeywords, Time
from logicfit.formats.times import times_of
from logicfit.messages import listing, nearest
from logicfit.values.dataset import Dataset

CohortSource: TypeAlias = DataSource | Iterable[DataSource] | Mapping[str, DataSource]
"""One table, several, or each sample's data under its name."""


class _Sample(NamedTuple):
    """The number of a sample's source, its rows there, and its possible names, best first."""

    source: int
    line: CellLine | None
    names: list[str]


def read_samples(
    network: NetworkSource,
    data: CohortSource,
    time: Time = None,
    *,
    samples: Iterable[str] = (),
    **reading: Unpack[ReadingKeywords],
) -> dict[str, Inputs]:
    """Read each cell line or sample of the data, in order. The network is read once.

    A sample goes by its cell line's name. If it has none, or shares it with another, it goes by
    the name of its file, or else by that of its file's folder. `read_inputs` explains the rest.

    Args:
        samples: The names of the samples to take. By default, all of them.
    """
    wanted = [samples] if isinstance(samples, str) else list(samples)
    if (cell_line := reading.pop("cell_line", None)) is not None:
        wanted.append(cell_line)
    reader = Reader(network, time, **cast(dict[str, Any], reading))
    keys, sources = _sources(data)
    tabled = {n: source for n, source in enumerate(sources) if not isinstance(source, Dataset)}
    tables = dict(zip(tabled, reader.open(list(tabled.values())), strict=True))
    found = []
    for number, key in enumerate(keys):
        if number not in tables:
            found.append(_Sample(number, None, [key or f"sample {number + 1}"]))
            continue
        midas, files = tables[number]
        lines = every_cell_line(midas)
        path = PurePath(files["data"]["name"] if files else f"sample {number + 1}")
        places = [key] if key else [path.stem, path.parent.name, str(path)]
        for line in lines:
            names = [f"{place} {line.name}" for place in places] if len(lines) > 1 else places
            found.append(_Sample(number, line, names if key else [line.name, *names]))
    named = _by_name(found)
    for name in wanted:
        if name not in named:
            known = nearest(name, named) or f": there are {listing(named, 60)}"
            raise InputError(f"there is no sample {name}{known}")
    inputs = {}
    for name, (number, rows, _) in named.items():
        if wanted and name not in wanted:
            continue
        try:
            if rows is None:
                inputs[name] = reader.of_dataset(cast(Dataset, sources[number]))
            else:
                inputs[name] = reader.of_cell_line(tables[number][0], rows, tables[number][1])
        except InputError as error:
            raise InputError(f"sample {name}: {error}") from None
    _check_one_time(inputs)
    return inputs


def _sources(data: CohortSource) -> tuple[list[str], list[DataSource]]:
    """The name that was given to each source, if any, and the sources."""
    if isinstance(data, Mapping):
        keys, sources = list(map(str, data)), list(data.values())
    else:
        is_one = isinstance(data, Dataset) or is_table(data)
        sources = list(cast(Iterable[DataSource], [data] if is_one else data))
        keys = [""] * len(sources)
    if not sources:
        raise InputError("there is no data")
    return keys, sources


def _by_name(samples: Sequence[_Sample]) -> dict[str, _Sample]:
    """Each sample under the best of its names that no other sample could have."""
    uses = Counter(name for sample in samples for name in set(sample.names))
    named = {}
    for sample in samples:
        name = next((name for name in sample.names if name and uses[name] == 1), None)
        if name is None:
            raise InputError(f"the sample {sample.names[-1]} is given twice")
        named[name] = sample
    return named


def _check_one_time(inputs: Mapping[str, Inputs]) -> None:
    """Samples that were measured at different times must not be compared as if they were not."""
    firsts: dict[str, str] = {}
    for name, one in inputs.items():
        if times := times_of(one.dataset):
            firsts.setdefault(listing(times, len(times)), name)
    if len(firsts) > 1:
        found = "; ".join(f"{name} has {times}" for times, name in list(firsts.items())[:3])
        raise InputError(f"the samples differ in their times ({found}). Give TIME, which all have")

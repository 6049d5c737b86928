"""A network and its data, read together: what every command starts from."""

from __future__ import annotations

import hashlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import TypeAlias, TypedDict, TypeVar, Unpack, cast

from logicfit.errors import InputError
from logicfit.formats.cell_lines import CellLine, one_cell_line
from logicfit.formats.common.reading import File, FilePath
from logicfit.formats.common.table import TableSource, is_table
from logicfit.formats.common.validation import valid_dataset
from logicfit.formats.datasets import Selection, select_data
from logicfit.formats.midas import Midas, load_data, open_data, read_midas
from logicfit.formats.midas_columns import Column, lenient_naming
from logicfit.formats.networks import NetworkSource, load_network, read_network, read_prior
from logicfit.formats.reach import path_notices
from logicfit.formats.renaming import RenameSource, read_renamings
from logicfit.formats.times import Time, check_times, read_times
from logicfit.formats.treatments import TreatmentSource
from logicfit.values.dataset import Dataset
from logicfit.values.digests import digest
from logicfit.values.network import Network

__all__ = [
    "DataSource",
    "Inputs",
    "NetworkSource",
    "Reader",
    "ReadingKeywords",
    "Time",
    "read_data",
    "read_inputs",
    "read_network",
]

DataSource: TypeAlias = TableSource | Dataset
"""MIDAS or tidy data as a file or a data frame, what `normalize` gives, or a Dataset."""

Files: TypeAlias = dict[str, dict[str, str]]
_Source = TypeVar("_Source")


class ReadingKeywords(TypedDict, total=False):
    """The keywords of `read_inputs`, which every function that reads data passes on to it."""

    cell_line: str | None
    rename: RenameSource | None
    ignore: Iterable[str]
    rest: str
    treatments: TreatmentSource | None


@dataclass(frozen=True)
class Inputs:
    """What was read.

    Attributes:
        notices: What the user should know, such as rows that were left out.
        files: The "name" and the "sha256" of each file, under "network", "data", "treatments"
            or "rename".
        columns: How each column was read. Empty if the data was a Dataset.
        cell_line: The cell line of the rows, if the data names one.
        rest_rows: How many rows of time 0 count as untreated. They are the data set's last rows.
    """

    network: Network
    dataset: Dataset
    notices: tuple[str, ...]
    files: Files
    columns: tuple[Column, ...] = ()
    cell_line: str | None = None
    rest_rows: int = 0

    @property
    def fingerprint(self) -> str:
        """The same for the same edges, gates, costs and rows."""
        network, data = self.network, self.dataset
        further = filter(None, (network.costs, data.steps))
        parts = network.edges, network.gates, data.setup, data.conditions, data.values
        return digest(*parts, *further)


def read_inputs(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    cell_line: str | None = None,
    rename: RenameSource | None = None,
    ignore: Iterable[str] = (),
    rest: str = "auto",
    treatments: TreatmentSource | None = None,
) -> Inputs:
    """Read a network and the data to fit it to.

    Args:
        time: The time to take, a list of times, or "all" for each after 0. It may be left out if
            the data has only one after 0.
        cell_line: The cell line to take. It may be left out if the data has at most one.
        rename: The network's name for each name that the data spells differently: a mapping, a
            table with the columns `old` and `new`, or a list of these.
        ignore: Cues, readouts or whole headers whose columns are not to be read.
        rest: When the rows of time 0 count as observations of the untreated condition: "always",
            "never", or "auto" for where the first chosen time has no untreated row.
        treatments: What drugs and mutations do: a table with the columns `treatment`, `target`
            and `effect`, such triples, or `Treatment` values.

    Raises:
        InputError: With the file, the line and the cause, for whatever cannot be read rightly.
    """
    reader = Reader(network, time, rename, ignore, rest, treatments)
    if isinstance(data, Dataset):
        return reader.of_dataset(data, cell_line)
    [(midas, files)] = reader.open([data])
    return reader.of_cell_line(midas, one_cell_line(midas, cell_line), files)


def read_data(
    source: DataSource,
    network: NetworkSource,
    time: Time = None,
    **reading: Unpack[ReadingKeywords],
) -> Dataset:
    """Read the data alone. `read_inputs` explains the arguments, and also gives the notices."""
    return read_inputs(network, source, time, **reading).dataset


class Reader:
    """A network and the options of `read_inputs`, read once for any number of data sets.

    Attributes:
        naming: What the data's names are read against.
        files: The files of the network and of the options.
    """

    def __init__(
        self,
        network: NetworkSource,
        time: Time = None,
        rename: RenameSource | None = None,
        ignore: Iterable[str] = (),
        rest: str = "auto",
        treatments: TreatmentSource | None = None,
    ) -> None:
        if rest not in ("auto", "always", "never"):
            raise InputError(f"--rest must be auto, always or never, not {rest!r}")
        self._wanted, self._rest = read_times(time), rest
        self.files: Files = {}
        self._prior = read_prior(_load(network, load_network, self.files, "network"))
        graph = self._prior.network
        table = _load(treatments, load_data, self.files, "treatments")
        # A file of names may serve several data sets, so only names given one by one must be met.
        self._demanded: set[str] = set()
        self.naming = replace(
            lenient_naming(graph.nodes, ignore, table),
            driven=frozenset(target for source, _, target in graph.edges if source != target),
            rename=self._new_names({} if rename is None else rename),
            strict=True,
        )

    def open(self, sources: Sequence[TableSource]) -> list[tuple[Midas, Files]]:
        """Each table with its columns settled, and its file if it is one."""
        files: list[Files] = [{} for _ in sources]
        tables = [
            open_data(_load(source, load_data, file, "data"), self.naming)
            for source, file in zip(sources, files, strict=True)
        ]
        self.naming.demand("--rename", self._demanded, tables)
        self.naming.demand("--ignore", self.naming.ignore, tables)
        return [(read_midas(t, self.naming), file) for t, file in zip(tables, files, strict=True)]

    def of_cell_line(self, midas: Midas, line: CellLine, files: Files) -> Inputs:
        """The inputs of one cell line of an opened table."""
        selection = select_data(midas, line.records, self.naming, self._wanted, self._rest)
        notices = *midas.notices, *self.naming.presumed_stimuli(midas.columns), *line.notices
        inputs = self._inputs(selection, notices, files)
        return replace(inputs, columns=midas.columns, cell_line=line.name or None)

    def of_dataset(self, dataset: Dataset, cell_line: str | None = None) -> Inputs:
        """The inputs of a data set that was built in Python."""
        naming = self.naming
        if cell_line is not None or naming.rename or naming.ignore or naming.treatments:
            raise InputError(
                "cell_line, rename, ignore and treatments apply to a table, not to a Dataset"
            )
        dataset = valid_dataset(dataset, self._prior.network)
        check_times(dataset, self._wanted)
        return self._inputs(Selection(dataset), (), {})

    def _inputs(self, selection: Selection, notices: tuple[str, ...], files: Files) -> Inputs:
        network, setup = self._prior.network, selection.dataset.setup
        self._prior.check_targets(setup)
        notices = *self._prior.notices, *notices, *selection.notices, *path_notices(network, setup)
        files = {**self.files, **files}
        return Inputs(network, selection.dataset, notices, files, rest_rows=selection.rest_rows)

    def _new_names(self, rename: RenameSource) -> dict[str, str]:
        sources = [rename] if isinstance(rename, Mapping) or is_table(rename) else rename
        names: dict[str, str] = {}
        for number, source in enumerate(cast(Sequence[Mapping[str, str] | TableSource], sources)):
            pairs: Iterable[tuple[str, str]]
            if isinstance(source, Mapping):
                pairs = source.items()
                self._demanded.update(source)
            else:
                role = f"rename {number + 1}" if "rename" in self.files else "rename"
                pairs = read_renamings(_load(source, load_data, self.files, role))
            for old, new in pairs:
                if names.setdefault(old, new) != new:
                    raise InputError(f"--rename gives {old} two names: {names[old]} and {new}")
        return names


def _load(
    source: _Source, load: Callable[[FilePath], File], files: Files, role: str
) -> _Source | File:
    """The source, read into memory if it is a path. A file is entered in `files`."""
    loaded = load(source) if isinstance(source, str | PathLike) else source
    if isinstance(loaded, File):
        files[role] = {"name": loaded.name, "sha256": hashlib.sha256(loaded.content).hexdigest()}
    return loaded

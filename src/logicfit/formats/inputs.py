"""A network and its data, read together: what every command starts from."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from os import PathLike
from typing import TypedDict, Unpack

from logicfit.formats.common.reading import File
from logicfit.formats.datasets import DataSource, select_data
from logicfit.formats.midas import load_data
from logicfit.formats.midas_columns import Column
from logicfit.formats.networks import NetworkSource, load_network, read_network
from logicfit.formats.times import Time
from logicfit.messages import listing
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.digests import digest
from logicfit.values.network import Network

__all__ = [
    "DataSource",
    "Inputs",
    "NetworkSource",
    "ReadingKeywords",
    "Time",
    "read_data",
    "read_inputs",
    "read_network",
]


class ReadingKeywords(TypedDict, total=False):
    """The keywords of `read_inputs`, which every function that reads data passes on to it."""

    cell_line: str | None
    rename: Mapping[str, str] | None
    ignore: Iterable[str]
    rest: str


@dataclass(frozen=True)
class Inputs:
    """What was read.

    Attributes:
        notices: What the user should know, such as rows that were left out.
        files: For "network" and "data", where they were files, the "name" and the "sha256".
        columns: How each column was read. Empty if the data was a Dataset.
        cell_line: The cell line of the rows, if the data names one.
        rest_rows: How many rows of time 0 count as untreated. They are the data set's last rows.
    """

    network: Network
    dataset: Dataset
    notices: tuple[str, ...]
    files: dict[str, dict[str, str]]
    columns: tuple[Column, ...] = ()
    cell_line: str | None = None
    rest_rows: int = 0

    @property
    def fingerprint(self) -> str:
        """The same for the same edges, gates and rows."""
        network, data = self.network, self.dataset
        return digest(network.edges, network.gates, data.setup, data.conditions, data.values)


def read_inputs(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    cell_line: str | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    rest: str = "auto",
) -> Inputs:
    """Read a network and the data to fit it to.

    Args:
        time: The time point to take. It may be left out if the data has only one after 0.
        cell_line: The cell line to take. It may be left out if the data has at most one.
        rename: The network's name for each name that the data spells differently.
        ignore: Cues, readouts or whole headers whose columns are not to be read.
        rest: When the rows of time 0 count as observations of the untreated condition: "always",
            "never", or "auto" for where the chosen time has no untreated row.

    Raises:
        InputError: With the file, the line and the cause, for whatever cannot be read rightly.
    """
    if isinstance(network, str | PathLike):
        network = load_network(network)
    graph = read_network(network)
    if isinstance(data, str | PathLike):
        data = load_data(data)
    dataset, columns, cell_line, notices, rest_rows = select_data(
        data, graph, time, cell_line, rename, ignore, rest
    )
    files = {
        role: {"name": source.name, "sha256": hashlib.sha256(source.content).hexdigest()}
        for role, source in (("network", network), ("data", data))
        if isinstance(source, File)
    }
    notices += _idle_edges(graph, dataset.setup)
    return Inputs(graph, dataset, notices, files, columns, cell_line, rest_rows)


def read_data(
    source: DataSource,
    network: NetworkSource,
    time: Time = None,
    **reading: Unpack[ReadingKeywords],
) -> Dataset:
    """Read the data alone. `read_inputs` explains the arguments, and also gives the notices."""
    return read_inputs(network, source, time, **reading).dataset


def _idle_edges(network: Network, setup: Setup) -> tuple[str, ...]:
    stimuli = set(setup.stimuli)
    loops = {edge.source for edge in network.edges if edge.source == edge.target}
    inward = {f"{s} -> {t}" for s, _, t in network.edges if t in stimuli and s != t}
    found = {"a self-loop": loops, "an edge into a stimulus": inward}
    return tuple(
        f"{kind} gives no candidate: {listing(sorted(some))}"
        for kind, some in found.items()
        if some
    )

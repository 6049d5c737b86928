"""A network as a SIF file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logicfit.errors import InputError
from logicfit.readers.files import FilePath
from logicfit.readers.sif import AND_NODE
from logicfit.values.network import Network
from logicfit.writers.cells import as_text
from logicfit.writers.files import atomic


def write_sif(network: Network, path: FilePath) -> None:
    """Write an edge a line, each declared gate as an `andN` node, and then the lone nodes."""
    for node in filter(AND_NODE.fullmatch, network.nodes):
        raise InputError(f"SIF cannot hold a node named {node}: it would be read as an AND gate")
    with atomic(path) as file:
        file.writelines(f"{line}\n" for line in _lines(network))


def _lines(network: Network) -> Iterator[str]:
    for source, sign, target in network.edges:
        yield f"{_field(source)}\t{sign}\t{_field(target)}"
    for number, gate in enumerate(network.gates, 1):
        for source, sign in gate.inputs:
            yield f"{_field(source)}\t{sign}\tand{number}"
        yield f"and{number}\t1\t{_field(gate.target)}"
    joined = {node for source, _, target in network.edges for node in (source, target)}
    yield from (_field(node) for node in network.nodes if node not in joined)


def _field(name: str) -> str:
    text = as_text(name)
    return '"' + text.replace('"', '""') + '"' if re.search(r'[ ",;#]', text) else text

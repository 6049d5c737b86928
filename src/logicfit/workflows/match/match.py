"""For each name in the data that the network lacks, the node that it most likely means."""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import Table, TableSource, check_csv_name, read_table, write_rows
from logicfit.formats.common.writing import refuse_overwriting
from logicfit.formats.inputs import NetworkSource
from logicfit.formats.midas import open_data
from logicfit.formats.midas_columns import NODE_ROLES, Column, lenient_naming, read_columns
from logicfit.formats.networks import read_network
from logicfit.formats.renaming import HEADER, spelling_key
from logicfit.formats.treatments import TreatmentSource
from logicfit.messages import count, near_names

_PHOSPHO = re.compile(r"^(?:[Pp]hospho[ _-]?|[Pp][ _-]|p(?=[A-Z]))|(?:[ _.-]p?[STY]\d+)+$")
_KEYS: dict[str, Callable[[str], str]] = {
    "case": str.casefold,
    "spelling": spelling_key,
    "phosphorylation": lambda name: spelling_key(_PHOSPHO.sub("", name)),
}
"""The ways in which two names may differ and still match, from the safest down."""


class Match(NamedTuple):
    """A row of the draft.

    Attributes:
        new: Empty where no node is a sure match.
        difference: How the two names differ: in "case", "spelling" or "phosphorylation".
        near: Where there is no new name, the names to choose from.
    """

    old: str
    new: str
    difference: str
    near: tuple[str, ...]

    @property
    def cells(self) -> list[str]:
        return [self.old, self.new, self.difference, "; ".join(self.near)]


@dataclass(frozen=True, repr=False)
class Matches(Table):
    """A draft of new names. It can be given as `rename` to any function that reads data."""

    matches: tuple[Match, ...] = ()

    def summary(self) -> dict[str, object]:
        """All of it in the types of JSON."""
        return {"matches": [{**one._asdict(), "near": list(one.near)} for one in self.matches]}

    def to_frame(self) -> Any:
        """The draft as a pandas frame, which `rename` takes too."""
        import pandas

        return pandas.DataFrame([one.cells for one in self.matches], columns=list(self.header))

    def __str__(self) -> str:
        if not self.matches:
            return "Every name in the data is a node of the network."
        width = max(len(one.old) for one in self.matches)
        lines = [
            f"{old:<{width}}  {new} (differs in {difference})"
            if new
            else f"{old:<{width}}  ? ({'near: ' + ', '.join(near) if near else 'no node is near'})"
            for old, new, difference, near in self.matches
        ]
        sure = sum(bool(one.new) for one in self.matches)
        return "\n".join([*lines, f"Matched {sure:,} of {count(len(self.matches), 'name')}."])

    def __repr__(self) -> str:
        return f"Matches({count(len(self.matches), 'name')})"


def match(
    network: NetworkSource,
    data: TableSource,
    out: FilePath | None = None,
    *,
    ignore: Iterable[str] = (),
    treatments: TreatmentSource | None = None,
) -> Matches:
    """Draft a new name for each cue and readout of the data that the network has no node for.

    A name that is merely similar, as p38 is to p53, is offered and never filled in.

    Args:
        out: A CSV file to write the draft to. One that holds anything else is not overwritten.
        ignore: Columns to leave out.
        treatments: Names the treatments, which need no node.
    """
    nodes = read_network(network).nodes
    naming = lenient_naming(nodes, ignore, treatments)
    table = open_data(data, naming)
    naming.demand("--ignore", naming.ignore, [table])
    columns = [column for column in read_columns(table, naming) if column.role in NODE_ROLES]
    index = _Index(nodes)
    found = {c: index.find(c) for c in columns if c.name not in naming.nodes}
    # Two antibodies against one protein cannot both take its name.
    uses = Counter[tuple[str, str]]((c.role, c.name) for c in columns if c not in found)
    uses.update(meant[0] for _, meant in found.values() if len(meant) == 1)
    matches = []
    for column, (difference, meant) in found.items():
        old = naming.spellings(column.header)[1]
        names = [_spelled(role, node) for role, node in meant]
        if len(meant) == 1 and uses[meant[0]] == 1:
            matches.append(Match(old, names[0], difference, ()))
        else:
            matches.append(Match(old, "", "", tuple(names or near_names(column.name, nodes))))
    matches = list(dict.fromkeys(matches))
    rows = list(enumerate((one.cells for one in matches), 1))
    draft = Matches("the draft", (*HEADER, "difference", "near"), rows, matches=tuple(matches))
    if out is not None:
        refuse_overwriting([out], [network, data, treatments])
        _write(draft, out)
    return draft


class _Index:
    """The nodes under each of the keys in `_KEYS`."""

    def __init__(self, nodes: Sequence[str]) -> None:
        self._nodes: dict[str, dict[str, list[str]]] = {difference: {} for difference in _KEYS}
        for difference, key in _KEYS.items():
            for node in nodes:
                self._nodes[difference].setdefault(key(node), []).append(node)

    def find(self, column: Column) -> tuple[str, list[tuple[str, str]]]:
        """The least difference at which a column has matches, and their roles and nodes."""
        for difference, key in _KEYS.items():
            readings = _readings(column, key(column.name))
            meant = [
                (role, node)
                for role, name in readings.items()
                for node in self._nodes[difference].get(name, ())
            ]
            if meant:
                return difference, meant
        return "", []


def _readings(column: Column, key: str) -> Mapping[str, str]:
    """The key under each role that a column could have. A trailing `i` may be part of a name."""
    has_category = column.header.count(":") > 1
    if column.role == "inhibitor" and not has_category:
        return {"inhibitor": key, "stimulus": f"{key}i"}
    if column.role == "stimulus" and key.endswith("i") and not has_category:
        return {"stimulus": key, "inhibitor": key[:-1]}
    return {column.role: key}


def _spelled(role: str, node: str) -> str:
    """The new name, with its role where the name alone would not show it."""
    if role == "stimulus" and node.endswith("i"):
        return f"{node}:Stimuli"
    return f"{node}:Inhibitors" if role == "inhibitor" else node


def _write(draft: Matches, out: FilePath) -> None:
    check_csv_name(out)
    rows = [one.cells for one in draft.matches]
    path = os.path.expanduser(out)
    has_content = os.path.isfile(path) and os.path.getsize(path)
    if has_content and [cells for _, cells in read_table(out).rows] != rows:
        raise InputError(f"--out {out} may hold your corrections. Delete it, or choose another")
    write_rows(draft.header, (list(map(as_text, cells)) for cells in rows), out)

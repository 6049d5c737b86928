"""What each column of a MIDAS header stands for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping
from typing import Literal, NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.table import Table
from logicfit.messages import listing, nearest, quoted

Role = Literal[
    "stimulus", "inhibitor", "readout", "time", "cell line", "label", "placeholder", "ignored"
]
NODE_ROLES = ("stimulus", "inhibitor", "readout")

_PREFIX = re.compile(r"(TR|DA|DV|ID)\s*:\s*(.*)", re.IGNORECASE | re.DOTALL)
_CELL_LINE = re.compile(r"cell[ _.-]?(?:l?ine|type)s?", re.IGNORECASE)
_PLACEHOLDER = re.compile(r"no[ _-]?(?:cyto(?:kine)?|inhib(?:itor)?|lig(?:and)?)s?", re.IGNORECASE)
# R and pandas write row numbers under an empty header, which pandas reads as "Unnamed: 0".
_LABEL = re.compile(
    r"|Unnamed: 0|(?:id|remark|note|comment|well|plate|sample|replicate|date)s?", re.IGNORECASE
)
_SUFFIXES: dict[str, Role] = {
    "stimuli": "stimulus",
    "stimulus": "stimulus",
    "inhibitors": "inhibitor",
    "inhibitor": "inhibitor",
}


class Column(NamedTuple):
    """How a column was read.

    Attributes:
        header: As the file has it.
        name: The node, or the cell line. For a time column, the readout as the file spells it.
    """

    header: str
    role: Role
    name: str = ""


def read_columns(
    table: Table,
    nodes: Collection[str] | None,
    rename: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
) -> tuple[Column, ...]:
    """Settle each column against the network's nodes.

    Without nodes, any name is taken, and a trailing `i` marks an inhibitor.
    """
    rename, ignore = rename or {}, {ignore} if isinstance(ignore, str) else set(ignore)
    columns, used = [], set()
    for header in table.header:
        prefix, body = split_header(header)
        spellings = _spellings(header, nodes or ())
        used.update(spellings)
        if prefix != "DA" and not ignore.isdisjoint(spellings):
            columns.append(Column(header, "ignored"))
            continue
        old = next((spelling for spelling in spellings if spelling in rename), None)
        if old is not None and prefix in ("TR", "DV"):
            body = _renamed(prefix, body, rename[old], is_stem=spellings.index(old) == 3)
        columns.append(read_column(table, header, prefix, body, nodes))
    for option, names in (("--rename", rename), ("--ignore", ignore)):
        for name in sorted(set(names) - used):
            raise InputError(f"{option}: {table.name} has no column {name}{nearest(name, used)}")
    _check_names(table, columns, nodes)
    return tuple(columns)


def split_header(header: str) -> tuple[str, str]:
    """The prefix, such as `TR`, and the rest. The prefix is empty if there is none."""
    match = _PREFIX.fullmatch(header)
    return (match[1].upper(), match[2]) if match else ("", header)


def _split_role(body: str) -> tuple[str, Role | None]:
    name, _, suffix = body.rpartition(":")
    role = _SUFFIXES.get(suffix.strip().lower())
    return (name.strip(), role) if name and role else (body, None)


def _spellings(header: str, nodes: Collection[str]) -> list[str]:
    """The ways to name a column: whole, less its prefix, less its suffix, and less its `i`."""
    prefix, body = split_header(header)
    name, role = _split_role(body)
    has_stem = prefix == "TR" and role != "stimulus" and name.endswith("i") and name not in nodes
    return [header, body, name, name[:-1]] if has_stem else [header, body, name]


def _renamed(prefix: str, body: str, new: str, *, is_stem: bool) -> str:
    new = split_header(new)[1]
    name, role = _split_role(new)
    if prefix == "DV":
        return name
    role = role or ("inhibitor" if is_stem else _split_role(body)[1])
    return f"{name}:{role}" if role else name


def read_column(
    table: Table, header: str, prefix: str, body: str, nodes: Collection[str] | None
) -> Column:
    if prefix == "DV":
        return Column(header, "readout", body)
    if prefix == "DA":
        return Column(header, "time", body)
    parts = [part.strip() for part in body.split(":")]
    if any(map(_CELL_LINE.fullmatch, parts)):
        return Column(
            header, "cell line", ":".join(p for p in parts if not _CELL_LINE.fullmatch(p))
        )
    if prefix == "ID" or _LABEL.fullmatch(header):
        return Column(header, "label")
    if not prefix:
        raise InputError(
            f"{table.name}: the column {quoted(header)} starts with none of TR:, DA:, DV: and ID:."
            " Add its prefix, or leave it out with --ignore"
        )
    name, role = _split_role(body)
    if _PLACEHOLDER.fullmatch(name) and name not in (nodes or ()):
        return Column(header, "placeholder")
    if role == "stimulus" or not name.endswith("i"):
        return Column(header, role or "stimulus", name)
    if nodes is None or name not in nodes:
        return Column(header, "inhibitor", name[:-1])
    if role is None and name[:-1] in nodes:
        raise InputError(
            f"{table.name}: the column {header} could stimulate {name} or inhibit {name[:-1]}, as"
            f" the network has both. Head it TR:{name}:Stimuli or TR:{name[:-1]}:Inhibitors"
        )
    return Column(header, role or "stimulus", name)


def _check_names(table: Table, columns: list[Column], nodes: Collection[str] | None) -> None:
    seen: dict[tuple[Role, str], str] = {}
    for header, role, name in columns:
        if role in (*NODE_ROLES, "time"):
            if not name:
                raise InputError(f"{table.name}: the column {quoted(header)} names no node")
            if (role, name) in seen:
                raise InputError(
                    f"{table.name}: the columns {seen[role, name]} and {header} are both the {role}"
                    f" {name}. Replicates go in rows of their own"
                )
            seen[role, name] = header
    if not any(column.role == "readout" for column in columns):
        raise InputError(f"{table.name}: there is no readout, which is a column DV:NAME")
    if nodes is not None:
        unknown = [c for c in columns if c.role in NODE_ROLES and c.name not in nodes]
        if unknown:
            first = [f"{c.name} of column {c.header}{nearest(c.name, nodes)}" for c in unknown[:8]]
            raise InputError(
                f"{table.name}: the network has no node {listing(first + unknown[8:], 8)}. Names"
                " are case-sensitive. Use --rename OLD=NEW or --ignore NAME"
            )

"""The table that says which group each sample is in."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TypeAlias

from logicfit.errors import InputError
from logicfit.formats.common.table import TableSource, clean, heading, read_table
from logicfit.messages import listing, nearest, quoted

GroupSource: TypeAlias = TableSource | Mapping[str, str]
"""A file or frame with the columns `sample` and `group`, or each sample's group by its name."""

_SAMPLE_HEADINGS = ("sample", "cellline", "donor", "patient", "name", "id")
_NO_GROUP = ("", "na", "n/a", "#n/a", "nan")


def read_groups(
    source: GroupSource, samples: Collection[str], others_allowed: bool = False
) -> dict[str, list[str]]:
    """The samples of each group. Groups keep the order of the table, and samples their own.

    Args:
        others_allowed: Pass over the names that are not among the samples, and do not refuse them.
    """
    known = dict(zip(clean(list(samples)), samples, strict=True))
    group_of: dict[str, str] = {}
    for place, name, group in _rows(source, known):
        if name not in known and not others_allowed:
            hint = nearest(name, known) or f": there are {listing(known)}"
            raise InputError(f"{place}: the data has no sample {quoted(name)}{hint}")
        if not group.isprintable():
            raise InputError(f"{place}: the group {quoted(group)} has an unprintable character")
        grouped = name in known and group.casefold() not in _NO_GROUP
        if grouped and (first := group_of.setdefault(known[name], group)) != group:
            raise InputError(f"{place}: {name} is in both {first} and {group}")
    groups = {g: [name for name in samples if group_of.get(name) == g] for g in group_of.values()}
    spellings: dict[str, str] = {}
    for group in groups:
        if (first := spellings.setdefault(group.casefold(), group)) != group:
            raise InputError(
                f"the groups {first} and {group} differ only in case. Spell them alike"
            )
    if len(groups) < 2:
        found = f"only {listing(groups)} has any" if groups else "none has any"
        raise InputError(f"--groups needs two groups with samples, and {found}")
    return groups


def _rows(source: GroupSource, known: Collection[str]) -> Iterator[tuple[str, str, str]]:
    """Each row's place in words, its sample and its group."""
    if isinstance(source, Mapping):
        for name, group in source.items():
            if isinstance(group, Collection) and not isinstance(group, str):
                raise InputError("groups maps each sample to its group, such as {'a': 'healthy'}")
            name, group = clean([str(name), "" if group is None else str(group)])
            yield "groups", name, group
        return

    def starts_table(cells: Sequence[str]) -> bool:
        """Whether this is the header or the first sample, and no title above them."""
        headed = {"group", *_SAMPLE_HEADINGS}.intersection(_headings(cells))
        return sum(map(bool, cells)) > 1 and bool(headed or cells[0] in known)

    table = read_table(source, starts_table, "the columns sample and group")
    headings = _headings(table.header)
    rows = list(table.rows)
    group_at = headings.index("group") if headings.count("group") == 1 else None
    name_at = next((headings.index(one) for one in _SAMPLE_HEADINGS if one in headings), None)
    if len(headings) == 2:
        if table.header[0] in known:
            rows, name_at = [(1, list(table.header)), *rows], 0
        name_at = int(group_at == 0) if name_at is None else name_at
        group_at = 1 - name_at
    if name_at is None or group_at is None:
        raise InputError(f"{table.name}: there must be a column headed sample and one headed group")
    for line, cells in rows:
        if not cells[name_at]:
            raise table.error(line, "the row names no sample")
        yield str(table.error(line, "")).removesuffix(": "), cells[name_at], cells[group_at]


def _headings(cells: Sequence[str]) -> list[str]:
    return [heading(cell).removesuffix("s") for cell in cells]

"""Tables of edges with a header, whose columns are chosen by a ranking of known headings."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from itertools import product
from typing import NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.numbers import Notation, notation_of
from logicfit.formats.common.table import Row, Table, heading
from logicfit.formats.common.validation import valid_name
from logicfit.formats.edges import EdgeList, Prior, signs_of
from logicfit.formats.midas import read_switch
from logicfit.messages import listing, quoted

# Each ranking starts with the heading that is the surest to mean it.
_ENDS = (
    ("sourcegenesymbol", "targetgenesymbol"),
    ("source", "target"),
    ("sourcenode", "targetnode"),
    ("from", "to"),
    ("regulator", "target"),
    ("input", "output"),
    ("entitya", "entityb"),
    ("node1", "node2"),
    ("upstream", "downstream"),
)
_SIGNS = (
    ("sign",),
    ("effect",),
    ("isstimulation", "isinhibition"),
    ("consensusstimulation", "consensusinhibition"),
    ("mor",),
    ("interaction",),
    ("relation",),
    ("reaction",),
    ("interactiontype",),
    ("type",),
    ("weight",),
)
_COSTS = (("cost",), ("costs",))
# The two halves of a known pair go together sooner than those of different pairs.
_ALL_ENDS = (*_ENDS, *product(*zip(*_ENDS, strict=True)))
_TARGETS = frozenset(target for _, target in _ENDS)


class Layout(NamedTuple):
    """The positions of the columns that are read. The sign is one column, or a flag for each."""

    ends: tuple[int, ...]
    sign: tuple[int, ...]
    cost: tuple[int, ...]


def layout_of(header: Sequence[str]) -> Layout | None:
    """The columns to read, or None if this row does not name a source and a target."""
    headings = list(map(heading, header))
    if _TARGETS.isdisjoint(headings):
        return None

    def best(ranking: Sequence[tuple[str, ...]]) -> tuple[int, ...]:
        found = next((names for names in ranking if set(names) <= set(headings)), ())
        return tuple(map(headings.index, found))

    ends = best(_ALL_ENDS)
    if not ends or any(map(signs_of, header)):
        return None
    return Layout(ends, best(_SIGNS), best(_COSTS))


def read_edge_table(table: Table, layout: Layout) -> Prior:
    """Read an edge a row, and say which columns were taken and which were left."""
    header, rows = table.header, list(table.rows)
    taken = [*layout.ends, *layout.sign, *layout.cost]
    left = [at for at in range(len(header)) if at not in taken and header[at]]
    for at in left:
        if heading(header[at]) in (heading(header[other]) for other in taken):
            raise InputError(f"{table.name}: {header[at]} heads two columns")
    layout = _with_sure_sign(table, rows, layout, left)
    notation = notation_of(([c[at] for at in layout.cost] for _, c in rows), table.separator)
    edges = EdgeList(f"{table.name}, {'line' if table.separator else 'row'}")
    for line, cells in rows:
        try:
            source, target = (cells[at] for at in layout.ends)
            if not (target or any(cells[at] for at in (*layout.sign, *layout.cost))):
                edges.nodes.update([valid_name(source)] if source else [])
                continue
            signs = _signs(header, cells, layout.sign)
            cost = _cost(cells[layout.cost[0]], notation) if layout.cost else None
            edges.add(line, valid_name(source), signs, valid_name(target), cost)
        except InputError as error:
            raise table.error(line, str(error)) from None
    return edges.prior(_notices(header, layout, [at for at in left if at not in layout.sign]))


def _with_sure_sign(table: Table, rows: list[Row], layout: Layout, left: list[int]) -> Layout:
    """Look for the sign by its cells where no heading names it, and distrust a mere weight."""
    header = table.header
    if layout.sign and heading(header[layout.sign[0]]) != "weight":
        return layout

    def column(at: int) -> list[tuple[int, ...] | None]:
        return [signs_of(cells[at]) for _, cells in rows if cells[layout.ends[1]]]

    signed = [at for at in left if None not in column(at)]
    if not layout.sign and len(header) == 3 and signed:
        return layout._replace(sign=(signed[0],))
    if not layout.sign:
        raise InputError(
            f"{table.name}: none of the columns {listing(header)} is headed as the edges' sign."
            " Head one `sign`, with 1 or -1 in each row"
        )
    for at in signed:
        if (-1,) in column(at) and column(at) != column(layout.sign[0]):
            raise InputError(
                f"{table.name}: the edges' sign could be in {header[layout.sign[0]]} or in"
                f" {header[at]}. Head the right one `sign`"
            )
    return layout


def _signs(header: Sequence[str], cells: Sequence[str], places: Sequence[int]) -> tuple[int, ...]:
    if len(places) == 1:
        if (signs := signs_of(cell := cells[places[0]])) is None:
            raise InputError(
                f"{quoted(cell)} is not a sign such as 1, -1, activates or inhibits. If the signs"
                f" are not in the column {header[places[0]]}, head theirs `sign`"
            )
        return signs
    for at in places:
        if read_switch(cells[at]) is None:
            raise InputError(f"{header[at]} is {quoted(cells[at])}, not 0 or 1")
    return tuple(s for s, at in zip((1, -1), places, strict=True) if read_switch(cells[at]))


def _cost(cell: str, notation: Notation) -> Decimal | None:
    try:
        cost = notation.read(cell)
    except InputError as error:
        raise InputError(f"the cost {error}") from None
    if cost is not None and cost <= 0:
        raise InputError(f"the cost {quoted(cell)} is not above 0")
    return cost


def _notices(header: Sequence[str], layout: Layout, left: Sequence[int]) -> list[str]:
    """A notice of the choice, unless the header left none to make."""
    roles = {"source": layout.ends[:1], "target": layout.ends[1:], "sign": layout.sign}
    roles |= {"cost": layout.cost} if layout.cost else {}
    taken = []
    for role, places in roles.items():
        names = " and ".join(header[at] for at in places)
        taken.append(names if heading(names) == role else f"{names} as the {role}")
    if not left and list(map(heading, taken)) == list(roles):
        return []
    rest = f"; left {listing(header[at] for at in left)}" if left else ""
    return [f"of the network's columns, took {', '.join(taken)}{rest}"]

"""caspo's scenarios.csv: side constraints in SC: columns, and goals in SG: columns."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TypeAlias, cast

from logicfit.errors import InputError
from logicfit.formats.common.numbers import Notation
from logicfit.formats.common.table import Table, TableSource, is_table, read_table
from logicfit.messages import quoted

_COLUMN = r"^S([CG])\s*:\s*(\S.*)"
_NOTATION = Notation(".,")


@dataclass(frozen=True)
class Scenario:
    """The values that nodes are held at, and those that nodes must reach.

    1 or True is on, and -1 or False is off. 0 asks for nothing, but the node still counts as a
    constraint or a goal.
    """

    constraints: Mapping[str, int] = field(default_factory=dict)
    goals: Mapping[str, int] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for role in "constraints", "goals":
            object.__setattr__(self, role, signed(getattr(self, role)))


ScenarioSource: TypeAlias = TableSource | Scenario | Iterable[Scenario]


def signed(values: Mapping[str, int]) -> dict[str, int]:
    """A copy of nodes' values, if each is 1, -1 or 0. False becomes -1."""
    # False equals 0. Its spelling tells it from 0, and finds NumPy's False too.
    values = {
        node: -1 if str(value) == "False" and not value else value for node, value in values.items()
    }
    for node, value in values.items():
        if value not in (1, -1, 0):
            raise InputError(f"{node} is {value!r}, not 1 (on), -1 (off) or 0 (left open)")
    return {node: int(value) for node, value in values.items()}


def read_scenarios(source: ScenarioSource) -> tuple[Scenario, ...]:
    """The scenarios in a file or a data frame. `Scenario` objects pass through."""
    where = ""
    if isinstance(source, Scenario):
        scenarios: tuple[Scenario, ...] = (source,)
    elif is_table(source):
        table = read_table(source, _COLUMN, "columns such as SC:TGFa and SG:p53")
        where, columns = f"{table.name}: ", _columns(table)
        scenarios = tuple(_scenario(table, columns, line, cells) for line, cells in table.rows)
    else:
        scenarios = tuple(
            cast(Iterable[Scenario], source if isinstance(source, Iterable) else [source])
        )
        if not all(isinstance(scenario, Scenario) for scenario in scenarios):
            raise InputError("scenarios must be a path, a data frame or Scenario objects")
    if not any(any(scenario.goals.values()) for scenario in scenarios):
        raise InputError(f"{where}no scenario has a goal: 1 (on) or -1 (off) in an SG: column")
    return scenarios


def _columns(table: Table) -> dict[tuple[str, str], int]:
    """The position of each role and node. Other columns, such as a scenario's name, are remarks."""
    columns: dict[tuple[str, str], int] = {}
    for at, name in enumerate(table.header):
        if found := re.match(_COLUMN, name, re.IGNORECASE):
            if columns.setdefault((found[1].upper(), found[2]), at) != at:
                raise InputError(f"{table.name}: {name} heads two columns")
        elif re.match(r"\w{1,3}\s*:|S[CG][\W_]", name, re.IGNORECASE):
            raise InputError(f"{table.name}: the column {quoted(name)} is not SC:NODE or SG:NODE")
    return columns


def _scenario(
    table: Table, columns: Mapping[tuple[str, str], int], line: int, cells: list[str]
) -> Scenario:
    roles: dict[str, dict[str, int]] = {"C": {}, "G": {}}
    for (role, node), at in columns.items():
        try:
            value = _NOTATION.read(cells[at]) or 0
        except InputError as error:
            raise table.error(line, f"{table.header[at]}: {error}") from None
        # A lone dash elsewhere means a missing value, but here it could as well mean off.
        if value not in (1, -1, 0) or cells[at] == "-":
            cause = f"is {quoted(cells[at])}, not 1 (on), -1 (off) or 0 (left open)"
            raise table.error(line, f"{table.header[at]} {cause}")
        roles[role][node] = int(value)
    return Scenario(roles["C"], roles["G"])

"""What each column of a MIDAS header stands for."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from logicfit.errors import InputError
from logicfit.formats.common.table import Table, heading
from logicfit.formats.renaming import spelling_key
from logicfit.formats.treatments import TreatmentSource, read_treatments
from logicfit.messages import listing, nearest, quoted
from logicfit.values.treatments import Treatment

Role = Literal[
    "stimulus",
    "inhibitor",
    "treatment",
    "readout",
    "time",
    "cell line",
    "label",
    "placeholder",
    "ignored",
]
CUE_ROLES = ("stimulus", "inhibitor", "treatment")
"""In the order of the numbers in a condition."""
NODE_ROLES = ("stimulus", "inhibitor", "readout")

CELL_LINE = re.compile(r"cell[ _.-]?(?:l?ine|type)s?", re.IGNORECASE)
# R and pandas write row numbers under an empty header, which pandas reads as "Unnamed: 0".
LABEL = re.compile(
    r"|Unnamed: 0|(?:id|remark|note|comment|well|plate|sample|replicate|date)s?", re.IGNORECASE
)
_PREFIX = re.compile(r"(TR|DA|DV|ID)\s*:\s*(.*)", re.IGNORECASE | re.DOTALL)
_PLACEHOLDER = re.compile(r"no[ _-]?(?:cyto(?:kine)?|inhib(?:itor)?|lig(?:and)?)s?", re.IGNORECASE)
_VEHICLE = re.compile(r"vehicle|control|ctrl|untreated|unstimulated|mock|dmso|pbs", re.IGNORECASE)
# Such as erlotinib, cetuximab, rapamycin, anti-EGFR, "MEK inhibitor", U0126 and PD-98059.
_DRUG = re.compile(r"(?:ib|mab|mycin|drugs?)$|^anti|inh|[a-z][ -]?\d{4}", re.IGNORECASE)
CATEGORIES: dict[str, Role] = {
    **dict.fromkeys(("stimuli", "stimulus", "stimulation", "stim"), "stimulus"),
    **dict.fromkeys(("cytokine", "cytokines", "ligand", "ligands"), "stimulus"),
    **dict.fromkeys(("growthfactor", "growthfactors", "hormone", "hormones"), "stimulus"),
    **dict.fromkeys(("chemokine", "chemokines", "agonist", "agonists"), "stimulus"),
    **dict.fromkeys(("inhibitor", "inhibitors", "inhibition", "inhib"), "inhibitor"),
    **dict.fromkeys(("antagonist", "antagonists", "sirna", "shrna"), "inhibitor"),
    **dict.fromkeys(("knockdown", "knockout", "ko"), "inhibitor"),
}
"""The role that a treatment's category gives it, as in `TR:EGF:Cytokine`."""


class Column(NamedTuple):
    """How a column was read.

    Attributes:
        header: As the file has it.
        name: The node, the treatment or the cell line. For a time column, the readout as the
            file spells it.
    """

    header: str
    role: Role
    name: str = ""


@dataclass(frozen=True)
class Naming:
    """What the names in a header are read against.

    Attributes:
        nodes: The nodes that are known. A trailing `i` marks an inhibitor on any other name.
        driven: Those of them that some edge leads into.
        strict: Whether every stimulus, inhibitor and readout must be one of the nodes.
    """

    nodes: Collection[str] = ()
    driven: Collection[str] = ()
    treatments: Mapping[str, Treatment] = field(default_factory=dict)
    rename: Mapping[str, str] = field(default_factory=dict)
    ignore: frozenset[str] = frozenset()
    strict: bool = False

    def spellings(self, header: str) -> list[str]:
        """The ways to name a column: whole, less its prefix, less its suffix, and less its `i`."""
        prefix, body = split_header(header)
        name, role = _split_role(body, self.nodes)
        if prefix != "TR" or name in self.nodes:
            return [header, body, name]
        name = name if role else name.rpartition(":")[0] or name
        has_stem = role != "stimulus" and name.endswith("i") and name not in self.nodes
        return [header, body, name, name[:-1]] if has_stem else [header, body, name]

    def presumed_stimuli(self, columns: Iterable[Column]) -> Iterator[str]:
        """A notice for each column that only its new name makes a stimulus of another node."""
        for header, role, name in columns:
            _, body, old, *_ = self.spellings(header)
            bare = body == old and self.rename.get(header, self.rename.get(old)) == name
            if role == "stimulus" and bare and spelling_key(old) != spelling_key(name):
                yield (
                    f"{header} is read as a stimulus that switches {name} on. If it is a drug"
                    f" against {name}, write --rename {old}={name}:Inhibitors"
                )

    def demand(self, option: str, names: Iterable[str], tables: Sequence[Table]) -> None:
        """Refuse a name that an option gives and that none of the tables has."""
        known = {s for table in tables for name in table.header for s in self.spellings(name)}
        where = tables[0].name if len(tables) == 1 else "the data"
        for name in sorted(set(names) - known):
            raise InputError(f"{option}: {where} has no column {name}{nearest(name, known)}")


def lenient_naming(
    nodes: Iterable[str], ignore: Iterable[str], treatments: TreatmentSource | None
) -> Naming:
    """The naming that takes any name, from the options as users give them."""
    table = () if treatments is None else read_treatments(treatments)
    return Naming(
        nodes=frozenset(nodes),
        treatments={one.name: one for one in table},
        ignore=frozenset([ignore] if isinstance(ignore, str) else ignore),
    )


def read_columns(table: Table, naming: Naming) -> tuple[Column, ...]:
    """Settle each column, and refuse a header that cannot be fitted."""
    columns = [read_column(table, header, naming) for header in table.header]
    _check_names(table, columns)
    if naming.strict:
        _check_nodes(table, columns, naming)
    return tuple(columns)


def split_header(header: str) -> tuple[str, str]:
    """The prefix, such as `TR`, and the rest. The prefix is empty if there is none."""
    match = _PREFIX.fullmatch(header)
    return (match[1].upper(), match[2]) if match else ("", header)


def read_column(table: Table, header: str, naming: Naming) -> Column:
    """Settle one column of the table."""
    prefix, body = split_header(header)
    if prefix == "DA":
        return Column(header, "time", body)
    spellings = naming.spellings(header)
    if not naming.ignore.isdisjoint(spellings):
        return Column(header, "ignored")
    old = next((spelling for spelling in spellings if spelling in naming.rename), None)
    if old is not None and prefix in ("TR", "DV"):
        body = _renamed(header, old, naming)
    if prefix == "DV":
        return Column(header, "readout", body)
    parts = [part.strip() for part in body.split(":")]
    if any(map(CELL_LINE.fullmatch, parts)):
        return Column(header, "cell line", ":".join(p for p in parts if not CELL_LINE.fullmatch(p)))
    if prefix == "ID" or LABEL.fullmatch(header):
        return Column(header, "label")
    if not prefix:
        raise InputError(
            f"{table.name}: the column {quoted(header)} starts with none of TR:, DA:, DV: and ID:."
            " Add its prefix, or leave it out with --ignore"
        )
    return Column(header, *_cue(table, body, naming))


def _split_role(body: str, nodes: Collection[str]) -> tuple[str, Role | None]:
    name, _, suffix = body.rpartition(":")
    role = CATEGORIES.get(heading(suffix)) if name and body not in nodes else None
    return (name.strip(), role) if role else (body, None)


def _renamed(header: str, old: str, naming: Naming) -> str:
    """The header less its prefix, with the new name and with the role that it had."""
    prefix, body = split_header(header)
    new, role = _split_role(split_header(naming.rename[old])[1], naming.nodes)
    if prefix == "DV":
        return new
    role = role or _split_role(body, naming.nodes)[1]
    name, *stem = naming.spellings(header)[2:]
    if role is None and spelling_key(name) != spelling_key(new):
        if stem and (old == stem[0] or spelling_key(stem[0]) == spelling_key(new)):
            role = "inhibitor"
        elif new not in naming.treatments and (
            new in naming.driven or (new in naming.nodes and _DRUG.search(body))
        ):
            raise InputError(
                f"--rename {old}={new} does not say what {name} does to {new}. Write"
                f" {old}={new}:Inhibitors if it is a drug against it, or {old}={new}:Stimuli if it"
                " is a stimulus"
            )
    elif role is None and old in stem:
        role = "inhibitor"
    return f"{new}:{role}" if role else new


def _cue(table: Table, body: str, naming: Naming) -> tuple[Role, str]:
    """The role and the name of a treatment column."""
    nodes = naming.nodes
    if body in naming.treatments:
        return "treatment", body
    name, role = _split_role(body, nodes)
    # A category such as Drug does not say what the treatment does.
    vague = role is None and name not in nodes and name.removesuffix("i") not in nodes
    vague = vague and ":" in name
    name = name.rpartition(":")[0].strip() if vague else name
    if treatment := _treatment(table, name, naming):
        return "treatment", treatment
    if name not in nodes and (_PLACEHOLDER.fullmatch(name) or _is_vehicle(name, role, naming)):
        return "placeholder", ""
    if role != "stimulus" and name.endswith("i") and name not in nodes:
        return "inhibitor", name[:-1]
    if naming.strict and role is None and name in nodes:
        other = name[:-1] if name.endswith("i") and name[:-1] in nodes else name if vague else None
        if other:
            raise InputError(
                f"{table.name}: the column TR:{body} could stimulate {name} or inhibit {other}."
                f" Head it TR:{name}:Stimuli or TR:{other}:Inhibitors"
            )
    return role or "stimulus", name


def _is_vehicle(name: str, role: Role | None, naming: Naming) -> bool:
    """Where not every node is known, `TR:DMSO:Stimuli` keeps a vehicle's name as a stimulus."""
    return bool(_VEHICLE.fullmatch(name)) and (naming.strict or role != "stimulus")


def _treatment(table: Table, name: str, naming: Naming) -> str | None:
    """The treatment that a name stands for, unless that has a column of its own."""
    stem = name.removesuffix("i")
    if name not in naming.treatments and name not in naming.nodes and stem not in naming.nodes:
        name = stem if stem in naming.treatments and naming.treatments[stem].inhibits else name
    return name if name in naming.treatments and f"TR:{name}" not in table.header else None


def _check_names(table: Table, columns: Sequence[Column]) -> None:
    seen: dict[tuple[Role, str], str] = {}
    for header, role, name in columns:
        if role in (*CUE_ROLES, "readout", "time"):
            if not name:
                raise InputError(f"{table.name}: the column {quoted(header)} names no node")
            if (role, name) in seen:
                advice = "Replicates go in rows of their own"
                if role in CUE_ROLES and header != seen[role, name]:
                    advice = "Give several treatments of one target with --treatments"
                raise InputError(
                    f"{table.name}: the columns {seen[role, name]} and {header} are both the {role}"
                    f" {name}. {advice}"
                )
            seen[role, name] = header
    if not any(column.role == "readout" for column in columns):
        raise InputError(f"{table.name}: there is no readout, which is a column DV:NAME")


def _check_nodes(table: Table, columns: Sequence[Column], naming: Naming) -> None:
    unknown = [c for c in columns if c.role in NODE_ROLES and c.name not in naming.nodes]
    if not unknown:
        return
    known = [*naming.nodes, *naming.treatments]
    first = [f"{c.name} of column {c.header}{nearest(c.name, known)}" for c in unknown[:8]]
    advice = "Use --rename OLD=NEW or --ignore NAME, or let `logicfit match` draft the new names"
    if any(column.role != "readout" for column in unknown):
        advice += ". For a drug, use --rename DRUG=TARGET:Inhibitors or --treatments FILE"
    raise InputError(
        f"{table.name}: the network has no node {listing(first + unknown[8:], 8)}. Names are"
        f" case-sensitive. {advice}"
    )

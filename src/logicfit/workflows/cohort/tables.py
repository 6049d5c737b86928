"""A cohort's tables, each as a header and rows of plain values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from logicfit.errors import InputError
from logicfit.values.network import Edge
from logicfit.workflows.cohort.outcome import Cohort
from logicfit.workflows.cohort.samples import Sample
from logicfit.workflows.learn.result import plain

Rows = tuple[list[str], list[list[Any]]]


def _samples(found: Cohort) -> Rows:
    keys = ["status", "stopped", "error", "size", "mse", "bound", "models", "lean"]
    joint = ["status", "error", "size", "mse"] if found.joint else []
    rows = [
        [name, own["group"], own["folder"]]
        + [own.get("separate", own)[key] for key in keys]
        + [own[key] for key in joint]
        for name, own in found.sample_figures().items()
    ]
    return ["sample", "group", "folder", *keys, *(f"joint_{key}" for key in joint)], rows


def _shares(found: Cohort) -> Rows:
    samples = found.samples.values()
    names = [one.name if one.proved else f"{one.name} (not proved)" for one in samples]
    rows = [[str(edge), *(one.shares.get(edge) for one in samples)] for edge in found.edges]
    return ["edge", *names], rows


def _edges(found: Cohort) -> Rows:
    forced = {(d.edge, name) for d in found.differences for name in (*d.needed_by, *d.rejected_by)}
    overall = {name: one.family.edge_frequencies() for name, one in found.results.items()}

    def row(edge: Edge, sample: Sample) -> list[Any]:
        name, cost = sample.name, sample.evidence.get(edge)
        cells: list[Any] = [str(edge), *edge, name, found.group_of.get(name), sample.proved]
        cells += [sample.shares[edge], overall[name][edge]]
        cells += [*map(plain, cost), (edge, name) in forced] if cost else [None] * 3
        return cells + ([edge in found.joint_edges[name]] if found.joint_edges else [])

    header = ["edge", "source", "sign", "target", "sample", "group", "proved"]
    header += ["lean_share", "share", "without", "with", "forced"]
    rows = [row(e, one) for e in found.edges for one in found.samples.values() if e in one.shares]
    return header + ["joint"] * bool(found.joint_edges), rows


def _differences(found: Cohort) -> Rows | None:
    rows = [
        [str(one.edge), plain(one.amount), name, side, plain(rise)]
        for one in found.differences
        for side, rises in (("without", one.needed_by), ("with", one.rejected_by))
        for name, rise in rises.items()
    ]
    return (["edge", "amount", "sample", "fits_worse", "by"], rows) if found.has_evidence else None


def _joint(found: Cohort) -> Rows | None:
    if not ((joint := found.joint) and joint.models):
        return None
    names = [name if joint.status == "optimal" else f"{name} (not proved)" for name in joint.models]
    rows = [
        [str(gate), *(int(gate in model.gates) for model in joint.models.values())]
        for gate in joint.gates()
    ]
    return ["gate", *names], rows


def _groups(found: Cohort) -> Rows | None:
    if not (comparison := found.comparison):
        return None
    keys = ["difference", "higher", "p", "p_corrected", "differs"]
    keys += ["confidence"] * bool(comparison.replicates)
    rows = [
        [row["edge"], *row["shares"].values(), *map(row.get, keys)] for row in comparison.rows()
    ]
    return ["edge", *(f"share_{group}" for group in comparison.groups), *keys], rows


TABLES: dict[str, Callable[[Cohort], Rows | None]] = {
    "samples": _samples,
    "shares": _shares,
    "edges": _edges,
    "differences": _differences,
    "joint": _joint,
    "groups": _groups,
}
"""How to make each table. One that the run did not compute is None."""


def table_of(found: Cohort, name: str) -> Rows:
    """The table with this name, which the run must have computed."""
    if name not in TABLES:
        raise InputError(f"there is no table {name!r}. There are {', '.join(TABLES)}")
    if (table := TABLES[name](found)) is None:
        keyword = "evidence" if name == "differences" else name
        raise InputError(f"there is no table of {name}: it needs `{keyword}`, and proved samples")
    return table

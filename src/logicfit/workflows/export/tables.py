"""A whole family as a table of edges and a table of nodes, for Cytoscape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import reserve_folder, writing
from logicfit.values.colours import roles
from logicfit.values.model import nodes_of
from logicfit.values.network import Edge, edges_of
from logicfit.values.treatments import EFFECTS
from logicfit.workflows.evidence.evidence import evidence_summary
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import read_result, result_fingerprint

FILES = ("edges.csv", "nodes.csv")
EVIDENCE_SECONDS = 30

_Row = dict[str, object]


def export_tables(
    result: Result | FilePath, folder: FilePath, *, time_limit: float | None = EVIDENCE_SECONDS
) -> list[Path]:
    """Write edges.csv and nodes.csv for the compressed network of a result, and give their paths.

    Args:
        result: What `learn` returned, or the folder that it wrote.
        time_limit: The seconds to spend on the edges' evidence, unless that folder holds it.
    """
    if isinstance(result, Result):
        return write_tables(result, None, folder, time_limit)
    return write_tables(read_result(result), result, folder, time_limit)


def write_tables(
    result: Result, source: FilePath | None, folder: FilePath, time_limit: float | None
) -> list[Path]:
    """`export_tables` for a result that has been read from `source`, or was never saved."""
    if not result.family:
        raise InputError("there is nothing to export: the result has no model")
    paths = reserve_folder(folder, FILES, [source], result.inputs.files)
    saved = source and (path if (path := Path(source).expanduser()).is_dir() else path.parent)
    evidence = evidence_summary(result.problem, saved, time_limit)["edges"]
    tables = list(_edges(result, evidence)), list(_nodes(result))
    with writing(folder, FILES, result_fingerprint(result)):
        for path, rows in zip(paths, tables, strict=True):
            _write(rows, {"status": result.status, "complete": result.complete}, path)
    return paths


def _edges(result: Result, evidence: Sequence[Mapping[str, Any]]) -> Iterator[_Row]:
    family, network = result.family, result.problem.network
    lean, every = family.lean.edge_frequencies(), family.edge_frequencies()
    slow = family.lean.edge_frequencies(slow=True) if family.setup.times else None
    best = {edge for gate in family[0] for edge in edges_of(gate)}
    without = {Edge(row["source"], row["sign"], row["target"]): row for row in evidence}
    for edge in network.edges:
        paths = network.paths.get(edge, ())
        yield {
            "source": edge.source,
            "interaction": "activates" if edge.sign > 0 else "inhibits",
            "target": edge.target,
            "share": lean.get(edge, 0.0),
            "share_of_all": every.get(edge, 0.0),
            **({} if slow is None else {"share_delayed": slow.get(edge, 0.0)}),
            **_evidence(without[edge]),
            "in_best": edge in best,
            "cost": network.cost(edge),
            "through": "; ".join(dict.fromkeys(e.target for path in paths for e in path[:-1])),
        }


def _evidence(without: Mapping[str, Any]) -> _Row:
    status = "required" if without["error"] is None else "proved"
    return {
        "evidence": without["increase"],
        "size_without": without["size"] if without["proved"] else None,
        "evidence_status": status if without["proved"] else "unproved",
    }


def _nodes(result: Result) -> Iterator[_Row]:
    best, setup = result.family[0], result.family.setup
    used, off = nodes_of(best.gates), best.always_off
    for node in result.problem.network.nodes:
        rule = " OR ".join(gate.formula for gate in best.rules.get(node, ()))
        yield {
            "name": node,
            "role": " and ".join(roles(node, setup)),
            "stimulated": node in setup.stimulated,
            "inhibited": node in setup.inhibited,
            "activated": node in setup.activated,
            "readout": node in setup.readouts,
            "treatments": "; ".join(
                f"{treatment.name} {effect}"
                for treatment in setup.treatments
                for effect in EFFECTS
                if node in getattr(treatment, effect)
            ),
            "in_best": node in used,
            "rule_in_best": rule or ("always off" if node in off else ""),
        }


def _write(rows: Sequence[_Row], claims: Mapping[str, object], path: Path) -> None:
    """Cytoscape reads no comments, so every row says what is proved."""
    if not rows:
        raise InputError("there is nothing to export: compression has left no edge")
    write_rows(
        [*rows[0], *claims], ([*map(_cell, {**row, **claims}.values())] for row in rows), path
    )


def _cell(value: object) -> object:
    """Cytoscape gives a column the type Boolean where it has `true` and `false`."""
    if isinstance(value, bool):
        return str(value).lower()
    return as_text(value) if isinstance(value, str) else value

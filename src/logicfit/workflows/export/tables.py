"""A whole family as a table of edges and a table of nodes, for Cytoscape."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from os import PathLike
from pathlib import Path

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import reserve_folder, writing
from logicfit.values.colours import roles
from logicfit.values.model import nodes_of
from logicfit.values.network import edges_of
from logicfit.values.treatments import EFFECTS
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import read_result, result_fingerprint

FILES = ("edges.csv", "nodes.csv")

_Row = dict[str, object]


def export_tables(result: Result | FilePath, folder: FilePath) -> list[Path]:
    """Write edges.csv and nodes.csv for the compressed network of a result, and give their paths.

    Args:
        result: What `learn` returned, or the folder that it wrote.
    """
    source = result
    if isinstance(result, str | PathLike):
        result = read_result(result)
    if not result.family:
        raise InputError("there is nothing to export: the result has no model")
    paths = reserve_folder(folder, FILES, [source], result.inputs.files)
    tables = list(_edges(result)), list(_nodes(result))
    with writing(folder, FILES, result_fingerprint(result)):
        for path, rows in zip(paths, tables, strict=True):
            _write(rows, {"status": result.status, "complete": result.complete}, path)
    return paths


def _edges(result: Result) -> Iterator[_Row]:
    family, network = result.family, result.problem.network
    lean, every = family.lean.edge_frequencies(), family.edge_frequencies()
    slow = family.lean.edge_frequencies(slow=True) if family.setup.times else None
    best = {edge for gate in family[0] for edge in edges_of(gate)}
    for edge in network.edges:
        paths = network.paths.get(edge, ())
        yield {
            "source": edge.source,
            "interaction": "activates" if edge.sign > 0 else "inhibits",
            "target": edge.target,
            "share": lean.get(edge, 0.0),
            "share_of_all": every.get(edge, 0.0),
            **({} if slow is None else {"share_delayed": slow.get(edge, 0.0)}),
            "in_best": edge in best,
            "cost": network.cost(edge),
            "through": "; ".join(dict.fromkeys(e.target for path in paths for e in path[:-1])),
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

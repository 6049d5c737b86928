"""The report's figures of edges: the clustered map by sample, and the shared network."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from statistics import fmean, pvariance
from typing import Any

from logicfit.drawing.canvas import BLUE, GREY, INK, ORANGE, Canvas
from logicfit.drawing.figure import Figure
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network
from logicfit.values.shares import percent
from logicfit.workflows.cohort.clustering import cluster
from logicfit.workflows.cohort.grid import Cell, Columns, Mark, grid_figure
from logicfit.workflows.cohort.outcome import Cohort
from logicfit.workflows.report.network import Look, network_figure
from logicfit.workflows.report.nodes import node_index
from logicfit.workflows.report.wording import chain, number

Shares = Mapping[str, Mapping[Edge, float]]
"""For each sample, the share of its models that have each edge."""

_MOST_ROWS, _MOST_CELLS = 200, 40_000
_CONFIDENT, _MAJORITY = 0.95, 0.5


def sample_columns(found: Cohort, shares: Shares, unproved: Sequence[str]) -> Columns:
    """The samples, clustered by these shares."""
    vectors = [[own.get(edge, 0) for edge in found.edges] for own in shares.values()]
    return Columns(list(shares), cluster(vectors), found.group_of, unproved)


def edge_map(
    found: Cohort, shares: Shares, columns: Columns, scale: str, notes: Sequence[str]
) -> Figure:
    """Each edge's share in each sample, with the forced differences marked."""
    values = {edge: [own.get(edge, 0) for own in shares.values()] for edge in found.edges}
    used = [edge for edge in values if any(values[edge])]
    marks: dict[tuple[Edge, str], tuple[Mark, str]] = {}
    for one in found.differences:
        for mark, word, rises in (
            (_plus, "without", one.needed_by),
            (_minus, "with", one.rejected_by),
        ):
            for name, rise in rises.items():
                marks[one.edge, name] = mark, f"\nfits worse {word} it, by {number(rise)}"
    edges, most = used, min(_MOST_ROWS, _MOST_CELLS // len(shares) + 1)
    if len(used) > most:
        edges = sorted(used, key=lambda edge: -pvariance(values[edge]))[:most]
        notes = [*notes, f"Shown are the {most} of {len(used):,} edges that vary most."]
    edges = sorted(edges, key=lambda edge: -sum(values[edge]))

    def cell(edge: Edge, name: str) -> Cell:
        if (share := shares[name].get(edge)) is None:
            return Cell(None, "its models cannot have this edge" if shares[name] else "no model")
        mark, words = marks.get((edge, name), (None, ""))
        return Cell(share, f"share {percent(share)}{words}", mark)

    ordered = (edges[at] for at in cluster([values[edge] for edge in edges]).order)
    rows = {chain([edge]): [cell(edge, name) for name in shares] for edge in ordered}
    key = {"forced: fits worse without it": _plus, "forced: fits worse with it": _minus}
    return grid_figure("Edges by sample", columns, rows, scale, key if marks else {}, notes)


def shared_network(
    found: Cohort, shares: Shares, colours: Mapping[str, str], notes: Sequence[str]
) -> tuple[Figure, list[dict[str, Any]]]:
    """The edges in use, coloured by how they differ, and the index for the search for a node."""
    kinds = {
        edge: Look(1, "a difference that the data forces", ORANGE)
        for edge in (one.edge for one in found.differences)
    }
    for test in found.comparison.edges if found.comparison else ():
        confident = (test.confidence or 0) >= _CONFIDENT and test.difference >= _MAJORITY
        if test.higher and (test.differs or confident):
            how = "by the test" if test.differs else f"confidence {percent(_CONFIDENT)} or more"
            kinds[test.edge] = Look(1, f"more in {test.higher} ({how})", colours[test.higher])
    everywhere = Look(1, "in every sample", INK)
    others = Look(1, "in some samples", BLUE)
    rare = Look(1, "in a minority of each sample's models", GREY)
    fitted = [own for own in shares.values() if own]
    looks, key = {}, set()
    for edge in found.edges:
        if any(values := [own.get(edge, 0) for own in fitted]) or edge in kinds:
            having = sum(value >= _MAJORITY for value in values)
            usual = everywhere if having == len(values) else others if having else rare
            key.add(kind := kinds.get(edge, usual))
            words = f"{kind.words}; mean share {percent(fmean(values))}"
            gate = Gate(edge.target, (Input(edge.source, edge.sign),))
            looks[gate] = Look(fmean(values), words, kind.colour)
    network, setup = _merged(found)
    title = "The shared network"
    figure = network_figure(title, looks, network, setup, key=sorted(key), notes=notes)
    return figure, node_index(
        {gate: look.words for gate, look in looks.items()}, network, setup, {}
    )


def _merged(found: Cohort) -> tuple[Network, Setup]:
    """All the samples' nodes and paths, and all their cues and readouts."""
    networks = [result.problem.network for result in found.results.values()]
    setups = [result.family.setup for result in found.results.values()]

    def every(part: str) -> tuple[Any, ...]:
        return tuple(dict.fromkeys(one for setup in setups for one in getattr(setup, part)))

    nodes = tuple({node for network in networks for node in network.nodes})
    paths = {edge: some for network in networks for edge, some in network.paths.items()}
    roles = map(every, ("stimuli", "inhibitors", "readouts"))
    return Network((), nodes, paths=paths), Setup(*roles, treatments=every("treatments"))


def _minus(canvas: Canvas, x: float, y: float) -> None:
    canvas.box(x - 3.5, y - 1, 7, 2, ORANGE)


def _plus(canvas: Canvas, x: float, y: float) -> None:
    _minus(canvas, x, y)
    canvas.box(x - 1, y - 3.5, 2, 7, ORANGE)

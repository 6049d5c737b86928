"""A problem in result.json: its settings, network and data."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, replace
from decimal import Decimal
from typing import Any

from logicfit.formats.caspo import read_setup
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import Settings
from logicfit.values.dataset import Dataset
from logicfit.values.labels import label, parse_label
from logicfit.values.network import Edge, Network


def problem_record(problem: Problem) -> dict[str, Any]:
    """The keys from which `stored_problem` builds the problem again. Decimals become text."""
    return {
        "settings": asdict(problem.settings),
        "network": network_record(problem.network),
        "dataset": _dataset_record(problem.dataset),
    }


def stored_problem(content: Mapping[str, Any]) -> Problem:
    settings = Settings(**content["settings"])
    # The stored network is the compressed one, so a change to compression leaves old results alone.
    problem = compile_problem(
        stored_network(content["network"]),
        _stored_dataset(content["dataset"]),
        replace(settings, compress="none"),
    )
    return replace(problem, settings=settings)


def network_record(network: Network) -> dict[str, Any]:
    return {
        "nodes": network.nodes,
        "edges": network.edges,
        "gates": list(map(label, network.gates)),
        "paths": list(network.paths.items()),
        "costs": list(network.costs.items()),
    }


def stored_network(stored: Mapping[str, Any]) -> Network:
    paths = {
        Edge(*edge): tuple(tuple(map(Edge._make, chain)) for chain in chains)
        for edge, chains in stored["paths"]
    }
    costs = {Edge(*edge): Decimal(cost) for edge, cost in stored.get("costs", ())}
    gates = tuple(map(parse_label, stored["gates"]))
    return Network(stored["edges"], stored["nodes"], gates, paths, costs)


def _dataset_record(dataset: Dataset) -> dict[str, Any]:
    return {
        **dataset.setup.as_json(),
        "time": dataset.time,
        "steps": dataset.steps,
        "conditions": ["".join(map(str, condition)) for condition in dataset.conditions],
        "values": [" ".join("NA" if v is None else str(v) for v in row) for row in dataset.values],
    }


def _stored_dataset(stored: Mapping[str, Any]) -> Dataset:
    rows = (row.split() for row in stored["values"])
    return Dataset(
        read_setup(stored),
        tuple(tuple(map(int, condition)) for condition in stored["conditions"]),
        tuple(tuple(None if v == "NA" else Decimal(v) for v in row) for row in rows),
        None if stored["time"] is None else Decimal(stored["time"]),
        steps=tuple(stored.get("steps", ())),
    )

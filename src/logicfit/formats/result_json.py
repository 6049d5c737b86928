"""Families from files: caspo's lists of models, and the compact form in result.json."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from decimal import Decimal
from itertools import groupby, islice
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from logicfit.errors import CheckError, InputError
from logicfit.family.buckets import Bucket, sizer
from logicfit.family.family import Family
from logicfit.family.groups import Groups
from logicfit.formats.caspo import SetupSource, check_setup, read_json, read_networks, read_setup
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import TableSource
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import Settings
from logicfit.values.bits import members
from logicfit.values.dataset import Dataset
from logicfit.values.labels import label, parse_label
from logicfit.values.model import Gate
from logicfit.values.network import Edge, Network

FORMAT = 1
FamilySource: TypeAlias = Family | TableSource


def read_family(networks: FamilySource, setup: SetupSource | None = None) -> Family:
    """Load a family.

    Args:
        networks: A networks.csv or behaviors.csv, a frame with the same columns, a folder that
            `learn` wrote (even under `count`), or a Family.
        setup: A setup.json, its content or a Setup. By default, the one beside `networks`.
    """
    path = Path(networks).expanduser() if isinstance(networks, str | PathLike) else None
    if path and path.is_dir():
        path = path / ("result.json" if (path / "result.json").exists() else "networks.csv")
    if path and path.suffix == ".json":
        networks = restore(path)[2]
    if isinstance(networks, Family):
        if setup is None or (chosen := read_setup(setup)) == networks.setup:
            return networks
        check_setup(networks.candidates, chosen)
        # Which gates are idle depends on the readouts, so other readouts need the models listed.
        listed = [bucket.first(bucket.models) for bucket in networks.buckets]
        return Family(networks.candidates, chosen, listed, networks.complete)
    if setup is None and not (path and (setup := path.with_name("setup.json")).exists()):
        setup = None
    gates, rows = read_networks(path or networks)
    if setup is None:
        raise InputError("the models need a setup: give the setup.json that belongs to them")
    check_setup(gates, setup := read_setup(setup))
    size = sizer(gates)
    buckets = []
    for (mse, weight, inputs), run in groupby(rows, lambda r: (r.mse, r.weight, size(r.selection))):
        selections = [row.selection for row in run]
        buckets.append(Bucket(None, mse, inputs, len(selections), selections, weight))
    return Family(gates, setup, buckets, _marked_incomplete(path))


def _marked_incomplete(path: Path | None) -> bool | None:
    """False where the result.json beside a file says so. The file may be edited, so never True."""
    if path and (beside := path.with_name("result.json")).exists():
        content = read_json(beside)
        if isinstance(content, dict) and content.get("complete") is False:
            return False
    return None


def record(problem: Problem, family: Family, representatives: Sequence[int]) -> dict[str, Any]:
    """What result.json needs for `restore` to build the problem and the family again."""
    dataset = problem.dataset
    settings = asdict(problem.settings)
    return {
        "format": FORMAT,
        "settings": settings | {name: str(settings[name]) for name in ("fit", "fit_abs")},
        "network": network_record(problem.network),
        "dataset": {
            **asdict(dataset.setup),
            "time": None if dataset.time is None else str(dataset.time),
            "conditions": ["".join(map(str, condition)) for condition in dataset.conditions],
            "values": [" ".join("NA" if v is None else str(v) for v in r) for r in dataset.values],
        },
        "family": {
            "gates": list(map(label, family.candidates)),
            "most": max((bucket.size for bucket in family.buckets), default=0),
            "groups": [f"{selection:x}" for selection in representatives],
            "listed": [
                [str(bucket.error), bucket.mse, bucket.size, bucket.models]
                for bucket in (() if representatives else family.buckets)
            ],
        },
    }


def restore(path: FilePath) -> tuple[dict[str, Any], Problem, Family]:
    """The content of a result.json, with its problem and its family."""
    content = read_json(path)
    with expecting_result(path):
        if content["format"] > FORMAT:
            raise InputError(
                f"{path} is in format {content['format']}: upgrade logicfit to read it"
            )
        settings = Settings(**content["settings"])
        # The stored network is the compressed one.
        problem = compile_problem(
            stored_network(content["network"]),
            _dataset(content["dataset"]),
            replace(settings, compress="none"),
        )
        problem = replace(problem, settings=settings)
        stored = content["family"]
        if stored["groups"]:
            groups = Groups(problem, stored["most"])
            for selection in representatives(content, problem):
                groups.expand(selection)
            buckets = groups.buckets()
        else:
            buckets = _listed(Path(path).with_name("networks.csv"), stored["listed"], problem)
        family = Family(problem.candidates, problem.dataset.setup, buckets, content["complete"])
        if family.total != content["models"]:
            raise ValueError(f"it holds {family.total} models, not {content['models']}")
    return content, problem, family


def representatives(content: Mapping[str, Any], problem: Problem) -> Iterator[int]:
    """The stored model of each group, as a selection of the problem's candidates."""
    stored = content["family"]
    gates = list(map(parse_label, stored["gates"]))
    return _renumbered((int(digits, 16) for digits in stored["groups"]), gates, problem)


@contextmanager
def expecting_result(path: FilePath) -> Iterator[None]:
    """Report what a damaged or foreign result.json causes as bad input."""
    try:
        yield
    except InputError:
        raise
    except (LookupError, TypeError, ValueError, ArithmeticError, CheckError) as error:
        raise InputError(f"{path} is not a result as logicfit wrote it: {error!r}") from None


def network_record(network: Network) -> dict[str, Any]:
    """A network as result.json holds it."""
    return {
        "nodes": network.nodes,
        "edges": network.edges,
        "gates": list(map(label, network.gates)),
        "paths": list(network.paths.items()),
    }


def stored_network(stored: Mapping[str, Any]) -> Network:
    """The inverse of `network_record`."""
    paths = {
        Edge(*edge): tuple(tuple(map(Edge._make, chain)) for chain in chains)
        for edge, chains in stored["paths"]
    }
    return Network(
        stored["edges"], stored["nodes"], tuple(map(parse_label, stored["gates"])), paths
    )


def _dataset(stored: Mapping[str, Any]) -> Dataset:
    return Dataset(
        read_setup(stored),
        tuple(tuple(map(int, condition)) for condition in stored["conditions"]),
        tuple(
            tuple(None if v == "NA" else Decimal(v) for v in r.split()) for r in stored["values"]
        ),
        None if stored["time"] is None else Decimal(stored["time"]),
    )


def _listed(path: Path, scores: Sequence[Sequence[Any]], problem: Problem) -> list[Bucket]:
    if not scores:
        return []
    gates, rows = read_networks(path)
    selections = _renumbered((row.selection for row in rows), gates, problem)
    number = Decimal if problem.settings.discretization == "exact" else int
    buckets = []
    for error, mse, size, models in scores:
        some = list(islice(selections, models))
        buckets.append(Bucket(number(error), mse, size, len(some), some))
    return buckets


def _renumbered(
    selections: Iterable[int], gates: Sequence[Gate], problem: Problem
) -> Iterator[int]:
    if tuple(gates) == problem.candidates:
        return iter(selections)
    bits = {gate: 1 << number for number, gate in enumerate(problem.candidates)}
    return (sum(bits[gates[at]] for at in members(selection)) for selection in selections)

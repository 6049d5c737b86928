"""Strategies in caspo's files: strategies.csv and stats-strategies.csv."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import TextIO

from logicfit.formats.caspo import Columns
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import atomic, writing
from logicfit.messages import switched
from logicfit.workflows.control.strategies import Strategies, Strategy

FILES = ("strategies.csv", "stats-strategies.csv", "strategies.json", "strategy-samples.csv")


def save_strategies(found: Strategies, folder: FilePath) -> list[Path]:
    """Write caspo's two files, and the summary that says whether they are complete.

    For a cohort, a further table says in which samples each strategy works.
    """
    paths = [Path(folder, name) for name in FILES]
    with (
        writing(folder, FILES, found.fingerprint),
        atomic(paths[0]) as table,
        atomic(paths[1]) as statistics,
        atomic(paths[2]) as summary,
    ):
        write_strategies(found, table)
        write_statistics(found, statistics)
        print(json.dumps(found.summary()), file=summary)
        if found.samples:
            rows = (
                [as_text(_spelled(strategy)), *(int(name in names) for name in found.samples)]
                for strategy, names in zip(found.strategies, found.works_in, strict=True)
            )
            write_rows(["strategy", *map(as_text, found.samples)], rows, paths[3])
    return paths if found.samples else paths[:3]


def _spelled(strategy: Strategy) -> str:
    return ", ".join(switched(node, sign) for node, sign in strategy.items())


def write_strategies(found: Strategies, file: TextIO) -> None:
    """One row for each strategy: 1 where it forces a node on, -1 off, and 0 where it does not."""
    # A table needs columns even where nothing is forced, so the goals stand in.
    nodes = found.nodes or sorted({node for one in found.scenarios for node in one.goals})
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(f"TR:{node}" for node in nodes)
    writer.writerows([strategy.get(node, 0) for node in nodes] for strategy in found.strategies)


def write_statistics(found: Strategies, file: TextIO) -> None:
    """The frequency of each forced value, and those that always go with it or take its place."""
    shares = found.frequencies()
    labels = [f"{node}={sign}" for node, sign in shares]
    columns = Columns(len(shares))
    columns.see(
        "".join("01"[fact in strategy.items()] for fact in shares) for strategy in found.strategies
    )
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(["intervention", "frequency", "inclusive", "exclusive"])
    for at, share in enumerate(shares.values()):
        partners = ([], []) if share == 1 else columns.partners(at)
        cells = (as_text(";".join(labels[other] for other in some)) for some in partners)
        writer.writerow([as_text(labels[at]), share, *cells])

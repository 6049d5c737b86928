"""Designs in caspo's file, designs.csv."""

from __future__ import annotations

import csv
import json
from pathlib import Path
from typing import TextIO

from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic
from logicfit.workflows.design.designs import Designs

FILES = ("designs.csv", "designs.json")


def save_designs(found: Designs, folder: FilePath) -> list[Path]:
    """Write caspo's file, and the summary that says whether it is complete."""
    paths = [Path(folder, name) for name in FILES]
    with atomic(paths[0]) as table, atomic(paths[1]) as summary:
        write_designs(found, table)
        print(json.dumps(found.summary()), file=summary)
    return paths


def write_designs(found: Designs, file: TextIO) -> None:
    """One row for each experiment: its design, its cues, and the pairs that it tells apart."""
    setup = found.setup
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(
        [
            "id",
            *setup.headers,
            *(f"DIF:{name}" for name in setup.readouts),
            "pairs",
        ]
    )
    writer.writerows(
        [number, *experiment.condition, *experiment.differences.values(), experiment.pairs]
        for number, design in enumerate(found.designs)
        for experiment in design.experiments
    )

"""Designs in caspo's file, designs.csv."""

from __future__ import annotations

import json
from pathlib import Path

from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import atomic, writing
from logicfit.workflows.design.designs import Designs

FILES = ("designs.csv", "designs.json")


def save_designs(found: Designs, folder: FilePath) -> list[Path]:
    """Write caspo's file, and the summary that says whether it is complete."""
    paths = [Path(folder, name) for name in FILES]
    with writing(folder, FILES, found.fingerprint or "unknown"), atomic(paths[1]) as summary:
        write_rows(*found.table(), paths[0])
        print(json.dumps(found.summary()), file=summary)
    return paths

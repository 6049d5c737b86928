"""A learning problem as files, and the arguments with which a command reads it back."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif
from logicfit.formats.treatments import write_treatments
from logicfit.problem.settings import Settings
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network

PROBLEM_FILES = _NETWORK, _DATA, _TREATMENTS = "pkn.sif", "data.csv", "treatments.csv"


def write_problem(network: Network, dataset: Dataset, folder: Path) -> list[Path]:
    """Write the network, the data and any treatments, and give their paths."""
    write_sif(network, folder / _NETWORK)
    write_midas(dataset, folder / _DATA)
    if not dataset.setup.treatments:
        return [folder / _NETWORK, folder / _DATA]
    write_treatments(dataset.setup.treatments, folder / _TREATMENTS)
    return [folder / name for name in PROBLEM_FILES]


def problem_arguments(dataset: Dataset, folder: Path) -> list[str]:
    """The first arguments of a command that reads what `write_problem` wrote."""
    return [
        str(folder / _NETWORK),
        str(folder / _DATA),
        *(["all"] if dataset.setup.times else []),
        *([f"--treatments={folder / _TREATMENTS}"] if dataset.setup.treatments else []),
    ]


def settings_arguments(settings: Settings) -> Iterator[str]:
    """The options of `compare` for the settings that are not at their defaults."""
    plain = asdict(Settings())
    for name, value in asdict(settings).items():
        flag = name.replace("_", "-")
        if value == plain[name]:
            continue
        if name == "constraints":
            yield from (f"--constraint={json.dumps(constraint)}" for constraint in value)
        elif isinstance(value, bool):
            yield f"--{flag}" if value else f"--no-{flag}"
        elif isinstance(value, dict):
            yield from (f"--{flag}={k}={v}" for k, v in value.items() if v != plain[name][k])
        else:
            yield from (f"--{flag}={v}" for v in (value if isinstance(value, tuple) else [value]))

import json
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from logicfit.cli.main import main


@pytest.fixture(scope="session")
def shared():
    """The folder of public data sets and benchmarks, which is no part of the project."""
    folder = Path(__file__).parents[2] / "shared"
    if not (folder / "data").is_dir():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the public data sets are not beside this checkout")
    return folder


@dataclass
class Ran:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli(capsys):
    """Run a `logicfit` command in this process."""

    def run(*words):
        try:
            status = main([str(word) for word in words])
        except SystemExit as stop:
            status = stop.code
        return Ran(status, *capsys.readouterr())

    return run

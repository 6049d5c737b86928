"""Plugins installed as a user's would be: in a folder on the path, found by their entry points."""

import os
import subprocess
import sys
from pathlib import Path


def install(folder, points):
    """Make a folder a distribution that offers each module under its backend's name."""
    info = folder / "plugins_under_test-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: plugins-under-test\nVersion: 1\n")
    lines = "".join(f"{name} = {module}\n" for name, module in points.items())
    (info / "entry_points.txt").write_text(f"[logicfit]\n{lines}")


def offering(module, kind):
    """The text of a plugin that offers a class of another module."""
    return (
        f"from logicfit import hookimpl\nfrom {module} import {kind}\n"
        f"@hookimpl\ndef logicfit_backend(): return {kind}\n"
    )


def run_module(folder, *words):
    """Run `python -m` with the folder's plugins installed."""
    path = os.pathsep.join([str(folder), str(Path(__file__).parent)])
    return subprocess.run(
        [sys.executable, "-m", *map(str, words)],
        cwd=folder,
        env=os.environ | {"PYTHONPATH": path},
        capture_output=True,
        text=True,
        check=False,
    )

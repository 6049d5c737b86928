"""The options of every command that runs on an executor."""

from __future__ import annotations

import argparse


def add_worker_options(parser: argparse.ArgumentParser, default: str = "one a core") -> None:
    """`--jobs` and `--scheduler`, the arguments of `executor`."""
    where = parser.add_argument_group("the workers").add_mutually_exclusive_group()
    where.add_argument(
        "--jobs", metavar="N", type=int, help=f"local processes (default: {default})"
    )
    where.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")

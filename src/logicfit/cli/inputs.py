"""The arguments of every command that reads a network and data."""

from __future__ import annotations

import argparse
from typing import Any

from logicfit.errors import InputError


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("network", metavar="PKN", help="the network: SIF, SBML-qual or .bnet")
    parser.add_argument("data", metavar="DATA", help="the data in MIDAS form: CSV, TSV or .xlsx")
    add_reading_arguments(parser)


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """What follows the two files."""
    parser.add_argument(
        "time", metavar="TIME", nargs="?", help="the time point, if there are several after 0"
    )
    group = parser.add_argument_group("reading the data")
    group.add_argument("--cell-line", metavar="NAME", help="the cell line, if there are several")
    group.add_argument(
        "--rename",
        metavar="OLD=NEW",
        type=_renaming,
        action="append",
        default=[],
        help="read the data's name OLD as the network's node NEW (repeatable)",
    )
    group.add_argument(
        "--ignore",
        metavar="NAME",
        action="append",
        default=[],
        help="leave out a cue, a readout, or the column with this header (repeatable)",
    )


def input_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments as the keywords of `read_inputs`."""
    rename: dict[str, str] = {}
    for old, new in args.rename:
        if rename.setdefault(old, new) != new:
            raise InputError(f"--rename gives {old} two names: {rename[old]} and {new}")
    return {
        "network": args.network,
        "data": args.data,
        "time": args.time,
        "cell_line": args.cell_line,
        "rename": rename,
        "ignore": tuple(args.ignore),
    }


def _renaming(text: str) -> tuple[str, str]:
    old, _, new = map(str.strip, text.partition("="))
    if not (old and new):
        raise argparse.ArgumentTypeError(f"expected OLD=NEW, not {text!r}")
    return old, new

"""The arguments of every command that reads a network and data."""

from __future__ import annotations

import argparse
import os
from typing import Any

from logicfit.errors import InputError


def add_input_arguments(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    add_reading_arguments(parser)


def add_file_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network", metavar="PKN", help="the network: SIF, an edge table, SBML-qual or .bnet"
    )
    parser.add_argument("data", metavar="DATA", help="MIDAS or tidy data: CSV, TSV or .xlsx")


def add_reading_arguments(parser: argparse.ArgumentParser) -> None:
    """What follows the two files."""
    parser.add_argument(
        "time",
        metavar="TIME",
        nargs="?",
        help="if there are several times after 0: one of them, a list such as 30,180, or all",
    )
    group = parser.add_argument_group("reading the data")
    group.add_argument(
        "--cell-line",
        metavar="NAME",
        action="append",
        default=[],
        help="the cell line, if there are several",
    )
    group.add_argument(
        "--rename",
        metavar="OLD=NEW|FILE",
        type=_renaming,
        action="append",
        default=[],
        help="read the data's name OLD as the network's node NEW, or take such pairs from"
        " a table (repeatable)",
    )
    add_naming_options(group)
    group.add_argument(
        "--rest",
        choices=("auto", "always", "never"),
        help="when the rows of time 0 count as untreated cells (default auto: where the chosen"
        " time has no untreated row)",
    )


def add_naming_options(group: argparse._ActionsContainer) -> None:
    """The options that every command which reads a header of data has."""
    group.add_argument(
        "--ignore",
        metavar="NAME",
        action="append",
        default=[],
        help="leave out a cue, a readout, or the column with this header (repeatable)",
    )
    group.add_argument(
        "--treatments",
        metavar="FILE",
        help="what drugs and mutations do: a table of treatment, target and effect",
    )


def input_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The arguments as the keywords of `read_inputs`."""
    return {"network": args.network, "data": args.data, **reading_keywords(args)}


def reading_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """The time and the reading options that were given. Empty if none was."""
    lines = list(dict.fromkeys(args.cell_line))
    if len(lines) > 1:
        raise InputError(
            f"--cell-line is given for {' and '.join(lines)}, and cell lines are never pooled."
            " Choose one, or use `logicfit cohort` to fit each"
        )
    keywords = {
        "time": args.time,
        "cell_line": lines[0] if lines else None,
        "rename": args.rename or None,
        "ignore": tuple(args.ignore) or None,
        "rest": args.rest,
        "treatments": args.treatments,
    }
    return {key: value for key, value in keywords.items() if value is not None}


def _renaming(text: str) -> dict[str, str] | str:
    if os.path.exists(os.path.expanduser(text)):
        return text
    old, _, new = map(str.strip, text.partition("="))
    if not (old and new):
        raise argparse.ArgumentTypeError(f"expected OLD=NEW or a file that exists, not {text!r}")
    return {old: new}

"""Draft the table for --rename, from the network's names that the data's nearly match."""

from __future__ import annotations

import argparse

from logicfit.cli.inputs import add_file_arguments, add_naming_options
from logicfit.cli.output import add_json_option, announce_written, show
from logicfit.cli.progress import progress_line
from logicfit.workflows.match.match import match


def configure(parser: argparse.ArgumentParser) -> None:
    add_file_arguments(parser)
    parser.add_argument(
        "--out", metavar="FILE", help="the CSV file to write, to check and then give to --rename"
    )
    add_naming_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line("comparing the names"):
        draft = match(
            args.network, args.data, args.out, ignore=args.ignore, treatments=args.treatments
        )
    show(args, draft.summary(), str(draft))
    announce_written([args.out] if args.out else [])
    return 0

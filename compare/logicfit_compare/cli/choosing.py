"""What `compare` and `fuzz` share."""

from __future__ import annotations

import argparse

from logicfit.cli.settings import add_set_option


def add_backends_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the solvers")
    group.add_argument(
        "--backends",
        metavar="A,B,...",
        help="names, each with any options of its own, as in asp,ilp,ilp:solver=highs"
        " (default: all that can run)",
    )
    add_set_option(group, "every backend that has it")


def exit_status(agree: bool | None, interrupted: bool) -> int:
    return 130 if interrupted else {True: 0, False: 1, None: 3}[agree]

"""Test the backends against brute force on seeded random problems, and shrink what fails.

It exits with 0 if all agree, 1 on a failure, and 3 if a run passed its time limit.
"""

from __future__ import annotations

import argparse

import logicfit_compare
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.workers import add_worker_options
from logicfit.testing.features import FEATURES
from logicfit_compare.cli.choosing import add_backends_options, exit_status


def configure(parser: argparse.ArgumentParser) -> None:
    add_backends_options(parser)
    for name, default, told in (
        ("instances", 100, "how many problems"),
        ("seed", 0, "the seed of the first problem. Each later one adds 1"),
        ("models", 2000, "the most models that a problem has, in its family or not"),
        ("max-failures", 1, "stop at this many, 0 for never"),
        ("threads", 1, "threads for each solver"),
    ):
        told += " (default: %(default)s)"
        parser.add_argument(f"--{name}", metavar="N", type=int, default=default, help=told)
    parser.add_argument(
        "--features",
        metavar="A,B,...",
        default=FEATURES,
        help=f"what a problem may have (default: all of {', '.join(FEATURES)})",
    )
    parser.add_argument(
        "--time-limit", metavar="SECONDS", type=float, default=60, help="for each run (default: 60)"
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        default="fuzz-failures",
        help="where each failure gets a folder (default: %(default)s)",
    )
    add_worker_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line() as say:
        found = logicfit_compare.fuzz(
            args.instances,
            seed=args.seed,
            backends=args.backends,
            options=dict(args.set),
            models=args.models,
            features=args.features,
            max_failures=args.max_failures,
            time_limit=args.time_limit,
            threads=args.threads,
            jobs=args.jobs,
            scheduler=args.scheduler,
            out=args.out,
            progress=lambda done, bad: say(f"{done:,} of {args.instances:,} tried, {bad:,} failed"),
        )
    notify(found.notices)
    show(args, found.summary(), str(found))
    return exit_status(found.agree, found.interrupted)

"""Learn each cell line or sample, and find what differs between them."""

from __future__ import annotations

import argparse
import os
import re
from pathlib import Path

from logicfit.cli import settings
from logicfit.cli.cohort_text import describe
from logicfit.cli.inputs import add_reading_arguments, reading_keywords
from logicfit.cli.learn_text import infeasibility
from logicfit.cli.output import add_json_option, conclude, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.workers import add_worker_options
from logicfit.errors import InputError
from logicfit.workflows.cohort.cohort import PERMUTATIONS, REPLICATES, cohort
from logicfit.workflows.cohort.saving import FILES, PAGE
from logicfit.workflows.learn.storage import prepare_result

_TIME = re.compile(r"all|[\d.][\d.,\s]*[a-z]{0,7}", re.IGNORECASE)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "--time-limit holds for each sample. Repeat --cell-line to take only some of the samples."
    )
    parser.add_argument("network", metavar="PKN", help="the network, as for `learn`")
    parser.add_argument(
        "data", metavar="DATA", nargs="+", help="one table with all the samples, or several tables"
    )
    add_reading_arguments(parser)
    settings.add_problem_options(parser)
    settings.add_tolerance_options(parser)
    settings.add_backend_options(parser)
    settings.add_run_options(parser, each="sample and step")
    add_worker_options(parser)
    group = parser.add_argument_group("the comparison")
    group.add_argument(
        "--joint", action="store_true", help="also choose the models that share the most"
    )
    scope = group.add_mutually_exclusive_group()
    scope.add_argument("--one", action="store_true", help="stop at one optimum for each sample")
    scope.add_argument("--count", action="store_true", help="write no list of a sample's models")
    group.add_argument(
        "--evidence",
        action=argparse.BooleanOptionalAction,
        help="find the differences that the data forces (default: on, unless --one)",
    )
    group.add_argument(
        "--groups", metavar="FILE", help="test which edges differ: a table of sample and group"
    )
    group.add_argument(
        "--permutations",
        metavar="N",
        type=int,
        default=PERMUTATIONS,
        help="the most permutations that the test tries (default: %(default)s)",
    )
    group.add_argument(
        "--bootstrap",
        metavar="N",
        type=int,
        help="rate the differences between two groups by N replicates (default:"
        f" {REPLICATES} with one sample on each side, and otherwise 0)",
    )
    group = parser.add_argument_group("the answer")
    group.add_argument(
        "--out",
        metavar="DIR",
        help="write each sample's result, the tables and the report here. A stopped run resumes",
    )
    group.add_argument(
        "--report",
        metavar="FILE",
        nargs="?",
        const=True,
        help=f"write the HTML report (default: {PAGE}, in DIR if there is one)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    *others, last = args.data
    if others and args.time is None and _TIME.fullmatch(last) and not os.path.isfile(last):
        args.data, args.time = others, last
    samples, args.cell_line = args.cell_line, []
    own = [Path(args.out, name).expanduser() for name in FILES if args.out]
    page = Path(args.out or ".", PAGE) if args.report is True else args.report
    if page and own and Path(page).expanduser().resolve() == own[-1].resolve():
        page = None
    if page:
        prepare_result(None, [args.network, *args.data, args.groups], also=[page, *own])
    with progress_line("reading") as say:
        found = cohort(
            args.network,
            args.data,
            **reading_keywords(args),
            **settings.settings_keywords(args),
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            samples=samples,
            joint=args.joint,
            one=args.one,
            count=args.count,
            evidence=args.evidence,
            groups=args.groups,
            permutations=args.permutations,
            bootstrap=args.bootstrap,
            out=args.out,
            jobs=args.jobs,
            scheduler=args.scheduler,
            progress=say,
        )
        if page:
            found.report(page)
    notify(found.notices)
    show(args, found.summary(), describe(found))
    written = [*filter(Path.exists, own), *["a folder for each sample"] * bool(own)]
    status = conclude(args, found.stopped, written + [page] * bool(page))
    for name, result in found.results.items():
        if result.conflict:
            raise InputError(f"sample {name}: {infeasibility(result.conflict, result.stopped)}")
    return status

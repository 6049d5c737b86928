"""Write an HTML page with the evidence, the network and the fit of a learned family."""

from __future__ import annotations

import argparse

import logicfit
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.progress import progress_line


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="a folder that `learn --out` wrote")
    parser.add_argument("--out", metavar="FILE", help="the page (default: report.html in DIR)")
    parser.add_argument("--figures", metavar="DIR", help="also write each figure here")
    parser.add_argument(
        "--format", choices=("svg", "png", "pdf"), help="the figures' format (default: svg)"
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=float,
        help="the most time to spend on finding behaviors, and again on solving (default: 5)",
    )
    parser.add_argument(
        "--solve",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="run the solver for the evidence and the front, where DIR does not hold them",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    from logicfit.workflows.report.report import result_folder

    if args.format and not args.figures:
        raise logicfit.InputError("--format is that of the figures, so give --figures DIR too")
    page = args.out or result_folder(args.folder) / "report.html"
    limit = {} if args.time_limit is None else {"time_limit": args.time_limit}
    with progress_line() as say:
        made = logicfit.report(args.folder, page, solve=args.solve, progress=say, **limit)
    saved = made.save_figures(args.figures, args.format or "svg") if args.figures else []
    figures = list(map(str, saved))
    notify(made.notices)
    summary = {"report": str(page), "figures": figures, "notices": made.notices}
    show(args, summary, f"Wrote {', '.join([str(page), *figures])}")
    return 0

"""Learn every model that fits the data best, or nearly best."""

from __future__ import annotations

import argparse
from pathlib import Path

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.learn_text import advise_time_limit, announce, describe, infeasibility, so_far
from logicfit.cli.output import add_json_option, conclude, show
from logicfit.cli.progress import progress_line
from logicfit.errors import InputError
from logicfit.formats.inputs import Inputs
from logicfit.problem.problem import Problem
from logicfit.workflows.learn.learn import learn


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    settings.add_problem_options(parser)
    settings.add_tolerance_options(parser)
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    group = parser.add_argument_group("the answer")
    scope = group.add_mutually_exclusive_group()
    scope.add_argument("--one", action="store_true", help="stop at one optimum")
    scope.add_argument(
        "--count", action="store_true", help="count the family and its gates, without listing it"
    )
    group.add_argument("--behaviors", action="store_true", help="also find the distinct behaviors")
    group.add_argument(
        "--max-models",
        metavar="N",
        type=int,
        help="stop past N models and list the best N, or with 0 list all however many they are"
        " (default: keep the whole family, and list it if the file is not too large)",
    )
    group.add_argument(
        "--no-local-search",
        dest="local_search",
        action="store_false",
        help="never fall back on local search, so that every model is the solver's own",
    )
    group.add_argument("--out", metavar="DIR", help="write result.json and caspo's files here")
    group.add_argument(
        "--report",
        metavar="FILE",
        nargs="?",
        const=True,
        help="write an HTML report (default: report.html, in DIR if there is one)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    page = Path(args.out or ".", "report.html") if args.report is True else args.report
    if args.out or page:
        from logicfit.workflows.learn.storage import prepare_result, save

        tables = [args.treatments, *(one for one in args.rename if isinstance(one, str))]
        prepare_result(args.out, [args.network, args.data, *filter(None, tables)], also=[page])

    def on_read(inputs: Inputs, problem: Problem) -> None:
        announce(inputs, problem)
        if args.time_limit is None:
            advise_time_limit(problem)

    with progress_line() as say:
        result = learn(
            **input_keywords(args),
            **settings.settings_keywords(args),
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            one=args.one,
            count=args.count,
            behaviors=args.behaviors,
            max_models=args.max_models,
            local_search=args.local_search,
            on_read=on_read,
            progress=lambda progress: say(so_far(progress)),
        )
    written = save(result, args.out) if args.out else []
    if args.json:
        show(args, result.summary(), "")
    elif not result.conflict:
        print(describe(result), flush=True)
    if page and result.family:
        from logicfit.workflows.report.report import report

        with progress_line() as say:
            report(result, page, progress=say)
        written.append(Path(page))
    status = conclude(args, result.stopped, written)
    if result.conflict:
        raise InputError(infeasibility(result.conflict, result.stopped))
    return status

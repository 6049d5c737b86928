"""Write the problem for another solver, or a model or a family for another tool.

A problem takes PKN DATA [TIME], and is written as asp, lp (CPLEX LP), mps, wcnf, wcnf-old or opb.
A model takes NETWORKS [SETUP], and is written as sbml, bnet, sif, dot or maboss. With --format
cytoscape, a folder that `learn` wrote gives two tables in the folder --out. Without --format the
suffix of FILE decides, and .lp means ASP.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from logicfit.cli.inputs import add_reading_arguments, input_keywords, reading_keywords
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.settings import add_problem_options, settings_keywords
from logicfit.errors import InputError
from logicfit.messages import count
from logicfit.problem.settings import Settings
from logicfit.workflows.export.choosing import caveats, choose_model
from logicfit.workflows.export.export import PROBLEM_FORMATS, SUFFIXES, export
from logicfit.workflows.export.model_files import (
    MODEL_FORMATS,
    model_format,
    protect,
    write_chosen,
)


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "network", metavar="PKN|NETWORKS", help="the network, or networks.csv or its folder"
    )
    parser.add_argument(
        "data",
        metavar="DATA|SETUP",
        nargs="?",
        help="the data, or setup.json (default: beside NETWORKS)",
    )
    add_reading_arguments(parser)
    parser.add_argument("--out", metavar="FILE", required=True, help="the file to write")
    parser.add_argument(
        "--format",
        type=str.lower,
        choices=(*PROBLEM_FORMATS, *MODEL_FORMATS, "cytoscape"),
        help="(default: from the suffix, where .lp means asp)",
    )
    parser.add_argument(
        "--model", metavar="N", type=int, help="which model, from 1 (default: the first)"
    )
    parser.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=float,
        help="for cytoscape: the most time to spend on the edges' evidence (default: 30)",
    )
    add_problem_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    suffix = Path(args.out).suffix.lower()
    chosen = args.format or SUFFIXES.get(suffix) or suffix[1:]
    has_data = args.data is not None and not args.data.endswith(".json")
    learned = chosen in (*MODEL_FORMATS, "cytoscape") or not has_data
    if chosen in PROBLEM_FORMATS or not learned:
        _problem(args, has_data)
    elif has_data or reading_keywords(args) or Settings(**settings_keywords(args)) != Settings():
        raise InputError(
            "this format holds one model or a family. It takes what `learn --out` wrote, and none"
            f" of a problem's options. A problem's formats are {', '.join(PROBLEM_FORMATS)}"
        )
    elif chosen == "cytoscape":
        _tables(args)
    else:
        _model(args)
    return 0


def _problem(args: argparse.Namespace, has_data: bool) -> None:
    if not has_data or args.model is not None:
        raise InputError(
            "this format holds a problem, which takes PKN DATA [TIME] and no --model."
            f" A model's formats are {', '.join(MODEL_FORMATS)}"
        )
    with progress_line("compiling") as say:
        exported = export(
            **input_keywords(args),
            **settings_keywords(args),
            out=args.out,
            format=args.format,
            progress=lambda lines: say(f"{lines:,} lines written"),
        )
    notify(exported.inputs.notices)
    if exported.format == "asp" and not args.format and args.out.lower().endswith(".lp"):
        notify([".lp means ASP, for clingo. For the LP format of ILP solvers, add --format lp"])
    kind, gates = PROBLEM_FORMATS[exported.format], count(len(exported.gates), "candidate gate")
    show(args, exported.summary(), f"Wrote {args.out}: {kind}, {gates}\n{exported.formula}")


def _model(args: argparse.Namespace) -> None:
    format = model_format(args.out, args.format)
    protect(args.out, args.network, args.data)
    with progress_line("reading"):
        chosen = choose_model(args.network, args.data, 1 if args.model is None else args.model)
    renamed = write_chosen(chosen, args.out, format)
    notify(chosen.notices)
    notify(f"the format cannot hold the name {old}, so it is {new}" for old, new in renamed.items())
    summary = {
        "model": chosen.number,
        "models": chosen.models,
        "status": chosen.status,
        "complete": chosen.complete,
        "gates": list(map(str, chosen.model)),
        "renamed": renamed,
    }
    also = f" and {Path(args.out).with_suffix('.cfg')}" if format == "maboss" else ""
    show(args, summary, f"Wrote {args.out}{also}: {chosen.title}")


def _tables(args: argparse.Namespace) -> None:
    from logicfit.workflows.export.tables import EVIDENCE_SECONDS, write_tables
    from logicfit.workflows.learn.storage import read_result

    if args.data or args.model is not None:
        raise InputError("the tables are of a whole result, so they take no SETUP and no --model")
    seconds = EVIDENCE_SECONDS if args.time_limit is None else args.time_limit
    with progress_line("weighing the evidence for each edge"):
        result = read_result(args.network)
        paths = list(map(str, write_tables(result, args.network, args.out, seconds)))
    notify(caveats(result.status, result.complete))
    summary = {"files": paths, "status": result.status, "complete": result.complete}
    show(args, summary, f"Wrote {' and '.join(paths)}")

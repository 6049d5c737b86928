"""Write the compiled problem for another solver, or one model for another tool.

A problem takes PKN DATA [TIME], and is written as asp, lp (CPLEX LP), mps or wcnf. A model takes
NETWORKS [SETUP], and is written as sbml, bnet, sif or dot. Without --format the suffix of FILE
decides, and .lp means ASP.
"""

from __future__ import annotations

import argparse
from pathlib import Path

from logicfit.cli.inputs import add_reading_arguments, input_keywords, reading_keywords
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.settings import add_problem_options, settings_keywords
from logicfit.errors import InputError
from logicfit.formats.common.writing import refuse_overwriting
from logicfit.formats.result_json import read_family
from logicfit.messages import count
from logicfit.problem.settings import Settings
from logicfit.workflows.export.export import PROBLEM_FORMATS, SUFFIXES, export
from logicfit.workflows.export.model_files import MODEL_FORMATS, export_model
from logicfit.workflows.learn.storage import FILES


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
        choices=(*PROBLEM_FORMATS, *MODEL_FORMATS),
        help="(default: from the suffix, where .lp means asp)",
    )
    parser.add_argument(
        "--model", metavar="N", type=int, help="which model, from 1 (default: the first, the best)"
    )
    add_problem_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    suffix = Path(args.out).suffix.lower()
    chosen = args.format or SUFFIXES.get(suffix) or suffix[1:]
    has_data = args.data is not None and not args.data.endswith(".json")
    if chosen in PROBLEM_FORMATS or (has_data and chosen not in MODEL_FORMATS):
        _problem(args, has_data)
    else:
        _model(args, has_data)
    return 0


def _problem(args: argparse.Namespace, has_data: bool) -> None:
    if not has_data or args.model is not None:
        raise InputError(
            "this format holds a problem, which takes PKN DATA [TIME] and no --model."
            f" A model's formats are {', '.join(MODEL_FORMATS)}"
        )
    exported = export(
        **input_keywords(args), **settings_keywords(args), out=args.out, format=args.format
    )
    notify(exported.inputs.notices)
    if exported.format == "asp" and not args.format and args.out.lower().endswith(".lp"):
        notify([".lp means ASP, for clingo. For the LP format of ILP solvers, add --format lp"])
    kind, gates = PROBLEM_FORMATS[exported.format], count(len(exported.gates), "candidate gate")
    show(args, exported.summary(), f"Wrote {args.out}: {kind}, {gates}\n{exported.formula}")


def _model(args: argparse.Namespace, has_data: bool) -> None:
    reading = reading_keywords(args)
    if has_data or reading or Settings(**settings_keywords(args)) != Settings():
        raise InputError(
            "this format holds one model, which takes what `learn --out` wrote and none of a"
            f" problem's options. A problem's formats are {', '.join(PROBLEM_FORMATS)}"
        )
    source = Path(args.network).expanduser()
    folder = source if source.is_dir() else source.parent
    refuse_overwriting([args.out], [source, args.data, *(folder / name for name in FILES)])
    family = read_family(args.network, args.data)
    number = 1 if args.model is None else args.model
    if not 1 <= number <= family.total:
        has = count(family.total, "model")
        raise InputError(f"there is no model {number}: {args.network} has {has}, numbered from 1")
    model = family[number - 1]
    renamed = export_model(model, args.out, args.format, family.setup)
    notify(f"the format cannot hold the name {old}, so it is {new}" for old, new in renamed.items())
    summary = {"model": number, "gates": list(map(str, model)), "renamed": renamed}
    show(args, summary, f"Wrote {args.out}: model {number:,} of {family.total:,}")

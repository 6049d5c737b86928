"""Run several backends on one problem, and check that their answers agree.

It exits with 0 if they agree, 1 if one is shown to be wrong, and 3 if a run stopped early.
"""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import logicfit_compare
from logicfit import InputError, Settings
from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords, reading_keywords
from logicfit.cli.output import add_json_option, announce_written, notify, show
from logicfit.cli.progress import progress_line
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit_compare.cli.choosing import add_backends_options, exit_status

if TYPE_CHECKING:
    from logicfit_compare import Comparison

_FILE = "comparison.json"

# For each kind of problem, the options that only it takes. They are None unless given.
_OWN = {
    "learn": ("one", "count", "behaviors", "max_models"),
    "design": ("stimuli", "inhibitors", "nexp", "allowed", "relax", "max_designs"),
    "control": ("allow_constraints", "allow_goals"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_backends_options(parser)
    settings.add_problem_options(parser)
    settings.add_tolerance_options(parser)
    settings.add_run_options(parser, each="backend")
    parser.add_argument(
        "--constraint",
        dest="constraints",
        metavar="JSON",
        type=json.loads,
        action="append",
        help="a `Constraint` as `fuzz` prints it (repeatable)",
    )
    flag: dict[str, Any] = {"action": "store_true", "default": None}
    number: dict[str, Any] = {"metavar": "N", "type": int}
    group = parser.add_argument_group("what to compare")
    scope = group.add_mutually_exclusive_group()
    scope.add_argument("--one", **flag, help="the optimum's error and size only")
    scope.add_argument("--count", **flag, help="families of any size, in compact form")
    group.add_argument("--behaviors", **flag, help="the behaviors too")
    group.add_argument("--max-models", **number, help="stop a run past this many (as in learn)")
    kind = group.add_mutually_exclusive_group()
    for name, files in ("design", "NETWORKS SETUP"), ("control", "NETWORKS SCENARIOS"):
        told = f"the answers of `logicfit {name}`. The two files are then {files}"
        kind.add_argument(f"--{name}", dest="kind", action="store_const", const=name, help=told)
    group = parser.add_argument_group("with --design, as in `logicfit design`")
    for cues in "stimuli", "inhibitors":
        group.add_argument(f"--{cues}", **number, help=f"the most {cues} in each experiment")
    group.add_argument("--nexp", **number, help="the most experiments in a design")
    group.add_argument("--max-designs", **number, help="the most designs to list")
    group.add_argument("--list", dest="allowed", metavar="FILE", help="the experiments allowed")
    group.add_argument("--relax", **flag, help="if not all pairs can be told apart, the most")
    group = parser.add_argument_group("with --control, as in `logicfit control`, and --size")
    for nodes in "constraint", "goal":
        group.add_argument(f"--allow-{nodes}s", **flag, help=f"{nodes} nodes may be forced too")
    parser.add_argument("--out", metavar="DIR", help=f"write {_FILE} here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    kind = args.kind or "learn"
    _refuse_others_options(args, kind)
    if kind == "learn" and Path(args.network).expanduser().is_dir():
        raise InputError(
            f"{args.network} is a folder. `compare` takes a network and data, and checks that"
            " solvers agree on them. To see how the models of cell lines or samples differ, use"
            " `logicfit cohort PKN DATA`"
        )
    if args.out:
        (path,) = reserve_folder(args.out, [_FILE], [args.network, args.data])
    with progress_line() as say:
        found = _compare(args, kind, lambda label: say(f"running {label}"))
    notify(found.notices)
    show(args, found.summary(), str(found))
    if args.out:
        with writing(args.out, [_FILE]), atomic(path) as file:
            print(json.dumps(found.summary(), indent=1), file=file)
        announce_written([path])
    return exit_status(found.agree, found.interrupted)


def _compare(args: argparse.Namespace, kind: str, on_start: Callable[[str], None]) -> Comparison:
    keywords = {
        "backends": args.backends,
        "options": dict(args.set),
        "on_start": on_start,
        **settings.run_keywords(args),
        **_given(args, kind),
    }
    if kind == "design":
        return logicfit_compare.compare_design(args.network, args.data, **keywords)
    if kind == "control":
        size = _strategy_size(args)
        return logicfit_compare.compare_control(args.network, args.data, size=size, **keywords)
    return logicfit_compare.compare(
        **input_keywords(args), **settings.settings_keywords(args), **keywords
    )


def _given(args: argparse.Namespace, kind: str) -> dict[str, Any]:
    return {name: value for name in _OWN[kind] if (value := getattr(args, name)) is not None}


def _refuse_others_options(args: argparse.Namespace, kind: str) -> None:
    for other in _OWN.keys() - {kind}:
        for name in _given(args, other):
            flag = "list" if name == "allowed" else name.replace("_", "-")
            needs = f"does not go with --{kind}" if other == "learn" else f"needs --{other}"
            raise InputError(f"--{flag} {needs}")
    plain = Settings(size=args.size if kind == "control" else 0)
    reading = reading_keywords(args)
    if kind != "learn" and (reading or Settings(**settings.settings_keywords(args)) != plain):
        raise InputError(f"--{kind} takes learned models, and none of the options for learning")


def _strategy_size(args: argparse.Namespace) -> int:
    """`--size` as `control` takes it. For learning, it need not be whole."""
    if not str(args.size).isdecimal():
        raise InputError(f"with --control, --size must be a whole number, not {args.size}")
    return int(args.size)

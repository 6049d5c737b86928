"""The options that several commands share, each set with the keywords that it stands for."""

from __future__ import annotations

import argparse
from dataclasses import fields
from typing import Any

from logicfit.compiling.formulation import CHOICES
from logicfit.problem.settings import COMPRESSIONS, DISCRETIZATIONS, Settings
from logicfit.solving.plugins import DEFAULT_BACKEND


def add_problem_options(parser: argparse.ArgumentParser) -> None:
    """What counts as a model, and how it is scored."""
    group = parser.add_argument_group("the problem")
    group.add_argument(
        "--discretization",
        choices=DISCRETIZATIONS,
        default=Settings.discretization,
        help="how values become integers (default: %(default)s)",
    )
    group.add_argument(
        "--factor",
        metavar="N",
        type=int,
        default=Settings.factor,
        help="the scale of the discretized values (default: %(default)s)",
    )
    group.add_argument(
        "--length",
        metavar="N",
        type=int,
        default=Settings.length,
        help="the most inputs of a gate (default: any)",
    )
    group.add_argument(
        "--connected",
        action=argparse.BooleanOptionalAction,
        default=Settings.connected,
        help="only models with no loose ends (default: on)",
    )
    group.add_argument(
        "--compress",
        choices=COMPRESSIONS,
        default=Settings.compress,
        help="how to remove nodes that are neither cue nor readout (default: %(default)s)",
    )
    group.add_argument(
        "--no-presolve",
        dest="presolve",
        action="store_false",
        help="solve without folding constants and merging states",
    )
    group.add_argument(
        "--delay",
        metavar="N",
        type=int,
        default=Settings.delay,
        help="in a time course, the most times that an input may lag by (default: %(default)s)",
    )
    group.add_argument(
        "--formulation",
        metavar="KEY=VALUE",
        type=_assignment,
        action="append",
        help=f"how the problem is put to the solver: {', '.join(CHOICES)} (repeatable)",
    )
    group = parser.add_argument_group("knowledge and objectives")
    for name, who in ("require", "every"), ("forbid", "no"):
        group.add_argument(
            f"--{name}",
            metavar="X",
            action="append",
            help=f"{who} model has this edge ('A->B', 'A-|B') or gate ('B<-A+!C') (repeatable)",
        )
    group.add_argument("--max-size", metavar="N", help="no model is larger than this")
    group.add_argument(
        "--penalty",
        metavar="P",
        default=Settings.penalty,
        help="the squared error that each input must save (default: %(default)s)",
    )


def add_tolerance_options(parser: argparse.ArgumentParser) -> None:
    """How far from the optimum the family reaches."""
    group = parser.add_argument_group("the family")
    group.add_argument(
        "--fit",
        metavar="F",
        default=Settings.fit,
        help="more error, as a share of the optimum's: 0.02 is 2%%",
    )
    group.add_argument(
        "--fit-abs", metavar="N", default=Settings.fit_abs, help="more error, in its own units"
    )
    group.add_argument(
        "--size", metavar="N", default=Settings.size, help="more size than the optimum's"
    )


def settings_keywords(args: argparse.Namespace) -> dict[str, Any]:
    """Those of the two sets above that the command has, as keywords of `Settings` or `learn`."""
    values = ((field.name, getattr(args, field.name, None)) for field in fields(Settings))
    given = {name: value for name, value in values if value is not None}
    if "formulation" in given:
        given["formulation"] = dict(given["formulation"])
    return given


def add_backend_options(parser: argparse.ArgumentParser) -> None:
    """Which solver to use."""
    group = parser.add_argument_group("the solver")
    group.add_argument(
        "--backend",
        metavar="NAME",
        default=DEFAULT_BACKEND,
        help="see `logicfit backends` (default: %(default)s)",
    )
    add_set_option(group, "the backend")


def add_set_option(group: argparse._ArgumentGroup, whose: str) -> None:
    group.add_argument(
        "--set",
        metavar="KEY=VALUE",
        type=_assignment,
        action="append",
        default=[],
        help=f"an option of {whose} (repeatable)",
    )


def backend_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"backend": args.backend, "options": dict(args.set)}


def add_run_options(
    parser: argparse.ArgumentParser, seconds: float | None = None, each: str | None = None
) -> None:
    """The limits of a search.

    Args:
        seconds: The time limit where none is given.
        each: What the limit holds for, where that is not the whole run.
    """
    told = (f"for each {each}, " if each else "") + "then stop and keep what was found"
    group = parser.add_argument_group("the search")
    group.add_argument(
        "--time-limit",
        metavar="SECONDS",
        type=float,
        default=seconds,
        help=told + (f" (default: {seconds})" if seconds else ""),
    )
    group.add_argument(
        "--threads", metavar="N", type=int, default=1, help="threads for each solver (default: 1)"
    )
    group.add_argument(
        "--seed", metavar="N", type=int, default=0, help="for all random choices (default: 0)"
    )


def run_keywords(args: argparse.Namespace) -> dict[str, Any]:
    return {"time_limit": args.time_limit, "threads": args.threads, "seed": args.seed}


def add_family_arguments(parser: argparse.ArgumentParser, setup: bool = True) -> None:
    """The arguments of `read_family`."""
    parser.add_argument(
        "networks",
        metavar="NETWORKS",
        help="networks.csv, behaviors.csv, or a folder that `learn --out` wrote",
    )
    if setup:
        parser.add_argument(
            "setup",
            metavar="SETUP",
            nargs="?",
            help="setup.json (default: the one beside NETWORKS)",
        )


def _assignment(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not (key and equals):
        raise argparse.ArgumentTypeError(f"expected KEY=VALUE, not {text!r}")
    return key.strip().replace("-", "_"), value.strip()

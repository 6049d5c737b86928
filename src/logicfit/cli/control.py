"""Find the minimal interventions that reach given goals in every model, or across a cohort."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from logicfit.cli import settings
from logicfit.cli.output import add_json_option, conclude, notify, show, state, warn_if_incomplete
from logicfit.cli.progress import progress_line
from logicfit.formats.common.writing import reserve_folder
from logicfit.messages import count, listing, switched
from logicfit.workflows.control.control import control
from logicfit.workflows.control.strategies import Strategies
from logicfit.workflows.control.strategy_files import FILES, save_strategies

_SHOWN = 50


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "NETWORKS may also be the folder that `cohort --out` wrote. The strategies then work in all"
        " the samples or, if none does, in as many as any can."
    )
    settings.add_family_arguments(parser, setup=False)
    parser.add_argument(
        "scenarios",
        metavar="SCENARIOS",
        help="a table with constraints in SC: columns and goals in SG: columns",
    )
    group = parser.add_argument_group("the strategies")
    group.add_argument(
        "--size", metavar="N", type=int, default=0, help="the most nodes to force (default: any)"
    )
    group.add_argument(
        "--allow-constraints", action="store_true", help="constraint nodes may be forced too"
    )
    group.add_argument("--allow-goals", action="store_true", help="goal nodes may be forced too")
    group.add_argument(
        "--bypassed",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="nodes that compression bypassed may be forced too (default: on)",
    )
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    parser.add_argument("--out", metavar="DIR", help=f"write {', '.join(FILES)} here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.out:
        reserve_folder(args.out, FILES, [args.networks, args.scenarios])
    with progress_line() as say:
        found = control(
            args.networks,
            args.scenarios,
            size=args.size,
            allow_constraints=args.allow_constraints,
            allow_goals=args.allow_goals,
            bypassed=args.bypassed,
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            progress=lambda total: say(f"{count(total, 'strategy', 'strategies')} found"),
        )
    written = save_strategies(found, args.out) if args.out else []
    warn_if_incomplete(found.family_complete)
    notify(found.notices)
    show(args, found.summary(), "\n".join(_lines(found)))
    return conclude(args, found.stopped, written)


def _lines(found: Strategies) -> Iterator[str]:
    total = len(found.strategies)
    yield (
        f"Strategies: {total:,} for {count(len(found.scenarios), 'scenario')} in"
        f" {count(found.models, 'model')}, {state(found.stopped)} ({found.seconds['search']:.2f} s)"
    )
    if total and found.most < len(found.samples):
        yield (
            f"No strategy works in all {len(found.samples):,} samples. These work in"
            f" {found.most:,}, which is the most."
        )
    elif total and found.samples:
        yield f"Each works in every sample ({found.most:,})."
    if total:
        yield "\n  size  force"
    elif found.undriven:
        yield (
            f"No rule drives {listing(found.undriven)} in some or all of the models, so no value"
            " upstream can decide that goal. Leave it out of the scenarios, or learn from data in"
            " which it responds."
        )
    elif found.complete:
        wider = [
            f"--{name.replace('_', '-')}"
            for name in ("allow_constraints", "allow_goals")
            if not found.settings[name]
        ] + ["a greater --size"] * bool(found.settings["size"])
        advice = f" Try {' or '.join(wider)}." if wider else ""
        where = " of any one sample" if found.samples else ""
        yield f"No set of forced values reaches every goal in every model{where}.{advice}"
    for at, strategy in enumerate(found.strategies[:_SHOWN]):
        values = ", ".join(switched(node, sign) for node, sign in strategy.items())
        missed = [name for name in found.samples if name not in found.works_in[at]]
        remark = f"  (not in {listing(missed, 5)})" if missed else ""
        yield f"  {len(strategy):>4}  {values or 'nothing: the goals are already met'}{remark}"
    if total > _SHOWN:
        yield f"  and {total - _SHOWN:,} more, which --out and --json list"

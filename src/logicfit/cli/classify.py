"""Sort a family's models by behavior: what they predict under every combination of cues."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from logicfit.cli.output import add_json_option, conclude, notify, show, state, warn_if_incomplete
from logicfit.cli.progress import progress_line
from logicfit.cli.settings import add_family_arguments
from logicfit.family.behaviors import Behaviors
from logicfit.formats.caspo import write_behaviors
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit.formats.result_json import read_family
from logicfit.messages import count
from logicfit.solving.backend import Stopped
from logicfit.workflows.predict.predict import classify

_FILE = "behaviors.csv"
_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_family_arguments(parser)
    parser.add_argument(
        "--time-limit", metavar="SECONDS", type=float, help="then stop and show what was found"
    )
    parser.add_argument("--out", metavar="DIR", help=f"write {_FILE} here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line("reading the models") as say:
        family = read_family(args.networks, args.setup)
        paths = reserve_folder(args.out, [_FILE], [args.networks, args.setup]) if args.out else []
        warn_if_incomplete(family.complete)
        sorting = f"sorting {count(family.total, 'model')} by behavior"
        try:
            behaviors = classify(family, time_limit=args.time_limit, progress=lambda: say(sorting))
        except Stopped as stop:
            behaviors = Behaviors((), family.complete, stop.reason)
    if paths and behaviors.stopped:
        notify([f"{_FILE} is not written, as it would be taken for the whole family"])
        paths = []
    for path in paths:
        with writing(args.out, [_FILE], family.fingerprint), atomic(path) as file:
            write_behaviors(family, behaviors, file)
    show(args, behaviors.summary(), "\n".join(_lines(behaviors)))
    return conclude(args, behaviors.stopped, paths)


def _lines(behaviors: Behaviors) -> Iterator[str]:
    cut_short = f" sorted so far, {state(behaviors.stopped)}" if behaviors.stopped else ""
    yield f"{count(len(behaviors), 'behavior')} among {count(behaviors.models, 'model')}{cut_short}"
    if behaviors:
        yield f"\n  {'models':>12}  {'mse':>7}  size  unlike the first"
    for behavior in behaviors[:_SHOWN]:
        gates, first = behavior.model.gates, behaviors[0].model.gates
        changes = [
            *(f"+{gate}" for gate in sorted(gates - first)),
            *(f"-{gate}" for gate in sorted(first - gates)),
        ]
        mse = "" if behavior.mse is None else f"{behavior.mse:.4f}"
        unlike = "  ".join(changes[:4]) + " ..." * (len(changes) > 4)
        yield f"  {behavior.models:>12,}  {mse:>7}  {behavior.size:>4}  {unlike}".rstrip()
    if len(behaviors) > _SHOWN:
        yield f"  and {len(behaviors) - _SHOWN:,} more" + ", which --out writes" * (not cut_short)

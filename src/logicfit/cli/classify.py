"""Sort a family's models by behavior: what they predict under every combination of cues."""

from __future__ import annotations

import argparse
from pathlib import Path

from logicfit.cli.output import add_json_option, announce_written, show, warn_if_incomplete
from logicfit.cli.settings import add_family_arguments
from logicfit.formats.caspo import write_behaviors
from logicfit.formats.common.writing import atomic, refuse_overwriting
from logicfit.formats.result_json import read_family
from logicfit.messages import count

_SHOWN = 20


def configure(parser: argparse.ArgumentParser) -> None:
    add_family_arguments(parser)
    parser.add_argument("--out", metavar="DIR", help="write behaviors.csv here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    family = read_family(args.networks, args.setup)
    warn_if_incomplete(family.complete)
    behaviors = family.behaviors()
    models = sum(behavior.models for behavior in behaviors)
    if args.out:
        refuse_overwriting([path := Path(args.out, "behaviors.csv")], [args.networks, args.setup])
        with atomic(path) as file:
            write_behaviors(family, behaviors, file)
        announce_written([path])
    lines = [f"{count(len(behaviors), 'behavior')} among {count(models, 'model')}", ""]
    lines.append(f"  {'models':>12}  {'mse':>7}  size  unlike the first")
    for behavior in behaviors[:_SHOWN]:
        gates, first = behavior.model.gates, behaviors[0].model.gates
        changes = [
            *(f"+{g}" for g in sorted(gates - first)),
            *(f"-{g}" for g in sorted(first - gates)),
        ]
        mse = "" if behavior.mse is None else f"{behavior.mse:.4f}"
        unlike = "  ".join(changes[:4]) + " ..." * (len(changes) > 4)
        lines.append(f"  {behavior.models:>12,}  {mse:>7}  {behavior.size:>4}  {unlike}".rstrip())
    if len(behaviors) > _SHOWN:
        lines.append(f"  and {len(behaviors) - _SHOWN:,} more, which --out writes")
    summary = {
        "behaviors": len(behaviors),
        "models": models,
        "counts": [b.models for b in behaviors],
    }
    show(args, summary, "\n".join(lines))
    return 0

"""Predict each readout's mean and variance over a family, for all conditions or chosen ones."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import compress
from pathlib import Path

from logicfit.cli.output import add_json_option, announce_written, show, warn_if_incomplete
from logicfit.cli.settings import add_family_arguments
from logicfit.formats.common.writing import refuse_overwriting
from logicfit.formats.midas import write_rows
from logicfit.messages import count
from logicfit.workflows.predict.predict import MAX_CUES, Predictions, predict

_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    add_family_arguments(parser)
    parser.add_argument(
        "--conditions",
        metavar="FILE",
        help=f"a table with TR: columns (default: all combinations of up to {MAX_CUES} cues)",
    )
    parser.add_argument("--out", metavar="DIR", help="write predictions.csv here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    found = predict(args.networks, args.setup, args.conditions)
    warn_if_incomplete(found.family.complete)
    if args.out:
        path = Path(args.out, "predictions.csv")
        refuse_overwriting([path], [args.networks, args.setup, args.conditions])
        columns = found.columns()
        write_rows(list(columns), zip(*columns.values(), strict=True), path)
        announce_written([path])
    summary: dict[str, object] = {
        "behaviors": len(found.family.behaviors()),
        "conditions": found.total,
        "agreement": found.agreement,
    }
    if found.given is not None and args.json:
        summary |= {"mean": found.mean, "variance": found.variance}
    show(args, summary, "\n".join(_lines(found)))
    return 0


def _lines(found: Predictions) -> Iterator[str]:
    behaviors = count(len(found.family.behaviors()), "behavior")
    yield f"{behaviors}, all alike in {found.agreement:.1%} of {count(found.total, 'condition')}"
    if found.total > _SHOWN:
        yield "--out DIR writes each readout's mean and variance in each condition"
        return
    yield "The share of the models that switch each readout on:"
    cues = [header.removeprefix("TR:") for header in found.setup.headers]
    for at, condition in enumerate(found.conditions):
        yield f"\n  {' + '.join(compress(cues, condition)) or 'no cue'}"
        yield "    " + ", ".join(f"{name} {means[at]:.2f}" for name, means in found.mean.items())

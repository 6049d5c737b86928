"""Predict each readout's mean and variance over a family, for all conditions or chosen ones."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from itertools import compress

from logicfit.cli.output import add_json_option, announce_written, show, warn_if_incomplete
from logicfit.cli.progress import progress_line
from logicfit.cli.settings import add_family_arguments
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit.messages import count
from logicfit.values.shares import percent
from logicfit.workflows.predict.predict import predict
from logicfit.workflows.predict.predictions import MAX_CUES, Predictions

_FILE = "predictions.csv"
_SHOWN = 12


def configure(parser: argparse.ArgumentParser) -> None:
    add_family_arguments(parser)
    parser.add_argument(
        "--conditions",
        metavar="FILE",
        help=f"a table with TR: columns (default: all combinations of up to {MAX_CUES} cues)",
    )
    parser.add_argument(
        "--time-limit", metavar="SECONDS", type=float, help="then give up sorting the models"
    )
    parser.add_argument("--out", metavar="DIR", help=f"write {_FILE} here")
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    inputs = [args.networks, args.setup, args.conditions]
    paths = reserve_folder(args.out, [_FILE], inputs) if args.out else []
    with progress_line() as say:
        found = predict(
            *inputs, time_limit=args.time_limit, progress=lambda: say("comparing the models")
        )
        for path in paths:
            fingerprint = found.family.fingerprint
            with writing(args.out, [_FILE], fingerprint, finish=False), atomic(path) as file:
                found.write(file, lambda n: say(f"{n:,} of {found.total:,} conditions written"))
    warn_if_incomplete(found.family.complete)
    announce_written(paths)
    show(args, found.summary() if args.json else {}, "\n".join(_lines(found)))
    return 0


def _lines(found: Predictions) -> Iterator[str]:
    behaviors, times = count(len(found.family.behaviors()), "behavior"), found.setup.times
    rows = count(found.total, "condition") + (f" at {len(times)} times" if times else "")
    yield f"{behaviors}, all alike in {percent(found.agreement, places=1)} of {rows}"
    if found.total > _SHOWN:
        yield "--out DIR writes each readout's mean and variance in each condition"
        return
    yield "The share of the models that switch each readout on:"
    cues = [header.removeprefix("TR:") for header in found.setup.headers]
    labels = [f"at {time}: " for time in times] or [""]
    for number, condition in enumerate(found.conditions):
        yield f"\n  {' + '.join(compress(cues, condition)) or 'no cue'}"
        for row, label in enumerate(labels, number * len(labels)):
            shares = (f"{name} {means[row]:.2f}" for name, means in found.mean.items())
            yield f"    {label}{', '.join(shares)}"

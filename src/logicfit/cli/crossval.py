"""Measure how well families predict held-out data, and how sure each gate is."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.output import add_json_option, announce_written, exit_status, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.workers import add_worker_options
from logicfit.problem.settings import Settings
from logicfit.workflows.crossval.crossval import FILES, crossval
from logicfit.workflows.crossval.outcome import Bootstrap, CrossValidation
from logicfit.workflows.crossval.resampling import FOLDS, UNITS

_LISTS = {
    "length": "the most inputs of a gate, 0 for any",
    "fit": "more error, as a share of the optimum's",
    "fit_abs": "more error, in its own units",
    "size": "more size",
}


def configure(parser: argparse.ArgumentParser) -> None:
    # The shared --length takes one value, and gives way to the one below.
    parser.conflict_handler = "resolve"
    add_input_arguments(parser)
    group = parser.add_argument_group("the validation")
    group.add_argument(
        "--by", choices=UNITS, default="experiment", help="what to hold out (default: experiment)"
    )
    group.add_argument("--folds", metavar="K", type=int, help=f"(default: up to {FOLDS})")
    group.add_argument(
        "--bootstrap", metavar="N", type=int, default=0, help="rate each gate on N samples"
    )
    group.add_argument("--out", metavar="DIR", help=f"write {' and '.join(FILES)} here")
    settings.add_problem_options(parser)
    group = parser.add_argument_group("the settings to try, such as --fit 0,0.02,0.05")
    for name, meaning in _LISTS.items():
        group.add_argument(
            f"--{name.replace('_', '-')}",
            metavar="LIST",
            type=_numbers,
            action="extend",
            help=f"{meaning} (default: 0)",
        )
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    add_worker_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    lists: dict[str, Any] = {name: getattr(args, name) or 0 for name in _LISTS}
    with progress_line() as say:
        found = crossval(
            **input_keywords(args),
            **settings.settings_keywords(args) | lists,
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            by=args.by,
            folds=args.folds,
            bootstrap=args.bootstrap,
            jobs=args.jobs,
            scheduler=args.scheduler,
            out=args.out,
            progress=lambda done, total: say(f"{done:,} of {total:,} families learned"),
        )
    notify(found.notices)
    show(args, found.summary(), "\n".join(_lines(found)))
    if not found.complete:
        notify(["incomplete: the time limit cut some families short, so their figures may be off"])
    if args.out:
        names = FILES if found.bootstrap_rows() else FILES[:1]
        announce_written(Path(args.out, name) for name in names)
    return exit_status(None if found.complete else "time-limit")


def _numbers(text: str) -> list[int | str]:
    words = [word.strip() for word in text.split(",")]
    if any(re.match(r"0\d", word) for word in words):
        raise argparse.ArgumentTypeError(f"commas separate the values, so use a point in {text!r}")
    return [int(word) if word.isdecimal() else word for word in words]


def _lines(found: CrossValidation) -> Iterator[str]:
    best = found.best
    yield f"Mean squared error in {found.folds} folds by {found.by}, with its standard error:\n"
    width = max(24, *(len(_flags(trial.settings)) for trial in found.trials))
    yield f"  {'':<{width}}  {'held out':<17}  training  {'models':>10}"
    for trial in found.trials:
        mark = "best" if trial is best and found.trials[1:] else ""
        yield (
            f"  {_flags(trial.settings):<{width}}  {trial.mse:.4f} +/- {trial.standard_error:.4f}"
            f"  {trial.training_mse:8.4f}  {trial.models:>10,}"
            f"  {mark if trial.complete else 'INCOMPLETE'}"
        ).rstrip()
    yield f"  {'a constant':<{width}}  {found.constant_mse:.4f}"
    yield f"  {'a constant per readout':<{width}}  {found.readout_mse:.4f}"
    if found.bootstrap:
        yield from _support(found.bootstrap)


def _support(bootstrap: Bootstrap) -> Iterator[str]:
    state = "" if bootstrap.complete else ", INCOMPLETE"
    yield (
        f"\nBootstrap, {bootstrap.samples:,} samples, {_flags(bootstrap.settings)}{state}."
        " Gates that reach 10% in either column:\n\n  confidence  whole data  gate"
    )
    for gate, one in bootstrap.support.items():
        if max(one.confidence, one.frequency) >= 0.1:
            yield f"  {one.confidence:10.0%}  {one.frequency:10.0%}  {gate}"


def _flags(chosen: Settings) -> str:
    values = {name.replace("_", "-"): getattr(chosen, name) for name in _LISTS}
    return " ".join(f"--{name} {v}" for name, v in values.items() if v) or "optimal models"

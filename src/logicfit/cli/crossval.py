"""Measure how well families predict held-out data, and how sure each gate is."""

from __future__ import annotations

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.output import add_json_option, announce_written, exit_status, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.workers import add_worker_options
from logicfit.problem.settings import Settings
from logicfit.values.shares import percent
from logicfit.workflows.crossval.bootstrap import Bootstrap
from logicfit.workflows.crossval.crossval import FILES, crossval
from logicfit.workflows.crossval.outcome import CrossValidation, Trial
from logicfit.workflows.crossval.resampling import FOLDS, UNITS

_LISTS = {
    "length": "the most inputs of a gate, 0 for any",
    "fit": "more error, as a share of the optimum's",
    "fit_abs": "more error, in its own units",
    "size": "more size than the optimum's",
    "penalty": "the squared error that each input must save",
    "delay": "in a time course, the most times that an input may lag by",
}


def configure(parser: argparse.ArgumentParser) -> None:
    # The shared --length, --penalty and --delay take one value, and give way to those below.
    parser.conflict_handler = "resolve"
    add_input_arguments(parser)
    group = parser.add_argument_group("the validation")
    group.add_argument(
        "--by", choices=UNITS, default="experiment", help="what to hold out (default: experiment)"
    )
    group.add_argument(
        "--folds",
        metavar="K",
        type=int,
        help=f"how many parts to hold out in turn (default: up to {FOLDS})",
    )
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
            help=f"{meaning} (default: {getattr(Settings, name)})",
        )
    settings.add_backend_options(parser)
    settings.add_run_options(parser, each="family")
    add_worker_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line() as say:
        found = crossval(
            **input_keywords(args),
            **settings.settings_keywords(args),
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
    notify(found.notices if args.json else found.input_notices)
    show(args, found.summary(), "\n".join(_lines(found)))
    if found.stopped:
        notify(["incomplete: the work was interrupted, and these are the folds that were finished"])
    elif not found.complete:
        notify(["incomplete: the time limit cut some families short, so their figures may be off"])
    if args.out:
        names = FILES if found.bootstrap_rows() else FILES[:1]
        announce_written(Path(args.out, name) for name in names)
    return exit_status(found.stopped or (None if found.complete else "time-limit"))


def _numbers(text: str) -> list[int | str]:
    words = [word.strip() for word in text.split(",")]
    if any(re.match(r"0\d", word) for word in words):
        raise argparse.ArgumentTypeError(f"commas separate the values, so use a point in {text!r}")
    return [int(word) if word.isdecimal() else word for word in words]


def _lines(found: CrossValidation) -> Iterator[str]:
    yield f"Mean squared error in {found.folds} folds by {found.by}, with its standard error:\n"
    width = max(24, *(len(_flags(trial.settings)) for trial in found.trials))
    yield f"  {'':<{width}}  {'held out':<17}  training  {'models':>10}"
    for trial in found.trials:
        spread = "" if trial.standard_error is None else f"+/- {trial.standard_error:.4f}"
        yield (
            f"  {_flags(trial.settings):<{width}}  {trial.mse:.4f} {spread:<10}"
            f"  {trial.training_mse:8.4f}  {trial.models:>10,}  {_remark(trial, found)}"
        ).rstrip()
    yield f"  {'a constant':<{width}}  {found.constant_mse:.4f}"
    yield f"  {'a constant per readout':<{width}}  {found.readout_mse:.4f}"
    if found.warning:
        yield f"\nWarning: {found.warning}."
    if found.bootstrap:
        yield from _support(found.bootstrap)


def _remark(trial: Trial, found: CrossValidation) -> str:
    if len(trial.folds) < trial.planned:
        return f"INCOMPLETE: {len(trial.folds)} of {trial.planned} folds"
    if not trial.complete:
        return "INCOMPLETE"
    if not trial.beats_constant:
        return "no better than a constant"
    return "best" if trial is found.best and found.trials[1:] else ""


def _support(bootstrap: Bootstrap) -> Iterator[str]:
    state = "" if bootstrap.complete else ", INCOMPLETE"
    yield (
        f"\nBootstrap, {bootstrap.samples:,} samples, {_flags(bootstrap.settings)}{state}."
        " Shares of the lean models, for the gates that reach 10% in either column:"
        "\n\n  confidence  whole data  gate"
    )
    for gate, one in bootstrap.support.items():
        if max(one.lean_confidence, one.lean_frequency) >= 0.1:
            yield f"  {percent(one.lean_confidence):>10}  {percent(one.lean_frequency):>10}  {gate}"


def _flags(chosen: Settings) -> str:
    changed = (name for name in _LISTS if getattr(chosen, name) != getattr(Settings, name))
    words = (f"--{name.replace('_', '-')} {getattr(chosen, name)}" for name in changed)
    return " ".join(words) or "optimal models"

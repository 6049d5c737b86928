"""Learn every model that fits the data best, or nearly best."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from textwrap import indent

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.output import add_json_option, conclude, notify, show, state
from logicfit.cli.progress import progress_line
from logicfit.formats.common.writing import prepare_folder
from logicfit.formats.inputs import Inputs
from logicfit.messages import count
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Stopped
from logicfit.workflows.learn.learn import MAX_MODELS, Progress, learn
from logicfit.workflows.learn.result import Result

_WIDE = 2000


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    settings.add_problem_options(parser)
    settings.add_tolerance_options(parser)
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    group = parser.add_argument_group("the answer")
    scope = group.add_mutually_exclusive_group()
    scope.add_argument("--one", action="store_true", help="stop at one optimum")
    scope.add_argument(
        "--count", action="store_true", help="count the family and its gates, without listing it"
    )
    group.add_argument("--behaviors", action="store_true", help="also find the distinct behaviors")
    group.add_argument(
        "--max-models",
        metavar="N",
        type=int,
        default=MAX_MODELS,
        help="the most models to list, 0 for no limit (default: %(default)s)",
    )
    group.add_argument("--out", metavar="DIR", help="write result.json and caspo's files here")
    group.add_argument(
        "--report",
        metavar="FILE",
        nargs="?",
        const=True,
        help="write an HTML report (default: report.html, in DIR if there is one)",
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    page = Path(args.out or ".", "report.html") if args.report is True else args.report
    if args.out:
        from logicfit.workflows.learn.storage import FILES, save

        prepare_folder(args.out, FILES, [args.network, args.data])
    if page:
        prepare_folder(Path(page).parent, [Path(page).name], [args.network, args.data])
    with progress_line() as say:
        result = learn(
            **input_keywords(args),
            **settings.settings_keywords(args),
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            one=args.one,
            count=args.count,
            behaviors=args.behaviors,
            max_models=args.max_models,
            on_read=announce,
            progress=lambda progress: say(_so_far(progress)),
        )
    written = save(result, args.out) if args.out else []
    if page and result.family:
        from logicfit.workflows.report.report import report

        report(result, page)
        written.append(Path(page))
    show(args, result.summary(), "" if args.json else describe(result))
    return conclude(args, result.stopped, written)


def announce(inputs: Inputs, problem: Problem) -> None:
    """Say what was read, on standard error."""
    read, used, dataset = inputs.network, problem.network, inputs.dataset
    network = f"{count(len(read.nodes), 'node')}, {count(len(read.edges), 'edge')}"
    if used != read:
        network += f", compressed to {len(used.nodes):,} and {len(used.edges):,}"
    setup = dataset.setup
    stimuli = count(len(setup.stimuli), "stimulus", "stimuli")
    where = "" if dataset.time is None else f" at time {dataset.time.normalize():f}"
    print(
        f"Network: {network}; {count(len(problem.candidates), 'candidate gate')}\n"
        f"Data:    {count(dataset.observations, 'observation')} in"
        f" {count(len(dataset.conditions), 'row')}{where}; {stimuli},"
        f" {count(len(setup.inhibitors), 'inhibitor')}, {count(len(setup.readouts), 'readout')}",
        file=sys.stderr,
    )
    notify(inputs.notices)
    for node in problem.nodes:
        if len(node.gates) > _WIDE:
            other = ", and so may --compress none" if used != read else ""
            notify(
                [
                    f"{node.name} has {len(node.inputs)} inputs and {len(node.gates):,} candidates,"
                    f" which can make the search slow. --length helps{other}"
                ]
            )


def _so_far(progress: Progress) -> str:
    if progress.error is None:
        return f"no model yet, bound {figure(progress.bound)}"
    best = f"error {figure(progress.error)}, size {progress.size}"
    if progress.proved:
        return f"optimum: {best}; {progress.models:,} models found"
    return f"best so far: {best}; bound {figure(progress.bound)}"


def figure(error: int | Decimal) -> str:
    return f"{error:,}" if isinstance(error, int) else f"{float(error):.10g}"


def describe(result: Result) -> str:
    """The result for a person: the best model as rules, its fit, and the family."""
    return "\n".join(_lines(result))


def _lines(result: Result) -> Iterator[str]:
    best, stopped = result.best, result.stopped
    advice = Stopped(stopped or "")
    if best is None or best.error is None:
        yield f"No model found: {advice}. No error is below {figure(result.bound)}."
        return
    fit = f"error {figure(best.error)}, mse {best.mse:.4f}, size {best.size}"
    if result.status == "optimal":
        yield f"\nOptimum: {fit}"
    else:
        yield f"\nBest so far: {fit}. Not proved optimal: no error is below {figure(result.bound)}"
    yield f"\n{indent(str(best), '  ')}\n"
    if result.complete:
        extent = "complete"
    else:
        extent = state(stopped) if stopped else "others were not looked for"
    yield f"Family: {count(result.models, 'model')}, {extent} ({result.seconds['search']:.2f} s)"
    if result.behaviors is not None:
        yield f"Behaviors: {len(result.behaviors):,}"
    elif stopped and result.complete:
        yield f"Behaviors: not found, as {advice}"
    if not result.listed:
        yield from _counts(result)


def _counts(result: Result) -> Iterator[str]:
    family = result.family
    sizes: Counter[int] = Counter()
    errors: dict[int, list[str]] = {}
    for (error, size), models in family.distribution().items():
        sizes[size] += models
        errors.setdefault(size, []).append(figure(error or 0))
    yield f"\n  size {'models':>16}  error"
    for size in sorted(sizes):
        span = " to ".join(dict.fromkeys([errors[size][0], errors[size][-1]]))
        yield f"  {size:>4} {sizes[size]:>16,}  {span}"
    shares = family.frequencies()
    yield (
        f"\nGates: {len(family.always)} always, {len(family.sometimes)} sometimes,"
        f" {len(family.never)} never. In at least a tenth of the models:"
    )
    for gate in sorted(shares, key=lambda gate: -shares[gate]):
        if shares[gate] >= 0.1:
            yield f"  {shares[gate]:7.2%}  {gate}"

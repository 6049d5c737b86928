"""What the commands `evidence` and `front` share: their options, and the course of a run."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.learn_text import announce, figure, infeasibility
from logicfit.cli.output import add_json_option, conclude, show
from logicfit.cli.progress import progress_line
from logicfit.errors import InputError
from logicfit.formats.common.writing import reserve_folder
from logicfit.workflows.questions.findings import Findings
from logicfit.workflows.questions.questions import Step

F = TypeVar("F", bound=Findings)


def add_arguments(parser: argparse.ArgumentParser, files: Sequence[str]) -> None:
    add_input_arguments(parser)
    settings.add_problem_options(parser)
    settings.add_backend_options(parser)
    settings.add_run_options(parser)
    parser.add_argument("--out", metavar="DIR", help=f"write {', '.join(files)} here")
    add_json_option(parser)


def find(args: argparse.Namespace, workflow: Callable[..., F], files: Sequence[str]) -> F:
    """Run a workflow on the command's arguments, once it is clear that its files can be saved."""
    if args.out:
        reserve_folder(args.out, files, [args.network, args.data])
    with progress_line() as say:
        return workflow(
            **input_keywords(args),
            **settings.settings_keywords(args),
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            on_read=announce,
            progress=lambda step: say(_so_far(step)),
        )


def finish(args: argparse.Namespace, found: Findings, lines: Iterable[str]) -> int:
    """Save and print what was found, and give the exit status. `lines` follow the optimum's."""
    written = found.save(args.out) if args.out else []
    if args.json:
        show(args, found.summary(), "")
    elif not found.conflict:
        print("\n".join([_optimum(found), *lines]))
    status = conclude(args, found.stopped, written)
    if found.conflict:
        raise InputError(infeasibility(found.conflict, found.stopped))
    return status


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The lines of a table. The last column is text, and the others are numbers."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for *numbers, text in rows:
        yield "  ".join(["", *map(str.rjust, numbers, widths), text]).rstrip()


def _so_far(step: Step) -> str:
    if step.error is None:
        return step.question
    return f"{step.question}: error {figure(step.error)}, size {step.size} so far"


def _optimum(found: Findings) -> str:
    if (best := found.best) is None:
        return "\nNo model found."
    name = "Optimum" if found.status == "optimal" else "Best so far, not proved optimal"
    return f"\n{name}: error {figure(best.error or 0)}, mse {best.mse:.4f}, size {best.size}"

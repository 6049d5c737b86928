"""Check an outside solver's answer to a problem that `export` wrote.

Give the inputs and options of the export. The model is checked by simulation, and a claim that it
is optimal by logicfit's own search. The exit status is 1 if the answer is wrong.
"""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from textwrap import indent

from logicfit.cli import settings
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.output import add_json_option, exit_status, notify, show
from logicfit.cli.progress import progress_line
from logicfit.solving.backend import Stopped
from logicfit.workflows.verify.verify import PROOF_SECONDS, Verdict, verify


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    parser.add_argument(
        "--solution", metavar="FILE", required=True, help="the solver's output or solution file"
    )
    settings.add_problem_options(parser)
    settings.add_backend_options(parser)
    settings.add_run_options(parser, PROOF_SECONDS)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line("checking"):
        verdict = verify(
            **input_keywords(args),
            **settings.settings_keywords(args),
            **settings.backend_keywords(args),
            **settings.run_keywords(args),
            solution=args.solution,
        )
    notify(verdict.inputs.notices)
    show(args, verdict.summary(), "\n".join(_lines(verdict)))
    return 1 if verdict.fault else exit_status(verdict.stopped)


def _lines(verdict: Verdict) -> Iterator[str]:
    if (model := verdict.model) is not None:
        yield f"A valid model: error {model.error:,}, size {model.size}"
        yield f"\n{indent(str(model), '  ')}\n"
    claim = "it is optimal" if model is not None else "there is no model"
    if verdict.fault:
        yield f"WRONG: {verdict.fault}"
    elif verdict.confirmed:
        yield f"Confirmed: {claim}, as the solver claims."
    elif verdict.stopped:
        yield f"NOT CONFIRMED: the solver claims that {claim}, but {Stopped(verdict.stopped)}."
    else:
        yield "The solver does not claim that it is optimal."

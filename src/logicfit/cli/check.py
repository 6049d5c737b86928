"""Show how a network and its data are read, before any solving."""

from __future__ import annotations

import argparse

import logicfit
from logicfit.cli.inputs import add_input_arguments, input_keywords
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.progress import progress_line
from logicfit.cli.settings import add_problem_options, settings_keywords


def configure(parser: argparse.ArgumentParser) -> None:
    add_input_arguments(parser)
    add_problem_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    with progress_line("reading the files"):
        overview = logicfit.check(**input_keywords(args), **settings_keywords(args))
    notify(overview.inputs.notices)
    show(args, overview.summary(), str(overview))
    return 0

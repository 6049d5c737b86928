"""Find the command, run it, and turn its outcome into an exit status."""

from __future__ import annotations

import argparse
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from logicfit import __version__
from logicfit.errors import LogicfitError

COMMANDS = (
    "demo",
    "check",
    "normalize",
    "learn",
    "classify",
    "predict",
    "design",
    "control",
    "crossval",
    "report",
    "export",
    "backends",
)
"""Modules of this package. Each has a docstring, `configure(parser)` and `run(args) -> status`."""


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status."""
    words = list(sys.argv[1:] if argv is None else argv)
    if isinstance(sys.stdout, io.TextIOWrapper):
        # A Greek letter in a name must not end the run where the terminal cannot show it.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        args = _parser(words[0] if words else "").parse_args(words)
        status: int = args.run(args)
        sys.stdout.flush()
    except LogicfitError as error:
        print(f"logicfit: error: {error}", file=sys.stderr)
        return error.exit_status
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        print(f"logicfit: error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("logicfit: interrupted", file=sys.stderr)
        return 130
    return status


def _parser(wanted: str) -> argparse.ArgumentParser:
    """A parser for the wanted command alone, which starts sooner, or else for all of them."""
    modules = {name: f"logicfit.cli.{name}" for name in COMMANDS}
    if wanted not in modules:
        from importlib.metadata import entry_points

        modules |= {point.name: point.value for point in entry_points(group="logicfit.commands")}
    parser = argparse.ArgumentParser(
        prog="logicfit",
        description="Learn every Boolean logic model of a signalling network that fits the data.",
    )
    parser.add_argument("--version", action="version", version=f"logicfit {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name in [wanted] if wanted in modules else modules:
        module = import_module(modules[name])
        summary = (module.__doc__ or "").partition("\n")[0]
        command = commands.add_parser(name, help=summary, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    return parser

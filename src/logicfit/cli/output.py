"""What every command shares in talking to a person or a script."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Mapping

from logicfit.solving.backend import Stopped


def add_json_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--json", action="store_true", help="print one JSON object on standard output"
    )


def notify(notices: Iterable[str]) -> None:
    """Tell the user things that are no part of the result, on standard error."""
    for notice in notices:
        print(f"note: {notice}", file=sys.stderr)


def warn_if_incomplete(complete: bool | None) -> None:
    """Say so where an analysis rests on part of a family."""
    if complete is False:
        notify(["the family is marked incomplete, so this holds for the models found only"])


def announce_written(paths: Iterable[object]) -> None:
    if names := ", ".join(map(str, paths)):
        print(f"Wrote {names}", file=sys.stderr)


def show(args: argparse.Namespace, summary: Mapping[str, object], text: str) -> None:
    """Print the result: the summary under `--json`, and otherwise the text."""
    print(json.dumps(summary, allow_nan=False) if args.json else text)


def exit_status(stopped: str | None) -> int:
    """0 for a finished search, 130 after Ctrl-C, and 3 where a limit ended it."""
    return 0 if stopped is None else 130 if stopped == "interrupt" else 3


def state(stopped: str | None) -> str:
    """Whether a list of answers is whole, and if not, why."""
    return f"INCOMPLETE: {Stopped(stopped)}" if stopped else "complete"


def conclude(args: argparse.Namespace, stopped: str | None, written: Iterable[object]) -> int:
    """The last words after a search, and its exit status."""
    if args.json and stopped:
        notify([f"incomplete: {Stopped(stopped)}"])
    announce_written(written)
    return exit_status(stopped)

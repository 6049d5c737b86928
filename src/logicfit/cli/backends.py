"""List the installed backends, with what each can do or why it cannot run."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from logicfit.cli.output import add_json_option, show
from logicfit.solving.plugins import BackendInfo, backends


def configure(parser: argparse.ArgumentParser) -> None:
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    installed = backends()
    summary = {"backends": [asdict(info) | {"available": not info.problem} for info in installed]}
    show(args, summary, "\n".join(_lines(installed)))
    return 0


def _lines(installed: Sequence[BackendInfo]) -> Iterator[str]:
    width = max((len(info.name) for info in installed), default=0)
    for info in installed:
        if info.problem:
            yield f"{info.name:<{width}}  unavailable: {info.problem}"
            continue
        yield f"{info.name:<{width}}  {info.version}"
        yield f"{'':<{width}}    abilities: {', '.join(info.abilities)}"
        if info.options:
            yield f"{'':<{width}}    options:   {', '.join(info.options)}"

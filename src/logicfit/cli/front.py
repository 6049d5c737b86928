"""Find the least error at each size, up to the optimum."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from logicfit.cli.learn_text import figure
from logicfit.cli.output import state
from logicfit.cli.questions import add_arguments, aligned, find, finish
from logicfit.messages import count, listing
from logicfit.values.model import Gate, Model
from logicfit.workflows.front.front import Front, front


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, Front.FILES)


def run(args: argparse.Namespace) -> int:
    found = find(args, front, Front.FILES)
    return finish(args, found, _lines(found))


def _lines(found: Front) -> Iterator[str]:
    yield f"Front: {count(len(found.points), 'point')} proved, {state(found.stopped)}"
    rows = [(*_figures(model), "not proved") for model in found.unproved]
    before: frozenset[Gate] | None = None
    for model in found.points:
        gained = () if before is None else (gate for gate in model if gate not in before)
        rows.append((*_figures(model), listing(gained, most=3)))
        before = model.gates
    if rows:
        yield ""
        yield from aligned([("size", "error", "mse", "gates that the row above lacks"), *rows])


def _figures(model: Model) -> tuple[str, str, str]:
    return str(model.size), figure(model.error or 0), f"{model.mse:.4f}"

"""Find how much worse the best model is without each edge."""

from __future__ import annotations

import argparse
from collections.abc import Iterator

from logicfit.cli.learn_text import figure
from logicfit.cli.output import state
from logicfit.cli.questions import add_arguments, aligned, find, finish
from logicfit.messages import count, listing
from logicfit.workflows.evidence.evidence import EdgeEvidence, Evidence, evidence


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, Evidence.FILES)


def run(args: argparse.Namespace) -> int:
    found = find(args, evidence, Evidence.FILES)
    return finish(args, found, _lines(found))


def _lines(found: Evidence) -> Iterator[str]:
    proved, edges = sum(one.proved for one in found.edges), count(len(found.edges), "edge")
    yield f"Evidence: {proved:,} of {edges} proved, {state(found.stopped)}"
    if found.status != "optimal" or found.best is None:
        return
    spare = [
        e for e in found.edges if e.best and e.increase == 0 and e.best.size == found.best.size
    ]
    if needed := [one for one in found.edges if one not in spare]:
        penalty = " with its penalty" if found.problem.settings.penalty else ""
        yield f"\nThe best model without each edge, and the increase in the error{penalty}:\n"
        header = "increase", "error", "mse", "size", "edge"
        yield from aligned([header, *(_row(one, found) for one in needed)])
    if spare:
        yield (
            f"\nNot needed, as some optimum lacks each ({count(len(spare), 'edge')}):"
            f" {listing(one.edge for one in spare)}"
        )


def _row(one: EdgeEvidence, found: Evidence) -> tuple[str, ...]:
    edge, best = str(one.edge), one.best
    if one.increase is not None:
        increase = figure(one.increase)
    elif one.proved:
        increase, edge = "", f"{edge}  (no model without it meets the demands)"
    else:
        increase, edge = f"at least {figure(one.bound - found.bound)}", f"{edge}  (not proved)"
    if best is None:
        return increase, "", "", "", edge
    return increase, figure(best.error or 0), f"{best.mse:.4f}", str(best.size), edge

"""Say why the best model fits as it does, and rank repairs of the network."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from functools import partial
from textwrap import fill

from logicfit.cli.learn_text import figure
from logicfit.cli.output import notify, state
from logicfit.cli.questions import add_arguments, aligned, find, finish
from logicfit.cli.workers import add_worker_options
from logicfit.messages import count, listing
from logicfit.workflows.diagnose.diagnose import PER_NODE, REPAIRS, SHUFFLES, TIME_LIMIT, diagnose
from logicfit.workflows.diagnose.diagnosis import Diagnosis
from logicfit.workflows.diagnose.residuals import Disagreement, Misfit, Residual

_SHOWN = 12
_CHANCE = {True: "yes", False: "no", None: ""}


def configure(parser: argparse.ArgumentParser) -> None:
    add_arguments(parser, ("diagnosis.json", "its tables", "the repaired networks"))
    parser.set_defaults(time_limit=TIME_LIMIT)
    group = parser.add_argument_group(
        "the diagnosis", f"It stops after {TIME_LIMIT} seconds, unless --time-limit gives it more."
    )
    for flag, default, kind, meaning in (
        ("--shuffles", SHUFFLES, int, "shuffles of the data, and of the network"),
        ("--repairs", REPAIRS, _number_or_all, "repairs to list, or all"),
        ("--per-node", PER_NODE, _number_or_all, "added edges to list for one node, or all"),
    ):
        group.add_argument(
            flag, metavar="N", type=kind, default=default, help=f"{meaning} (default: {default})"
        )
    group.add_argument(
        "--any-node", action="store_true", help="add edges at any node, not only cues and readouts"
    )
    add_worker_options(parser)


def run(args: argparse.Namespace) -> int:
    names = "shuffles", "repairs", "per_node", "any_node", "jobs", "scheduler"
    workflow = partial(diagnose, **{name: getattr(args, name) for name in names})
    found = find(args, workflow, Diagnosis.FILES)
    if args.json:
        notify(found.unproved)
    return finish(args, found, _lines(found))


def _number_or_all(text: str) -> int | None:
    if text != "all" and not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number or all, not {text!r}")
    return None if text == "all" else int(text)


def _lines(found: Diagnosis) -> Iterator[str]:
    yield ""
    yield from map(_bullet, found.verdict)
    if found.readouts:
        yield from _readouts(found)
    if found.misfits:
        yield f"\nWhat the network cannot fit ({count(len(found.misfits), 'case')}):\n"
        yield from _first(_misfits(found))
    if outliers := found.outliers:
        yield "\nLikely outliers:\n"
        yield from _first([f"{_place(found, one)}: {one.observed:.2f}" for one in outliers])
    if found.replicates:
        yield "\nReplicates that disagree:\n"
        spans = [f"{_place(found, r)}: {r.lowest:.2f} to {r.highest:.2f}" for r in found.replicates]
        yield from _first(spans)
    if found.repairs:
        yield from _repairs(found)
    yield f"\nDiagnosis: {state(found.stopped)}"
    yield from map(_bullet, found.unproved)


def _bullet(sentence: str) -> str:
    return fill(sentence, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)


def _readouts(found: Diagnosis) -> Iterator[str]:
    yield "\nEach readout's error, split by what is to blame, and its mse beside a constant's:\n"
    header = "error", "Boolean", "network", "other readouts", "mse", "constant", "readout"
    rows: list[tuple[str, ...]] = [header]
    for one in sorted(found.readouts, key=lambda one: -one.error):
        if one.observations:
            name = one.readout + ("" if one.proved else f"  ({figure(one.undecided)} undecided)")
            errors = map(figure, (one.error, one.boolean, one.network, one.other_readouts))
            rows.append((*errors, f"{one.mse:.4f}", f"{one.constant_mse:.4f}", name))
    yield from aligned(rows)


def _misfits(found: Diagnosis) -> list[str]:
    """A line for each readout and cause, the most frequent first."""
    causes: dict[tuple[str, str], list[Misfit]] = {}
    for one in found.misfits:
        causes.setdefault((one.readout, one.reason.partition(", so ")[0]), []).append(one)
    return [
        f"{_place(found, some[0])}{f' and {len(some) - 1:,} more' * (len(some) > 1)}: {cause}"
        for (_, cause), some in sorted(causes.items(), key=lambda item: -len(item[1]))
    ]


def _place(found: Diagnosis, one: Misfit | Residual | Disagreement) -> str:
    when = f", time {one.time:g}" if found.problem.dataset.setup.times else ""
    return f"{one.readout} ({one.condition}{when})"


def _first(lines: list[str]) -> Iterator[str]:
    yield from (f"  {line}" for line in lines[:_SHOWN])
    if more := len(lines[_SHOWN:]):
        yield f"  and {count(more, 'more line')}. --out writes them all"


def _repairs(found: Diagnosis) -> Iterator[str]:
    yield "\nRepairs, each with the proved optimum of the repaired network:\n"
    rows = [("", "gain", "error", "mse", "size", "beats chance", "repair")]
    for rank, one in enumerate(found.repairs, 1):
        words = f"add {one.edge}" if one.kind == "add" else f"flip to {one.edge}"
        words += f"  (or {listing(one.ties, 4)})" if one.ties else ""
        figures = figure(one.gain), figure(one.best.error or 0), f"{one.best.mse:.4f}"
        rows.append((str(rank), *figures, str(one.best.size), _CHANCE[one.beats_chance], words))
    yield from aligned(rows)

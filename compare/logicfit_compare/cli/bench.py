"""Time solvers on the instances that a TOML file names. Run it again to resume."""

from __future__ import annotations

import argparse
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from textwrap import fill

from logicfit.cli.output import add_json_option, announce_written, show
from logicfit.cli.workers import add_worker_options
from logicfit.messages import count
from logicfit_compare.benchmark import tables, wording
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Row


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("plan", metavar="PLAN", help="instances, solvers and settings, in TOML")
    parser.add_argument(
        "--out",
        metavar="DIR",
        help="for the runs, the page, tables and figures (default: PLAN-results)",
    )
    parser.add_argument("--retry", action="store_true", help="do the crashed runs again")
    add_json_option(parser)
    add_worker_options(parser, default="1")


def run(args: argparse.Namespace) -> int:
    from logicfit_compare.benchmark.running import FILES, bench

    plan = Path(args.plan)
    out = args.out or plan.parent / f"{plan.stem}-results"
    benchmark = bench(
        plan, out, jobs=args.jobs, scheduler=args.scheduler, retry=args.retry, progress=announce
    )
    show(args, benchmark.summary(), "\n".join(_lines(benchmark)))
    announce_written(Path(out, name) for name in FILES)
    return 130 if benchmark.missing else 1 if benchmark.agree is False else 0


def announce(row: Row, done: int, total: int) -> None:
    """Say on standard error how a run ended."""
    outcome = f"{wording.rounded(row.search)} s" if row.solved else row.status
    names = f"{row.instance}, {row.settings}, {row.solver}"
    print(f"[{done}/{total}] {names}: {outcome}  {row.message}".rstrip(), file=sys.stderr)


def _lines(benchmark: Benchmark) -> Iterator[str]:
    for table in tables.times(benchmark), tables.scores(benchmark):
        yield from _aligned([table.header, *table.rows])
        yield f"{fill(table.note, 100)}\n"
    verdicts = Counter(one.verdict for one in benchmark.agreements.values())
    yield f"Cases: {', '.join(f'{n} {verdict}' for verdict, n in verdicts.items()) or 'none'}"
    for case, one in benchmark.agreements.items():
        if one.reason:
            yield f"DISAGREEMENT on {benchmark.label(case)}: {one.reason}"
    if benchmark.unused:
        yield (
            f"Not counted: {count(benchmark.unused, 'earlier run')} in runs.jsonl, with other"
            " solvers, data, limits, settings or defaults"
        )
    if benchmark.missing:
        yield f"INCOMPLETE: {count(benchmark.missing, 'run')} to do. The same command resumes"


def _aligned(table: Sequence[Sequence[str]]) -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for first, *rest in table:
        yield "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]).rstrip()

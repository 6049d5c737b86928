"""Learn from the shipped examples: the paper's toy, a simulated study and a time course."""

from __future__ import annotations

import argparse
import shlex
import sys
from pathlib import Path
from typing import Any

from logicfit.cli.learn_text import announce, describe
from logicfit.cli.output import add_json_option, exit_status, show
from logicfit.examples import copy_examples, example
from logicfit.workflows.learn.learn import learn

_RUNS: dict[str, tuple[str, dict[str, Any]]] = {
    "toy": ("The toy of Videla et al.", {"discretization": "floor", "factor": 10}),
    "signalling": ("Growth factor and cytokine signalling, on simulated data", {"fit": "0.05"}),
    "transient": ("A time course with feedback, on simulated data", {"time": "all"}),
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--out", metavar="DIR", help="copy the examples' files here, with a report on each"
    )
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    if args.out:
        copy_examples(args.out)
    summaries = {}
    for name, (title, settings) in _RUNS.items():
        files, folder = example(name), Path(args.out or ".", name).expanduser()
        if not args.json:
            words = [str(folder / files.network.name), str(folder / files.data.name)]
            for key, value in settings.items():
                words += [str(value)] if key == "time" else [f"--{key}", str(value)]
            print(f"== {title}\n$ logicfit learn {shlex.join(words)} --behaviors", flush=True)
        result = learn(files.network, files.data, **settings, behaviors=True, on_read=announce)
        summaries[name] = result.summary()
        if not args.json:
            print(f"{describe(result)}\n", flush=True)
        if result.stopped:
            return exit_status(result.stopped)
        if args.out:
            from logicfit.workflows.report.report import report

            report(result, folder / "report.html")
            print(f"Wrote {folder}: the files, and report.html", file=sys.stderr)
    last = (
        f"Open a report.html under {args.out} in a browser, or run the commands above yourself."
        if args.out
        else "`logicfit demo --out DIR` gives you these files, and a report on each."
    )
    show(args, summaries, last)
    return 0

"""Turn raw measurements into changes between 0 and 1, by CellNOpt's scheme."""

from __future__ import annotations

import argparse

import logicfit
from logicfit.cli.inputs import add_naming_options
from logicfit.cli.output import add_json_option, notify, show
from logicfit.cli.progress import progress_line
from logicfit.messages import count

_NUMBERS = {
    "ec50": "the relative change that gives 0.5 (default 0.5)",
    "hill": "how steeply the result rises around --ec50 (default 2)",
    "ec50_noise": "halve the result at this fraction of a readout's largest value (default 0: off)",
    "detection": "raw values below this are missing (default 0)",
    "saturation": "raw values above this are missing (default: no limit)",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", help="MIDAS or tidy data: CSV, TSV or .xlsx")
    parser.add_argument("--out", metavar="FILE", required=True, help="the CSV file to write")
    parser.add_argument(
        "--scale",
        choices=("raw", "fold", "log2", "ln", "log10", "signed", "cnorode"),
        help="what the values are: raw intensities (default), fold changes, log fold changes,"
        " changes between -1 and 1 (signed), or between 0 and 1 with 0.5 for none (cnorode)",
    )
    parser.add_argument(
        "--baseline",
        choices=("time", "control"),
        help="compare with the same condition at time 0 (default for raw values), or with the"
        " unstimulated rows of the same time and inhibitors",
    )
    for name, meaning in _NUMBERS.items():
        parser.add_argument(f"--{name.replace('_', '-')}", metavar="X", type=float, help=meaning)
    parser.add_argument(
        "--negative",
        choices=("zero", "abs", "keep", "fall"),
        help="what becomes of a decrease (default zero); with fall, a readout that mainly"
        " decreases is 1 at its baseline",
    )
    parser.add_argument(
        "--network", metavar="PKN", help="shows which treatments that end in i are stimuli"
    )
    add_naming_options(parser)
    add_json_option(parser)


def run(args: argparse.Namespace) -> int:
    keys = *_NUMBERS, "scale", "baseline", "negative", "network", "ignore", "treatments"
    given = {key: getattr(args, key) for key in keys if getattr(args, key) is not None}
    with progress_line("normalizing"):
        result = logicfit.normalize(args.data, args.out, **given)
    notify(result.notices)
    summary = {key: getattr(result, key) for key in ("values", "decreases", "missing")}
    text = (
        f"Normalized {count(result.values, 'value')}, with {count(result.decreases, 'decrease')},"
        f" into {args.out}"
    )
    show(args, {"out": args.out, **summary}, text)
    return 0

"""Time the proof of one optimum on published studies, beside the MaxSAT solver UWrMaxSat.

The folder has a subfolder with pkn.sif and data.csv for each instance, and an answers.csv with the
columns `instance`, `length`, `error` and `size`. Each run is a fresh process, and a proof that
differs from the answer ends the benchmark. docs/performance.md has the figures.
"""

from __future__ import annotations

import argparse
import csv
import json
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

LOGICFIT = Path(sys.executable).with_name("logicfit")

# Only the solve is timed, so the peer pays neither for the export nor for reading it.
PEER = """
import sys, time
from hermax.core.uwrmaxsat_py.urmaxsat_solver import UWrMaxSATSolver
solver = UWrMaxSATSolver()
for kind, *words in map(str.split, open(sys.argv[1])):
    if kind == "h":
        solver.add_clause(list(map(int, words[:-1])))
    elif kind != "c":
        solver.add_soft_unit(int(words[0]), int(kind))
started = time.perf_counter()
assert solver.solve()
print(time.perf_counter() - started)
"""


def problem(folder: Path, row: dict[str, str]) -> list[str | Path]:
    """The arguments that define an instance."""
    files = (folder / row["instance"] / name for name in ("pkn.sif", "data.csv"))
    return [*files, "--compress", "caspo", "--connected", "--length", row["length"]]


def ours(folder: Path, row: dict[str, str], words: list[str]) -> tuple[float | None, str]:
    """The seconds of a finished search, or None, and the table's cell."""
    command = [LOGICFIT, "learn", *problem(folder, row), *words, "--json"]
    result = json.loads(subprocess.run(command, capture_output=True, check=False).stdout)
    if result["stopped"]:
        return None, f"- (error {result['error']}, bound {result['bound']})"
    if row["error"] and (result["error"], result["size"]) != (int(row["error"]), int(row["size"])):
        sys.exit(f"{row['instance']}: proved error {result['error']} and size {result['size']}")
    seconds: float = result["seconds"]["search"]
    return seconds, f"{seconds:.2f}" + f" ({result['models']:,} models)" * result["complete"]


def peer(folder: Path, row: dict[str, str], args: argparse.Namespace) -> float | None:
    """UWrMaxSat's seconds, or None if it does not finish."""
    with TemporaryDirectory() as scratch, suppress(subprocess.TimeoutExpired):
        path = Path(scratch, "problem.wcnf")
        export = [args.exporter, "export", *problem(folder, row), "--out", path]
        subprocess.run(export, capture_output=True, check=True)
        command = [args.peer, "-c", PEER, path]
        ran = subprocess.run(command, capture_output=True, check=True, timeout=args.peer_limit)
        return float(ran.stdout.split()[-1])
    return None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options go to `learn`.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default="", help="prefixes of the instances, with commas")
    parser.add_argument("--peer", help="a Python that has the package hermax")
    parser.add_argument("--peer-limit", type=float, default=60, help="seconds (default: 60)")
    parser.add_argument("--exporter", default=LOGICFIT, help="the logicfit that writes its WCNF")
    args, words = parser.parse_known_args()
    with open(args.folder / "answers.csv", encoding="utf-8", newline="") as file:
        wanted = tuple(args.only.split(","))
        rows = [row for row in csv.DictReader(file) if row["instance"].startswith(wanted)]
    finished, ratios = 0, []
    for row in rows:
        seconds, cell = ours(args.folder, row, words)
        finished += seconds is not None
        if args.peer:
            theirs = peer(args.folder, row, args)
            cell += f" | {theirs:.2f}" if theirs else " | -"
            if seconds and theirs:
                ratios.append(theirs / seconds)
        print(f"{row['instance']} | {cell}", flush=True)
    print(f"{finished} of {len(rows)} finished")
    if ratios:
        print(f"{geometric_mean(ratios):.2f}x UWrMaxSat on the {len(ratios)} that both finish")


if __name__ == "__main__":
    main()

"""Time whole commands beside caspo's, from start-up to the last file written.

Each tool's later commands read what its own `learn --fit 0.04` wrote. caspo writes no setup.json,
so it gets logicfit's.
"""

import argparse
import shutil
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

WRITES = {
    "learn": "networks.csv",
    "classify": "behaviors.csv",
    "predict": "predictions.csv",
    "control": "strategies.csv",
    "design": "designs.csv",
}


def seconds(*command: str | Path) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - started


def steps(folder: Path, at: str, out: Path) -> dict[str, list[str | Path]]:
    """The arguments that the two tools share."""
    learn: list[str | Path] = ["learn", folder / "pkn.sif", folder / "data.csv", at]
    family = out / "networks.csv"
    return {
        "learn": learn,
        "learn --fit 0.04": [*learn, "--fit", "0.04"],
        "classify": ["classify", family, out / "setup.json"],
        "predict": ["predict", out / "behaviors.csv", out / "setup.json"],
        "control": ["control", family, folder / "scenarios.csv"],
        "design": ["design", out / "behaviors.csv", out / "setup.json"],
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("caspo", help="caspo's executable")
    parser.add_argument("folder", type=Path, help="with pkn.sif, data.csv and scenarios.csv")
    parser.add_argument("time", help="the time point")
    parser.add_argument("--skip", action="append", default=[], help="a late step, such as design")
    args = parser.parse_args()
    logicfit = Path(sys.executable).with_name("logicfit")
    times = {}
    with TemporaryDirectory() as one, TemporaryDirectory() as other:
        theirs = steps(args.folder, args.time, Path(other))
        for name, words in steps(args.folder, args.time, Path(one)).items():
            if name in args.skip:
                continue
            same_models = ["--compress", "caspo", "--rest", "never"] if words[0] == "learn" else []
            ours = median(seconds(logicfit, *words, *same_models, "--out", one) for _ in range(5))
            shutil.copy(Path(one, "setup.json"), other)
            (written := Path(other, WRITES[str(words[0])])).unlink(missing_ok=True)
            peer = seconds(args.caspo, "--out", other, *theirs[name])
            if not written.exists():
                sys.exit(f"caspo's {name} wrote no {written.name}, though it exited with 0")
            times[name] = ours, peer
            print(f"{name:18}{ours:8.3f} s{peer:8.1f} s{peer / ours:8.0f}x", flush=True)
    workflow = [times[name] for name in ("learn --fit 0.04", "classify", "predict")]
    ours, peer = map(sum, zip(*workflow, strict=True))
    print(f"{'the middle three':18}{ours:8.3f} s{peer:8.1f} s{peer / ours:8.0f}x")

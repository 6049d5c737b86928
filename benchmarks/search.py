"""Time the search for all optimal models beside caspo's, one thread each.

With no instance folder, it generates fresh instances. docs/performance.md has the figures.
"""

import argparse
import json
from pathlib import Path

from logicfit.cli.main import main


def plan(caspo: str, folders: list[Path], seed: int, solvers: list[str], limit: float) -> str:
    """The text of a `logicfit bench` plan."""
    lines = [f"time_limit = {limit}", "repeats = 3", 'baseline = ["caspo", "caspo-usc"]']
    lines += ["[settings]", 'compress = "none"', "connected = false", "[instances]"]
    lines += [f"{json.dumps(path.name)} = {json.dumps(str(path.absolute()))}" for path in folders]
    if not folders:
        for number, noise in enumerate((0.2, 0.3, 0.4, 0.5, 0.6) * 2, seed):
            generated = f"{{ generate = {{ noise = {noise}, seed = {number} }} }}"
            lines.append(f'"noise-{noise}-seed-{number}" = {generated}')
    peer = f"caspo = {json.dumps(str(Path(caspo).absolute()))}"
    lines += ["[solvers]", *(f"{name} = {{}}" for name in solvers), f"caspo = {{ {peer} }}"]
    lines.append(f'caspo-usc = {{ {peer}, options = {{ strategy = "usc,oll,7" }} }}')
    return "\n".join([*lines, ""])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("caspo", help="a Python that has caspo")
    parser.add_argument("folders", nargs="*", type=Path, help="each with pkn.sif and data.csv")
    parser.add_argument("--seed", type=int, default=100, help="of the first generated instance")
    parser.add_argument("--backends", default="auto,asp,sat,cpsat,ilp")
    parser.add_argument("--time-limit", type=float, default=20)
    parser.add_argument("--out", type=Path, default=Path("out/search"))
    args = parser.parse_args()
    args.out.mkdir(parents=True, exist_ok=True)
    path = args.out / "plan.toml"
    text = plan(args.caspo, args.folders, args.seed, args.backends.split(","), args.time_limit)
    path.write_text(text, encoding="utf-8")
    raise SystemExit(main(["bench", str(path), "--out", str(args.out)]))

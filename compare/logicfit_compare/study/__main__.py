"""Run the study on generated instances, and rewrite the results on its page."""

from __future__ import annotations

import argparse
import sys

from logicfit.errors import LogicfitError
from logicfit_compare.cli.bench import announce
from logicfit_compare.study.grid import Grid, run_study
from logicfit_compare.study.page import write_study


def main() -> int:
    parser = argparse.ArgumentParser("python -m logicfit_compare.study", description=__doc__)
    add = parser.add_argument
    add("page", metavar="PAGE", help="the Markdown page, such as docs/study.md")
    add("work", metavar="DIR", help="keeps the runs. Give it again to resume, or a new one to redo")
    add("--time-limit", metavar="SECONDS", type=float, default=Grid.time_limit, help="for each run")
    add("--repeats", metavar="N", type=int, default=Grid.repeats)
    add("--seed", metavar="N", type=int, default=Grid.seed, help="of the network and its data")
    args = parser.parse_args()
    try:
        grid = Grid(seed=args.seed, time_limit=args.time_limit, repeats=args.repeats)
        study = run_study(grid, args.work, announce)
        write_study(study, args.page)
    except (LogicfitError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, LogicfitError) else 2
    except KeyboardInterrupt:
        print("interrupted. The same command resumes", file=sys.stderr)
        return 130
    return 1 if False in (study.optima.agree, study.listings.agree) else 0


if __name__ == "__main__":
    sys.exit(main())

"""Run the study of ASP against ILP, CP-SAT and MaxSAT, and write its page and figures."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

from benchmarks.study.design import Design
from benchmarks.study.page import write_study
from benchmarks.study.running import run_study

from logicfit.errors import LogicfitError
from logicfit_compare.cli.bench import announce


def main() -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.study", description=__doc__)
    add = parser.add_argument
    add("page", metavar="PAGE", type=Path, help="the Markdown page, such as docs/study.md")
    add("work", metavar="DIR", type=Path, help="keeps the runs. Give it again to resume")
    add("--studies", metavar="DIR", type=Path, help="holds the folders of the published studies")
    add("--time-limit", metavar="SECONDS", type=float, default=Design.time_limit, help="of a run")
    add("--per-study", metavar="N", type=int, default=Design.per_study, help="instances to take")
    add("--jobs", metavar="N", type=int, default=1, help="how many runs go at once")
    args = parser.parse_args()
    try:
        design = Design(time_limit=args.time_limit, per_study=args.per_study, jobs=args.jobs)
        study = run_study(design, args.work.expanduser(), args.studies, announce)
        write_study(study, args.page.expanduser())
    except (LogicfitError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, LogicfitError) else 2
    except KeyboardInterrupt:
        print("interrupted. The same command resumes", file=sys.stderr)
        return 130
    return 1 if any(benchmark.agree is False for benchmark in study.benchmarks) else 0


if __name__ == "__main__":
    sys.exit(main())

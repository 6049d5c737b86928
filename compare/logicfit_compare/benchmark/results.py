"""What a benchmark's rows add up to."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from math import inf
from statistics import fmean, geometric_mean, median
from typing import Any, NamedTuple

from logicfit_compare.benchmark.agreement import Agreement, agreement
from logicfit_compare.benchmark.plan import Plan
from logicfit_compare.benchmark.runs import Row


class Case(NamedTuple):
    """One problem: an instance under one set of settings."""

    instance: str
    settings: str


class Ratio(NamedTuple):
    """The geometric mean, over some cases, of the baseline's time divided by a solver's."""

    value: float | None
    cases: int


@dataclass(frozen=True)
class Score:
    """One solver's totals.

    Attributes:
        statuses: The number of its runs with each status.
        par2: The mean seconds of its runs, with twice the time limit for each unsolved one.
        speed: Over the cases that both it and the baseline solved.
        speed_at_limit: Also over those that only one solved, with the time limit for the other.
    """

    runs: int
    solved: int
    statuses: dict[str, int]
    par2: float | None
    speed: Ratio
    speed_at_limit: Ratio


@dataclass(frozen=True)
class Benchmark:
    """A plan and its finished runs.

    Attributes:
        missing: The number of runs that Ctrl-C left undone.
    """

    plan: Plan
    rows: tuple[Row, ...]
    missing: int = 0

    @cached_property
    def cases(self) -> dict[Case, list[Row]]:
        """The rows of each case that has any."""
        cases: dict[Case, list[Row]] = {}
        for row in self.rows:
            cases.setdefault(Case(row.instance, row.settings), []).append(row)
        return cases

    @cached_property
    def agreements(self) -> dict[Case, Agreement]:
        return {case: agreement(self.plan, rows) for case, rows in self.cases.items()}

    @property
    def agree(self) -> bool | None:
        """False after any disagreement, and None where no two solvers could be compared."""
        verdicts = {one.verdict for one in self.agreements.values()}
        return False if "disagree" in verdicts else True if "agree" in verdicts else None

    @cached_property
    def scores(self) -> dict[str, Score]:
        return {solver: self._score(solver) for solver in self.plan.solvers}

    def label(self, case: Case) -> str:
        return ", ".join(case) if len(self.plan.settings) > 1 else case.instance

    def runs(self, case: Case, solver: str) -> list[Row]:
        """A solver's runs of a case, over all seeds and repeats."""
        return [row for row in self.cases.get(case, ()) if row.solver == solver]

    def seconds(self, case: Case, solver: str, stage: str = "search") -> float | None:
        """The median over seeds and repeats, where an unsolved run is infinite. None if not run."""
        rows = [row for row in self.runs(case, solver) if row.status != "unsupported"]
        times = [getattr(row, stage) if row.solved else inf for row in rows]
        return median(times) if times and None not in times else None

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "runs": len(self.rows),
            "missing": self.missing,
            "agree": self.agree,
            "disagreements": [
                {**case._asdict(), "reason": one.reason}
                for case, one in self.agreements.items()
                if one.reason
            ],
            "baseline": list(self.plan.baseline),
            "solvers": {
                name: asdict(score)
                | {key: getattr(score, key)._asdict() for key in ("speed", "speed_at_limit")}
                for name, score in self.scores.items()
            },
        }

    def _score(self, solver: str) -> Score:
        limit = self.plan.time_limit
        rows = [row for row in self.rows if row.solver == solver]
        tried = [row for row in rows if row.status != "unsupported"]
        penalized = [row.search or 0 if row.solved else 2 * limit for row in tried]
        pairs = [
            (theirs, own)
            for case in self.cases
            if (theirs := self._baseline(case)) and (own := self.seconds(case, solver))
        ]
        return Score(
            runs=len(tried),
            solved=sum(row.solved for row in rows),
            statuses=dict(Counter(row.status for row in rows)),
            par2=fmean(penalized) if penalized else None,
            speed=_ratio([a / b for a, b in pairs if max(a, b) < inf]),
            speed_at_limit=_ratio(
                [min(a, limit) / min(b, limit) for a, b in pairs if min(a, b) < inf]
            ),
        )

    def _baseline(self, case: Case) -> float | None:
        """The best of the baseline's times. A crash says nothing of speed, so it gives no time."""
        times = [
            seconds
            for solver in self.plan.baseline
            if (seconds := self.seconds(case, solver)) is not None
            if seconds < inf
            or {r.status for r in self.runs(case, solver)} <= {"solved", "time-limit"}
        ]
        return min(times, default=None)


def _ratio(ratios: Sequence[float]) -> Ratio:
    return Ratio(geometric_mean(ratios) if ratios else None, len(ratios))

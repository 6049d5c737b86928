"""What a benchmark's rows add up to."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import combinations
from math import inf
from statistics import median
from typing import Any

from logicfit_compare.benchmark.agreement import Agreement, agreement
from logicfit_compare.benchmark.inference import holm
from logicfit_compare.benchmark.plan import Plan, problem_settings
from logicfit_compare.benchmark.quality import with_quality
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.scores import Case, Pairing, Score, Times, pairing, quickest, score


@dataclass(frozen=True)
class Benchmark:
    """A plan and its finished runs.

    Attributes:
        missing: The number of runs that Ctrl-C left undone.
        unused: The number of runs in the journal that are no part of the plan as it stands.
    """

    plan: Plan
    rows: tuple[Row, ...]
    missing: int = 0
    unused: int = 0

    @staticmethod
    def of(plan: Plan, rows: Iterable[Row], missing: int = 0, unused: int = 0) -> Benchmark:
        """A benchmark whose rows have gained their `gap` and their `primal_integral`."""
        plain = Benchmark(plan, tuple(rows), missing, unused)
        settings = {case: problem_settings(plan.keywords(*case)) for case in plain.cases}

        def judged(row: Row) -> Row:
            case = Case(row.instance, row.settings)
            # caspo may have solved another problem, so its model is no yardstick.
            rivals = [one for one in plain.cases[case] if not plan.solvers[one.solver].python]
            return with_quality(row, rivals, settings[case], plan.time_limit)

        return replace(plain, rows=tuple(map(judged, plain.rows)))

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
    def times(self) -> dict[str, Times]:
        """Each solver's `seconds` on the cases that it ran."""
        return {
            solver: {case: s for case in self.cases if (s := self.seconds(case, solver))}
            for solver in self.plan.solvers
        }

    @cached_property
    def best_times(self) -> Times:
        """The times of the virtual best solver, which picks the quickest solver for each case."""
        return quickest(self.times.values())

    @cached_property
    def scores(self) -> dict[str, Score]:
        return {
            solver: self._score([row for row in self.rows if row.solver == solver], times)
            for solver, times in self.times.items()
        }

    @cached_property
    def virtual_best(self) -> Score:
        """The score of the runs of each case's quickest solver."""
        picked = []
        for case, least in self.best_times.items():
            tied = (self.runs(case, s) for s, own in self.times.items() if own.get(case) == least)
            picked += max(tied, key=lambda rows: sum(row.solved for row in rows))
        return self._score(picked, self.best_times)

    @cached_property
    def pairings(self) -> list[Pairing]:
        """Each pair of solvers that can be compared, with p-values adjusted by Holm's method."""
        pairs = combinations(self.plan.solvers, 2)
        found = [pairing(*pair, self.times, self.plan.time_limit) for pair in pairs]
        found = [one for one in found if one.speed.cases]
        adjusted = holm([one.p_value for one in found])
        return [replace(one, p_value=p) for one, p in zip(found, adjusted, strict=True)]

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
            "solvers": {name: _plain(one) for name, one in self.scores.items()},
            "virtual_best": _plain(self.virtual_best),
            "pairings": list(map(_plain, self.pairings)),
        }

    def _score(self, rows: list[Row], times: Times) -> Score:
        return score(rows, times, self._baseline, self.plan.time_limit)

    @cached_property
    def _baseline(self) -> Times:
        """The best of the baseline's times. A crash says nothing of speed, so it gives no time."""
        return quickest(
            {
                case: seconds
                for case, seconds in self.times[solver].items()
                if seconds < inf
                or {row.status for row in self.runs(case, solver)} <= {"solved", "time-limit"}
            }
            for solver in self.plan.baseline
        )


def _plain(figures: Score | Pairing) -> dict[str, Any]:
    return {
        name: value._asdict() if hasattr(value, "_asdict") else value
        for name, value in asdict(figures).items()
    }

"""The tables that compare the solvers on the generated and the published instances."""

from __future__ import annotations

from collections.abc import Sequence
from math import inf
from statistics import fmean, median

from benchmarks.study.design import SOURCES
from benchmarks.study.markdown import seconds, table
from benchmarks.study.running import Study

from logicfit_compare.benchmark import tables
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.scores import Case
from logicfit_compare.benchmark.wording import rounded, with_interval

FEATURES = {
    "nodes": "nodes",
    "conditions": "conditions",
    "cycles": "cycles",
    "in_degree": "in-degree",
    "states": "states",
}
"""The columns of runs.csv that describe an instance, each with its name on the page."""


def group_of(case: Case) -> str:
    """The shape of a generated instance, or the study of a published one."""
    return case.instance.partition("-")[0]


def feature(benchmark: Benchmark, case: Case, column: str) -> int:
    return max(getattr(row, column) or 0 for row in benchmark.cases[case])


def winner(benchmark: Benchmark, case: Case) -> str | None:
    """The solver with the least median time, if any solved the case."""
    name = min(benchmark.times, key=lambda solver: benchmark.times[solver][case])
    return name if benchmark.times[name][case] < inf else None


def groups_table(study: Study) -> str:
    """For each shape and each study, how many instances each solver proves, and its PAR-2."""
    rows = []
    for benchmark in study.contests:
        for group in dict.fromkeys(map(group_of, benchmark.cases)):
            cases = [case for case in benchmark.cases if group_of(case) == group]
            cells = [_proved_and_par2(benchmark, cases, solver) for solver in benchmark.times]
            least = min(par2 for proved, par2 in cells)
            marked = (
                f"**{n}; {rounded(par2)}**" if n and par2 == least else f"{n}; {rounded(par2)}"
                for n, par2 in cells
            )
            rows.append([group, f"{len(cases)}", *marked])
    scores = study.generated.scores.values()
    totals = (with_interval(score.par2, score.par2_interval) for score in scores)
    rows.append(["PAR-2, all generated", f"{len(study.generated.cases)}", *totals])
    return table(["", "instances", *study.design.solvers], rows)


def wins(study: Study) -> dict[str | None, list[tuple[Benchmark, Case]]]:
    """The instances on which each solver is the quickest, most first. None has the unsolved."""
    won: dict[str | None, list[tuple[Benchmark, Case]]] = {}
    for benchmark in study.contests:
        for case in benchmark.cases:
            won.setdefault(winner(benchmark, case), []).append((benchmark, case))
    return dict(sorted(won.items(), key=lambda item: (item[0] is None, -len(item[1]))))


def typical(instances: Sequence[tuple[Benchmark, Case]], column: str) -> str:
    """The median of a feature."""
    return f"{median(feature(*one, column) for one in instances):,.0f}"


def winners_table(study: Study) -> str:
    rows = (
        [
            solver or "none finished",
            f"{len(won)}",
            seconds(median(benchmark.best_times[case] for benchmark, case in won)),
            *(typical(won, column) for column in FEATURES),
        ]
        for solver, won in wins(study).items()
    )
    return table(["quickest", "instances", "seconds", *FEATURES.values()], rows)


def pairings_table(study: Study) -> str:
    pairings = tables.pairings(study.generated)
    return table(pairings.header, pairings.rows, words=2)


def shapes_table(study: Study) -> str:
    rows = []
    for name, shape in study.design.shapes.items():
        cases = [case for case in study.generated.cases if group_of(case) == name]
        spans = (_span([feature(study.generated, c, column) for c in cases]) for column in FEATURES)
        rows.append([name, f"`{shape.kind}`", f"{shape.noise}", *spans])
    return table(["shape", "kind", "noise", *FEATURES.values()], rows, words=2)


def sources_table(published: Benchmark) -> str:
    rows = []
    for source in SOURCES:
        if names := [case.instance for case in published.cases if group_of(case) == source.prefix]:
            rows.append([source.title, source.repository, ", ".join(names), f"{source.length}"])
    return table(["study", "GitHub repository", "instances", "`length`"], rows, words=3)


def _proved_and_par2(benchmark: Benchmark, cases: Sequence[Case], solver: str) -> tuple[int, float]:
    rows = [row for case in cases for row in benchmark.runs(case, solver)]
    par2 = fmean(row.search or 0 if row.solved else 2 * benchmark.plan.time_limit for row in rows)
    return sum(benchmark.times[solver][case] < inf for case in cases), par2


def _span(values: Sequence[int]) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):,}" for end in (min, max)))

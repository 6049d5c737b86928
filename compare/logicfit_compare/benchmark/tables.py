"""A benchmark's tables, as text that the terminal, the page and LaTeX each lay out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import inf
from statistics import fmean, median

from logicfit_compare.benchmark import wording
from logicfit_compare.benchmark.inference import FEWEST
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.wording import rounded, with_interval


@dataclass(frozen=True)
class Table:
    """Cells of plain text under a header.

    Attributes:
        note: What a reader needs in order to understand the cells.
        words: The columns that hold words. The others hold numbers.
        best: The (row, column) of each cell that stands out.
    """

    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    note: str = ""
    words: Collection[int] = (0,)
    best: Collection[tuple[int, int]] = ()


def scores(benchmark: Benchmark) -> Table:
    named = list(benchmark.scores.items())
    if len(named) > 1:
        named.append((wording.VIRTUAL_BEST, benchmark.virtual_best))
    rows = [
        [
            name,
            f"{one.solved}/{one.runs}",
            with_interval(one.par2, one.par2_interval),
            f"{with_interval(one.speed.value, one.speed_interval)} ({one.speed.cases})",
            f"{with_interval(one.speed_at_limit.value, one.speed_at_limit_interval)}"
            f" ({one.speed_at_limit.cases})",
            rounded(one.primal_integral),
            ", ".join(f"{n} {status}" for status, n in one.statuses.items() if status != "solved"),
        ]
        for name, one in named
    ]
    note = (
        "PAR-2 is the mean time of a run, with twice the limit for an unsolved one. Speed is the"
        f" geometric mean of the time of {wording.baseline(benchmark)} over the solver's, on the"
        " cases (counted in parentheses) that both solved. Speed at limit adds the cases that only"
        f" one solved, and charges the other {benchmark.plan.time_limit:g} s. The primal integral"
        " is small where good models come early. The virtual best takes the quickest solver for"
        " each case. Square brackets hold 95% bootstrap intervals over instances, where there are"
        f" at least {FEWEST}."
    )
    header = "solver", "runs solved", "PAR-2 (s)", "speed", "speed at limit"
    return Table([*header, "primal integral (s)", "unsolved"], rows, note, words=(0, 6))


def pairings(benchmark: Benchmark) -> Table:
    rows = [
        [
            one.first,
            one.second,
            f"{one.wins} : {one.losses}",
            with_interval(one.speed.value, one.interval),
            wording.p_value(one.p_value),
        ]
        for one in benchmark.pairings
    ]
    note = (
        "Wins count instances that either solver solved. Speed is the geometric mean of B's time"
        " over A's, with the limit for an unsolved case, so above 1 A is quicker. p is from a"
        " two-sided Wilcoxon signed-rank test on the log ratios, one for each instance, adjusted by"
        " Holm's method for the number of pairs. It is marked where it is below 0.05."
    )
    marked = {(at, 4) for at, one in enumerate(benchmark.pairings) if one.p_value < 0.05}
    return Table(["A", "B", "wins A : B", "speed of A", "p"], rows, note, (0, 1), marked)


def times(benchmark: Benchmark) -> Table:
    solvers = benchmark.plan.solvers
    rows = [
        [benchmark.label(case), *(wording.timing(benchmark, case, name) for name in solvers)]
        for case in benchmark.cases
    ]
    best = {
        (row, column)
        for row, case in enumerate(benchmark.cases)
        for column, own in enumerate(benchmark.times.values(), 1)
        if own.get(case, inf) == benchmark.best_times.get(case, inf) < inf
    }
    note = "Median seconds of search over seeds and repeats, without start-up and reading."
    return Table(["case", *solvers], rows, note, best=best)


def stages(benchmark: Benchmark) -> Table:
    rows = []
    for solver, own in _by_solver(benchmark).items():
        solved = [row for row in own if row.solved]
        spent = (_known(solved, one) for one in ("compile", "solve", "enumerate", "cpu", "wall"))
        means = (rounded(fmean(seconds) if seconds else None) for seconds in spent)
        rows.append([solver, *means, rounded(max(_known(own, "memory"), default=None))])
    header = "solver", "compile (s)", "solve (s)", "enumerate (s)", "CPU (s)", "whole process (s)"
    note = "Means over each solver's own solved runs, and the peak memory of any of its runs."
    return Table([*header, "memory (MB)"], rows, note)


def statistics(benchmark: Benchmark) -> Table:
    rows = []
    for solver, own in _by_solver(benchmark).items():
        medians = (
            f"{name} {median(row.statistics[name] for row in own if name in row.statistics):,.10g}"
            for name in sorted({name for row in own for name in row.statistics})
        )
        if text := "; ".join(medians):
            rows.append([solver, text])
    note = "Each solver counts in its own way, so compare these only between runs of one solver."
    return Table(["solver", "medians over its runs"], rows, note, words=(0, 1))


def sizes(benchmark: Benchmark) -> Table:
    columns = "nodes", "edges", "cycles", "in_degree", "conditions", "candidates", "states"
    rows = [
        [
            benchmark.label(case),
            *(_span(_known(own, name)) for name in (*columns, "variables", "constraints")),
        ]
        for case, own in benchmark.cases.items()
    ]
    note = (
        "All are counted after compression. Cycles are independent ones, and in-degree is the"
        " greatest. Variables and constraints are those of the shared program, with a range where"
        " solvers differ in presolve or formulation."
    )
    header = (name.replace("_", "-") for name in columns)
    return Table(["case", *header, "variables", "constraints"], rows, note)


def answers(benchmark: Benchmark) -> Table:
    rows = []
    for case, one in benchmark.agreements.items():
        solved = [row for row in benchmark.cases[case] if row.solved and row.solver in one.solvers]
        answer = (_span(_known(solved, name)) for name in ("error", "size", "models"))
        rows.append([benchmark.label(case), *answer, one.verdict, ", ".join(one.solvers)])
    note = (
        "Compared are the optimum, the number of models, and a fingerprint of the set of models."
        " No run's model may be better than another's optimum or bound. caspo is"
        " compared by optimum and count, where the settings give both the same problem."
    )
    return Table(["case", "error", "size", "models", "verdict", "compared"], rows, note, (0, 4, 5))


def failures(benchmark: Benchmark) -> Table:
    rows = (
        (benchmark.label(case), row.solver, row.status, row.message)
        for case, own in benchmark.cases.items()
        for row in own
        if row.message
    )
    header = "case", "solver", "status", "message"
    return Table(header, list(dict.fromkeys(rows)), words=range(4))


def settings(benchmark: Benchmark) -> Table:
    plan = benchmark.plan
    rows = [[name, _pairs(keywords)] for name, keywords in plan.settings.items()]
    instances: dict[str, list[str]] = {}
    for name, keywords in plan.instance_settings.items():
        instances.setdefault(_pairs(keywords), []).append(name)
    rows += [[f"on {', '.join(names)}", keywords] for keywords, names in instances.items()]
    return Table(["settings", "values"], rows, words=(0, 1))


def versions(benchmark: Benchmark) -> Table:
    rows = []
    for name, own in _by_solver(benchmark).items():
        solver = benchmark.plan.solvers[name]
        options = _pairs({**solver.options, **solver.applied({})})
        rows += [
            (name, options, r.version, r.logicfit, r.python, r.machine) for r in own if r.version
        ]
    header = "solver", "options", "version", "logicfit", "Python", "machine"
    return Table(header, list(dict.fromkeys(rows)), words=range(6))


TABLES = {
    make.__name__: make
    for make in (
        scores,
        pairings,
        times,
        stages,
        statistics,
        sizes,
        answers,
        failures,
        settings,
        versions,
    )
}
"""Each table by the name of its LaTeX file."""


def _by_solver(benchmark: Benchmark) -> dict[str, list[Row]]:
    return {s: [row for row in benchmark.rows if row.solver == s] for s in benchmark.plan.solvers}


def _known(rows: Iterable[Row], column: str) -> list[float]:
    return [value for row in rows if (value := getattr(row, column)) is not None]


def _span(values: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):,}" for end in (min, max))) if values else "-"


def _pairs(keywords: Mapping[str, object]) -> str:
    pairs = (
        _pairs(value) if isinstance(value, Mapping) else f"{key} = {value}"
        for key, value in keywords.items()
    )
    return ", ".join(pairs) or "defaults"

"""A benchmark as one self-contained HTML page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import inf
from statistics import fmean

from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic
from logicfit.messages import count
from logicfit_compare.benchmark import charts, wording
from logicfit_compare.benchmark.charts import Axis, Point
from logicfit_compare.benchmark.results import Benchmark, Case
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.wording import rounded

_Table = Iterator[Sequence[str]]
_Times = Mapping[str, Mapping[Case, float]]


def write_page(benchmark: Benchmark, path: FilePath) -> None:
    plan = benchmark.plan
    times = {
        solver: {case: s for case in benchmark.cases if (s := benchmark.seconds(case, solver))}
        for solver in plan.solvers
    }
    page = (
        charts.templates()
        .get_template("page.html")
        .render(
            benchmark=benchmark,
            plan=plan,
            count=count,
            baseline=wording.baseline(benchmark),
            scores=wording.score_table(benchmark),
            cactus=_cactus(benchmark, times),
            times=list(_times(benchmark, times)),
            stages=_stages(benchmark),
            scatters=[_scatter(benchmark, times, *pair) for pair in combinations(times, 2)],
            sizes=_sizes(benchmark),
            answers=_answers(benchmark),
            failures=list(dict.fromkeys(_failures(benchmark))),
            settings=[("settings", "values"), *((n, _pairs(s)) for n, s in plan.settings.items())],
            versions=dict.fromkeys(_versions(benchmark)),
        )
    )
    with atomic(path) as file:
        file.write(page)


def _time_axis(title: str, benchmark: Benchmark, times: _Times) -> Axis:
    limit = benchmark.plan.time_limit
    return charts.log_axis(title, (min(s, limit) for own in times.values() for s in own.values()))


def _cactus(benchmark: Benchmark, times: _Times) -> str:
    series: dict[str, Sequence[Point]] = {}
    for solver, own in times.items():
        solved = sorted((seconds, case) for case, seconds in own.items() if seconds < inf)
        series[solver] = [
            Point(rank, seconds, f"{solver}, {benchmark.label(case)}: {rounded(seconds)} s")
            for rank, (seconds, case) in enumerate(solved, 1)
        ]
    x = charts.count_axis("cases solved", len(benchmark.cases))
    return charts.line_chart("Cactus plot", x, _time_axis("seconds", benchmark, times), series)


def _scatter(benchmark: Benchmark, times: _Times, first: str, second: str) -> str:
    limit, points = benchmark.plan.time_limit, []
    for case, x in times[first].items():
        if y := times[second].get(case):
            both = (f"{name} {wording.timing(benchmark, case, name)}" for name in (first, second))
            note = f"{benchmark.label(case)}: {', '.join(both)}"
            points.append(Point(min(x, limit), min(y, limit), note, hollow=inf in (x, y)))
    across, up = (_time_axis(f"{name} (s)", benchmark, times) for name in (first, second))
    return charts.scatter_chart(f"{second} against {first}", across, up, points)


def _times(benchmark: Benchmark, times: _Times) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    for case in benchmark.cases:
        seconds = {solver: own.get(case, inf) for solver, own in times.items()}
        best = min(seconds.values())
        cells = [(wording.timing(benchmark, case, n), s == best < inf) for n, s in seconds.items()]
        yield benchmark.label(case), cells


def _stages(benchmark: Benchmark) -> _Table:
    stages = "compile", "solve", "enumerate", "wall"
    yield "solver", "compile (s)", "solve (s)", "enumerate (s)", "whole process (s)", "memory (MB)"
    for solver in benchmark.plan.solvers:
        rows = [row for row in benchmark.rows if row.solver == solver]
        spent = [_known([row for row in rows if row.solved], stage) for stage in stages]
        means = (rounded(fmean(seconds) if seconds else None) for seconds in spent)
        yield solver, *means, rounded(max(_known(rows, "memory"), default=None))


def _sizes(benchmark: Benchmark) -> _Table:
    columns = "nodes", "candidates", "variables", "constraints"
    yield "case", "rows", "observations", *columns
    for case, rows in benchmark.cases.items():
        _, dataset = benchmark.plan.instances[case.instance]
        data = f"{len(dataset.conditions):,}", f"{dataset.observations:,}"
        yield benchmark.label(case), *data, *(_span(_known(rows, name)) for name in columns)


def _answers(benchmark: Benchmark) -> _Table:
    yield "case", "error", "size", "models", "verdict", "compared"
    for case, one in benchmark.agreements.items():
        rows = [row for row in benchmark.cases[case] if row.solved and row.solver in one.solvers]
        answer = (_span(_known(rows, name)) for name in ("error", "size", "models"))
        yield benchmark.label(case), *answer, one.verdict, ", ".join(one.solvers)


def _failures(benchmark: Benchmark) -> Iterator[tuple[str, ...]]:
    yield "case", "solver", "status", "message"
    for case, rows in benchmark.cases.items():
        for row in rows:
            if row.message:
                yield benchmark.label(case), row.solver, row.status, row.message


def _versions(benchmark: Benchmark) -> Iterator[tuple[str, ...]]:
    yield "solver", "options", "version", "logicfit", "Python", "machine"
    for name, solver in benchmark.plan.solvers.items():
        options = _pairs({**solver.options, **({} if solver.presolve else {"presolve": False})})
        for row in benchmark.rows:
            if row.solver == name and row.version:
                yield name, options, row.version, row.logicfit, row.python, row.machine


def _known(rows: Sequence[Row], column: str) -> list[float]:
    return [value for row in rows if (value := getattr(row, column)) is not None]


def _span(values: Sequence[float]) -> str:
    return " to ".join(dict.fromkeys(f"{end(values):,}" for end in (min, max))) if values else "-"


def _pairs(keywords: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {value}" for key, value in keywords.items()) or "defaults"

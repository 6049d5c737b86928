"""A benchmark's figures. A solver has the same colour in each."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import combinations, groupby
from math import inf
from operator import itemgetter

from logicfit.drawing.axes import Axis, linear_axis, log_axis
from logicfit.drawing.canvas import GREY
from logicfit.drawing.charts import COLOURS, Point, Series, chart
from logicfit.drawing.figure import Figure
from logicfit_compare.benchmark import wording
from logicfit_compare.benchmark.plan import problem_settings
from logicfit_compare.benchmark.quality import rank
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.scores import Case, Times
from logicfit_compare.benchmark.wording import rounded

MOST_BOUNDS, MOST_SCATTERS = 6, 24
"""The most charts of each of these kinds."""

_ALL_PAIRS_UP_TO = 4
_chart = partial(chart, width=360, height=240)


def profile(benchmark: Benchmark) -> Figure:
    """The performance profile of Dolan and Moré: the share of cases within a factor of the best."""
    best = benchmark.best_times
    ratios = {
        solver: sorted(
            (s / best[case], benchmark.label(case)) for case, s in own.items() if s < inf
        )
        for solver, own in benchmark.times.items()
    }
    factors = [1, *(ratio for own in ratios.values() for ratio, _ in own)]
    x = _close_axis("factor of the quickest solver's time", factors)
    series = []
    for solver, own in ratios.items():
        # Cases at one factor make one step, so the line starts at the share of wins.
        shares = {1.0: 0.0} | {r: 100 * n / len(best) for n, (r, _) in enumerate(own, 1)}
        steps = [*shares.items(), (x.high, max(shares.values()))]
        series.append(Series(solver, [Point(*step, radius=0) for step in steps], "step"))
    y = linear_axis("cases solved within that factor", [0, 100], "%")
    return _chart("Performance profile", x, y, series)


def cactus(benchmark: Benchmark) -> Figure:
    """For each solver, its solved cases in order of their times."""

    def points(name: str, times: Times, radius: float) -> list[Point]:
        solved = sorted((s, benchmark.label(case)) for case, s in times.items() if s < inf)
        return [
            Point(place, seconds, f"{name}, {label}: {rounded(seconds)} s", radius=radius)
            for place, (seconds, label) in enumerate(solved, 1)
        ]

    series = [Series(name, points(name, own, 2.5)) for name, own in benchmark.times.items()]
    if len(series) > 1:
        best = points(wording.VIRTUAL_BEST, benchmark.best_times, 0)
        series.append(Series(wording.VIRTUAL_BEST, best, colour=GREY, dashes="3 3"))
    x = linear_axis("cases solved", [0, len(benchmark.cases)], whole=True)
    return _chart("Cactus plot", x, _time_axis("seconds", benchmark), series)


def scatters(benchmark: Benchmark) -> list[Figure]:
    """Each pair of a few solvers. Of many, each against the first of the baseline."""
    pairs = list(combinations(benchmark.plan.solvers, 2))
    if len(benchmark.plan.solvers) > _ALL_PAIRS_UP_TO:
        first = benchmark.plan.baseline[0]
        pairs = [(first, other) for other in benchmark.plan.solvers if other != first]
    return [_scatter(benchmark, *pair) for pair in pairs[:MOST_SCATTERS]]


def bounds(benchmark: Benchmark) -> list[Figure]:
    """The best error and the bound over time, on the cases that the solvers took longest on."""
    limit = benchmark.plan.time_limit
    traced = [case for case, rows in benchmark.cases.items() if any(row.events for row in rows)]
    traced.sort(key=lambda case: -sum(min(t.get(case, 0), limit) for t in benchmark.times.values()))
    return [_bounds(benchmark, case) for case in traced[:MOST_BOUNDS]]


def _time_axis(title: str, benchmark: Benchmark) -> Axis:
    limit = benchmark.plan.time_limit
    return log_axis(
        title, (min(s, limit) for own in benchmark.times.values() for s in own.values())
    )


def _close_axis(title: str, values: Sequence[float]) -> Axis:
    """A logarithmic axis that also has ticks at 2 and 5, and may end there, if it is short."""
    wide = log_axis(title, values)
    if wide.high > 1000 * wide.low:
        return wide
    marks = [times * power for power in wide.ticks for times in (1, 2, 5)]
    low = max(mark for mark in marks if mark <= max(min(values), wide.low))
    high = min(mark for mark in marks if mark >= min(max(values), wide.high) and mark > low)
    return Axis(title, low, high, {m: f"{m:,g}" for m in marks if low <= m <= high}, log=True)


def _scatter(benchmark: Benchmark, first: str, second: str) -> Figure:
    limit, points = benchmark.plan.time_limit, []
    for case, x in benchmark.times[first].items():
        if y := benchmark.times[second].get(case):
            both = (f"{name} {wording.timing(benchmark, case, name)}" for name in (first, second))
            note = f"{benchmark.label(case)}: {', '.join(both)}"
            points.append(Point(min(x, limit), min(y, limit), note, hollow=inf in (x, y)))
    across, up = (_time_axis(f"{name} (s)", benchmark) for name in (first, second))
    series = [Series("", points, "scatter")]
    title = f"{second} against {first}"
    return chart(title, across, up, series, width=220, height=220, diagonal=True)


def _bounds(benchmark: Benchmark, case: Case) -> Figure:
    plan, series = benchmark.plan, []
    settings = problem_settings(plan.keywords(*case))
    for number, solver in enumerate(plan.solvers):
        row = next(iter(benchmark.runs(case, solver)), None)
        if row is None or not row.events:
            continue
        last, colour = row.events[-1].seconds, COLOURS[number % len(COLOURS)]
        end = max(last, plan.time_limit) if row.status == "time-limit" and not row.proved else last
        models = (event for event in row.events if event.error is not None)
        upper = _steps(((one.seconds, float(rank(one, settings)[0])) for one in models), end)
        lower = _steps(((one.seconds, float(one.bound)) for one in row.events), end)
        if upper:
            note = f"{solver}: error {row.error}, bound {row.bound}, {row.status}"
            upper[-1] = Point(end, upper[-1].y, note, hollow=not row.proved)
        series += _best_and_bound((solver, ""), upper, lower, colour)
    points = [point for one in series for point in one.points]
    x = _close_axis(f"seconds on {benchmark.label(case)}", [point.x for point in points])
    y = linear_axis("error and penalty" if settings.penalty else "error", (p.y for p in points))
    series += _best_and_bound(("best model", "lower bound"), [], [], GREY)
    return _chart(f"Bounds on {benchmark.label(case)}", x, y, series)


def _best_and_bound(
    names: tuple[str, str], upper: Sequence[Point], lower: Sequence[Point], colour: str
) -> list[Series]:
    solid = Series(names[0], upper, "step", colour, dashes="none")
    return [solid, Series(names[1], lower, "step", colour, dashes="4 3")]


def _steps(values: Iterable[tuple[float, float]], end: float) -> list[Point]:
    """A point for each time at which the value changed, and one at the end of the run."""
    firsts = (next(same) for _, same in groupby(values, key=itemgetter(1)))
    points = [Point(*first, radius=0) for first in firsts]
    return points + [last._replace(x=end) for last in points[-1:]]


def figures(benchmark: Benchmark) -> Mapping[str, Sequence[Figure]]:
    """All the figures, by the name that their files begin with."""
    return {
        "profile": [profile(benchmark)],
        "cactus": [cactus(benchmark)],
        "bounds": bounds(benchmark),
        "scatter": scatters(benchmark),
    }

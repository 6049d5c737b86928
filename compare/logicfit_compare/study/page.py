"""The study's tables and figures, written below the prose of its page."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from math import inf
from pathlib import Path
from statistics import geometric_mean, median

from logicfit.formats.common.reading import FilePath, read_lines
from logicfit.formats.common.writing import atomic
from logicfit_compare.benchmark import charts, wording
from logicfit_compare.benchmark.charts import Axis, Point
from logicfit_compare.benchmark.results import Benchmark, Case
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.wording import rounded
from logicfit_compare.study.grid import FINEST, MIDDLE, SCHEMES, Study

MARK = "<!-- python -m logicfit_compare.study rewrites all that follows this line. -->\n"


def write_study(study: Study, page: FilePath) -> None:
    """Replace what follows `MARK` in a page, and write the figures in a folder of its name."""
    page, grid = Path(page).expanduser(), study.grid
    prose = "".join(read_lines(page)).partition(MARK)[0] if page.exists() else ""
    fits = {share: f"error +{share}%" for share in grid.fits}
    sizes = {extra: f"size +{extra}" for extra in grid.sizes}
    figures = {
        "times.svg": _times_figure(study.optima),
        "fit.svg": _family_figure(
            study, fits, f"more error, in % of the optimum at noise {MIDDLE}"
        ),
        "size.svg": _family_figure(study, sizes, "more size"),
    }
    for name, image in figures.items():
        with atomic(page.with_suffix("") / name) as file:
            file.write(image)
    with atomic(page) as file:
        file.write(prose + MARK + "".join(f"\n{block}\n" for block in _blocks(study, page.stem)))


def _blocks(study: Study, folder: str) -> Iterator[str]:
    optima, families, listings = study.optima, study.families, study.listings
    yield "## Results"
    yield _method(study)
    yield "### Optimal models (the paper's Table 1)"
    yield (
        "Each cell has the number of optimal models, their size, and their mean squared error on"
        " the values as written and as discretized."
    )
    yield _table(
        ["noise", *SCHEMES],
        ([n, *(_optimum(optima, Case(n, s)) for s in SCHEMES)] for n in optima.plan.instances),
    )
    yield "Seconds to prove an optimum / to have all optimal models. A dash is past the limit."
    for scheme in SCHEMES:
        yield _table(
            [f"{scheme}, noise", *optima.plan.instances],
            (
                [solver, *(_both(optima, Case(n, scheme), solver) for n in optima.plan.instances)]
                for solver in optima.plan.solvers
            ),
        )
    yield f"![Seconds for all optimal models of {FINEST} data, by noise]({folder}/times.svg)"
    yield (
        "Totals. The last three columns are geometric means of seconds, with the limit for an"
        " unsolved case. A hollow point above is one of those."
    )
    yield _table(["solver", "solved", "quickest on", *SCHEMES], _totals(optima))
    yield "### Families by tolerance (the paper's Figures 3 and 4)"
    yield (
        f"Counted by `asp` on {FINEST} data. A hollow point, like a count with >=, is what had been"
        " found at the time limit. Lines with equal counts cover each other."
    )
    yield f"![Models by tolerance on error]({folder}/fit.svg)"
    yield f"![Models by tolerance on size]({folder}/size.svg)"
    yield _table(
        ["noise", *families.plan.settings],
        (
            [n, *(_models(families.cases[Case(n, s)][0]) for s in families.plan.settings)]
            for n in families.plan.instances
        ),
    )
    yield "Seconds for the whole family, on each solver."
    yield _table(
        ["noise, tolerance", *listings.plan.solvers],
        (
            [listings.label(case), *(_whole(listings, case, s) for s in listings.plan.solvers)]
            for case in listings.cases
        ),
    )


def _method(study: Study) -> str:
    network, dataset, rows = study.instance.network, study.instance.dataset, study.optima.rows
    compared = [*study.optima.agreements.values(), *study.listings.agreements.values()]
    verdicts = Counter(one.verdict for one in compared)
    return "\n".join(
        [
            f"- Network: {len(network.nodes)} nodes, {len(network.edges)} edges,"
            f" {max(row.candidates or 0 for row in rows)} candidates (seed {study.grid.seed})."
            f" The gold model has size {study.instance.gold.size}.",
            f"- Data: {dataset.observations} observations in {len(dataset.conditions)} conditions.",
            f"- Runs: one thread, limit {study.grid.time_limit:g} s, median of"
            f" {study.grid.repeats}. {'; '.join(sorted({row.machine for row in rows}))}.",
            f"- Solvers: {'; '.join(sorted({row.version for row in rows if row.version}))}.",
            f"- Answers: solvers agree on {verdicts['agree']} cases and disagree on"
            f" {verdicts['disagree']}. On {verdicts['inconclusive']}, fewer than two finished.",
        ]
    )


def _optimum(optima: Benchmark, case: Case) -> str:
    row = next((row for row in optima.cases[case] if row.solved), None)
    if row is None or row.error is None:
        return "-"
    _, dataset = optima.plan.instances[case.instance]
    scale = optima.plan.settings[case.settings].get("factor", 1) ** 2 * dataset.observations
    return f"{row.models:,}; {row.size}; {row.mse:.4f}; {row.error / scale:.4f}"


def _whole(benchmark: Benchmark, case: Case, solver: str) -> str:
    return wording.timing(benchmark, case, solver).replace("time-limit", "-")


def _both(benchmark: Benchmark, case: Case, solver: str) -> str:
    rows = benchmark.runs(case, solver)
    first = median((r.compile or 0) + r.solve if r.proved and r.solve else inf for r in rows)
    whole = _whole(benchmark, case, solver)
    return whole if first == inf else f"{rounded(first)} / {whole}"


def _totals(optima: Benchmark) -> Iterator[list[str]]:
    solvers, limit = optima.plan.solvers, optima.plan.time_limit
    times = {case: {s: optima.seconds(case, s) or inf for s in solvers} for case in optima.cases}
    for solver in solvers:
        own = {case: row[solver] for case, row in times.items()}
        solved = [case for case in own if own[case] < inf]
        quickest = sum(own[case] == min(times[case].values()) for case in solved)
        means = (
            geometric_mean(min(own[case], limit) for case in own if case.settings == scheme)
            for scheme in SCHEMES
        )
        yield [solver, f"{len(solved)}/{len(own)}", f"{quickest}", *map(rounded, means)]


def _models(row: Row) -> str:
    return f"{'' if row.solved else '>= '}{row.models:,}" if row.proved else "-"


def _times_figure(optima: Benchmark) -> str:
    limit, noises = optima.plan.time_limit, list(optima.plan.instances)
    series: dict[str, Sequence[Point]] = {}
    for solver in optima.plan.solvers:
        times = {noise: optima.seconds(Case(noise, FINEST), solver) or inf for noise in noises}
        series[solver] = [
            Point(float(n), min(s, limit), solver, s == inf) for n, s in times.items()
        ]
    x = Axis("noise", 0, max(map(float, noises)), {float(noise): noise for noise in noises})
    y = charts.log_axis("seconds", (point.y for points in series.values() for point in points))
    return charts.line_chart(f"Seconds for all optimal models, {FINEST}", x, y, series)


def _family_figure(study: Study, tolerances: dict[int, str], title: str) -> str:
    series: dict[str, Sequence[Point]] = {}
    for noise in study.families.plan.instances:
        rows = {0: study.optima.runs(Case(noise, FINEST), "asp")[0]}
        rows |= {x: study.families.cases[Case(noise, name)][0] for x, name in tolerances.items()}
        series[f"noise {noise}"] = [
            Point(x, row.models, f"noise {noise}: {_models(row)}", not row.solved)
            for x, row in rows.items()
            if row.proved and row.models
        ]
    across = Axis(title, 0, max(tolerances), {x: str(x) for x in (0, *tolerances)})
    up = charts.log_axis("models", (point.y for points in series.values() for point in points))
    return charts.line_chart(f"Models by {title}", across, up, series)


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---", *["--:"] * (len(header) - 1)], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)

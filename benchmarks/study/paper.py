"""The paper's Table 1 and Figures 3 and 4, from the study's runs."""

from __future__ import annotations

from math import inf
from statistics import geometric_mean

from benchmarks.study.design import FINEST, MIDDLE, SCHEMES
from benchmarks.study.markdown import seconds, table
from benchmarks.study.running import Study

from logicfit.drawing.axes import Axis, log_axis
from logicfit.drawing.charts import Point, Series, chart
from logicfit.drawing.figure import Figure
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.scores import Case
from logicfit_compare.benchmark.wording import rounded


def optima_table(study: Study) -> str:
    optima = study.optima
    rows = ([n, *(_optimum(optima, Case(n, s)) for s in SCHEMES)] for n in optima.plan.instances)
    return table(["noise", *SCHEMES], rows)


def times_table(study: Study) -> str:
    """For each solver: the least and the most noise, each scheme, and the widest families."""
    optima, listings, limit = study.optima, study.listings, study.design.time_limit
    first, *_, last = 2 * list(optima.plan.instances)
    rows = []
    for solver, own in optima.times.items():
        ends = (_first_and_all(optima.runs(Case(n, FINEST), solver)[0]) for n in (first, last))
        schemes = ([s for case, s in own.items() if case.settings == name] for name in SCHEMES)
        means = (
            f"{'> ' * (inf in some)}{rounded(geometric_mean(min(s, limit) for s in some))}"
            for some in schemes
        )
        wide = (
            seconds(listings.times[solver][c]) if solver in listings.times else ""
            for c in listings.cases
        )
        rows.append([solver, *ends, *means, *wide])
    return table(["", f"noise {first}", f"noise {last}", *SCHEMES, *listings.plan.settings], rows)


def families_table(study: Study) -> str:
    families = study.families
    rows = (
        [noise, *(_models(families.cases[Case(noise, name)][0]) for name in families.plan.settings)]
        for noise in families.plan.instances
    )
    return table(["noise", *families.plan.settings], rows)


def figures(study: Study) -> dict[str, Figure]:
    more_error = f"more error, in % of the optimum at noise {MIDDLE}"
    return {
        "fit": _family_figure(study, study.design.fit_names, more_error),
        "size": _family_figure(study, study.design.size_names, "more size"),
    }


def _optimum(optima: Benchmark, case: Case) -> str:
    row = next((row for row in optima.cases[case] if row.solved), None)
    if row is None or row.error is None:
        return "-"
    _, dataset = optima.plan.instances[case.instance]
    scale = optima.plan.settings[case.settings].get("factor", 1) ** 2 * dataset.observations
    return f"{row.models:,}; {row.size}; {row.mse:.4f}; {row.error / scale:.4f}"


def _first_and_all(row: Row) -> str:
    if not row.proved or row.compile is None or row.solve is None:
        return "-"
    return f"{rounded(row.compile + row.solve)} / {rounded(row.search if row.solved else None)}"


def _models(row: Row) -> str:
    return f"{'' if row.solved else '>= '}{row.models:,}" if row.proved else "-"


def _family_figure(study: Study, tolerances: dict[int, str], title: str) -> Figure:
    series = []
    for noise in study.families.plan.instances:
        rows = {0: max(study.optima.cases[Case(noise, FINEST)], key=lambda row: row.solved)}
        rows |= {x: study.families.cases[Case(noise, name)][0] for x, name in tolerances.items()}
        points = [
            Point(x, row.models, f"noise {noise}: {_models(row)}", not row.solved)
            for x, row in rows.items()
            if row.proved and row.models
        ]
        series.append(Series(f"noise {noise}", points))
    across = Axis(title, 0, max(tolerances), {x: str(x) for x in (0, *tolerances)})
    up = log_axis("models", (point.y for one in series for point in one.points))
    return chart(f"Models by {title}", across, up, series, width=330, height=220)

"""What a benchmark writes: CSV files, a page, tables as LaTeX, and figures as SVG and PDF."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import product
from pathlib import Path

from logicfit.drawing.figure import Figure
from logicfit.drawing.templates import templates
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit.messages import count
from logicfit_compare.benchmark.figures import MOST_BOUNDS, MOST_SCATTERS, figures
from logicfit_compare.benchmark.latex import latex
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.runs import Event, Row
from logicfit_compare.benchmark.tables import TABLES, Table

_PICTURES = (
    "profile",
    "cactus",
    *(f"bounds-{number}" for number in range(1, MOST_BOUNDS + 1)),
    *(f"scatter-{number}" for number in range(1, MOST_SCATTERS + 1)),
)
_FOLDERS = {
    "": ("runs.csv", "events.csv", "bench.html"),
    "tables": tuple(f"{name}.tex" for name in TABLES),
    "figures": tuple(f"{name}.{ending}" for name in _PICTURES for ending in ("svg", "pdf")),
}
"""The names of all files that may be written, by folder."""

FILES = (*_FOLDERS[""], "tables", "figures")

_COLUMNS = tuple(one.name for one in fields(Row) if one.name not in ("statistics", "events"))
_NAMES = _COLUMNS[:5]
_STATISTICS = ("conflicts", "cores", "nodes", "lp_bound")
"""These have a column even where no solver reports them, so that scripts can rely on it."""


def reserve(folder: Path, inputs: Sequence[object], adopt: bool) -> None:
    """Refuse, before any run, a folder in which the results would replace a user's file."""
    for inner, names in _FOLDERS.items():
        reserve_folder(folder / inner, names, inputs, adopt=adopt)


def write_results(benchmark: Benchmark, folder: Path) -> None:
    """Write each of `FILES` in a folder that has been reserved."""
    tables, drawn = {name: make(benchmark) for name, make in TABLES.items()}, figures(benchmark)
    with writing(folder, _FOLDERS[""], adopt=True):
        _write_runs(benchmark.rows, folder / "runs.csv")
        _write_events(benchmark.rows, folder / "events.csv")
        _write_page(benchmark, tables, drawn, folder / "bench.html")
    with writing(folder / "tables", _FOLDERS["tables"], adopt=True):
        for name, table in tables.items():
            with atomic(folder / "tables" / f"{name}.tex") as file:
                file.write(latex(table))
    with writing(folder / "figures", _FOLDERS["figures"], adopt=True):
        for kind, some in drawn.items():
            for (number, figure), ending in product(enumerate(some, 1), ("svg", "pdf")):
                name = kind if kind in _PICTURES else f"{kind}-{number}"
                figure.save(folder / "figures" / f"{name}.{ending}")


def _write_runs(rows: Sequence[Row], path: Path) -> None:
    reported = sorted({name for row in rows for name in row.statistics})
    statistics = dict.fromkeys([*_STATISTICS, *reported])
    # A search tree's `nodes` must not take the column of the network's.
    header = [*_COLUMNS, *(f"solver_{name}" if name in _COLUMNS else name for name in statistics)]
    lines = ([*_columns(row, _COLUMNS), *map(row.statistics.get, statistics)] for row in rows)
    write_rows(_cells(header), map(_cells, lines), path)


def _write_events(rows: Sequence[Row], path: Path) -> None:
    lines = ([*_columns(row, _NAMES), *event] for row in rows for event in row.events)
    write_rows([*_NAMES, *Event._fields], map(_cells, lines), path)


def _columns(row: Row, names: Iterable[str]) -> list[object]:
    return [getattr(row, name) for name in names]


def _cells(values: Iterable[object]) -> list[str]:
    return [_cell(value) for value in values]


def _cell(value: object) -> str:
    if isinstance(value, float):
        # A count or a bound that came as a float keeps its whole digits.
        return f"{value:.0f}" if 1e5 <= abs(value) < 1e15 else f"{value:.6g}"
    return as_text(value) if isinstance(value, str) else "" if value is None else str(value)


def _write_page(
    benchmark: Benchmark,
    tables: Mapping[str, Table],
    drawn: Mapping[str, Sequence[Figure]],
    path: Path,
) -> None:
    template = templates("logicfit_compare.benchmark").get_template("page.html")
    plan = benchmark.plan
    helped = [
        name
        for name, solver in plan.solvers.items()
        if any(solver.applied(plan.keywords(*case)).get("local_search") for case in benchmark.cases)
    ]
    page = template.render(
        benchmark=benchmark,
        plan=plan,
        tables=tables,
        figures=drawn,
        count=count,
        helped=helped,
        earlier=sum(row.found_by == "unknown" for row in benchmark.rows),
        most_bounds=MOST_BOUNDS,
    )
    with atomic(path) as file:
        file.write(page)

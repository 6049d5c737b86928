"""The study's runs, as three benchmarks."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from logicfit.errors import LogicfitError
from logicfit.formats.common.reading import FilePath
from logicfit_compare.benchmark.results import Benchmark, Case
from logicfit_compare.benchmark.running import bench
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.generation.instances import Instance, generate

SCHEMES: dict[str, dict[str, object]] = {
    "binary": {"discretization": "binary"},
    "10-valued": {"discretization": "floor", "factor": 10},
    "100-valued": {"discretization": "floor", "factor": 100},
}
FINEST = "100-valued"
MIDDLE = 0.3
"""The noise of the data set whose optimal error the tolerances are shares of, as in the paper."""

_BB = {"strategy": "bb"}
_SOLVERS: dict[str, dict[str, Any]] = {
    "reference-bb": {"backend": "reference", "options": _BB},
    "reference": {},
    "asp-bb": {"backend": "asp", "options": _BB},
    "asp": {},
    "asp-raw": {"backend": "asp", "presolve": False},
    "ilp": {},
    "ilp-raw": {"backend": "ilp", "presolve": False},
    "highs": {"backend": "ilp", "options": {"solver": "highs"}},
    "cpsat": {},
    "cpsat-raw": {"backend": "cpsat", "presolve": False},
}


@dataclass(frozen=True)
class Grid:
    """What the study runs. The defaults give docs/study.md.

    Attributes:
        seed: Of the network and its data. 8 gives about the paper's 180 candidates.
        noises: The standard deviations, among them `MIDDLE`.
        timed: Those at which every solver lists the narrowest and the widest family of each figure.
        fits: Tolerances on error, in percent.
        sizes: Tolerances on size.
    """

    nodes: int = 30
    seed: int = 8
    noises: tuple[float, ...] = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6)
    timed: tuple[float, ...] = (0.2, 0.5)
    fits: tuple[int, ...] = (2, 4, 6, 8)
    sizes: tuple[int, ...] = (2, 4, 6, 8)
    solvers: Mapping[str, Mapping[str, Any]] = field(default_factory=_SOLVERS.copy)
    time_limit: float = 5
    repeats: int = 1


class Study(NamedTuple):
    """The optimal families on every solver, the wider ones on `asp`, and some on every solver."""

    grid: Grid
    instance: Instance
    optima: Benchmark
    families: Benchmark
    listings: Benchmark


def run_study(
    grid: Grid, work: FilePath, progress: Callable[[Row, int, int], None] | None = None
) -> Study:
    """Do the runs that the folder `work` does not hold yet."""
    network: dict[str, Any] = {"nodes": grid.nodes, "seed": grid.seed}

    def run(
        name: str, noises: tuple[float, ...], settings: dict[str, Any], **plan: Any
    ) -> Benchmark:
        plan = {
            "instances": {f"{noise}": {"generate": network | {"noise": noise}} for noise in noises},
            "settings": {"compress": "none", "count": True, **settings},
            "solvers": grid.solvers,
            "baseline": "asp",
            "time_limit": grid.time_limit,
            "repeats": grid.repeats,
        } | plan
        benchmark = bench(plan, Path(work, name), progress=progress)
        if benchmark.missing:
            raise KeyboardInterrupt
        return benchmark

    optima = run("optima", grid.noises, SCHEMES)
    middle = next((r for r in optima.cases[Case(f"{MIDDLE}", FINEST)] if r.proved), None)
    if middle is None or middle.error is None:
        raise LogicfitError(f"no solver found the optimum at noise {MIDDLE}. Raise the time limit")
    fits = {f"error +{share}%": {"fit_abs": middle.error * share // 100} for share in grid.fits}
    sizes = {f"size +{extra}": {"size": extra} for extra in grid.sizes}
    tolerances = SCHEMES[FINEST] | fits | sizes
    families = run("families", grid.noises, tolerances, solvers={"asp": {}}, repeats=1)
    ends = {name: some[name] for some in (fits, sizes) for name in (next(iter(some)), [*some][-1])}
    # These two differ from the others only in how they reach the optimum.
    solvers = {name: entry for name, entry in grid.solvers.items() if not name.endswith("-bb")}
    listings = run("listings", grid.timed, SCHEMES[FINEST] | ends, solvers=solvers)
    return Study(grid, generate(**network), optima, families, listings)

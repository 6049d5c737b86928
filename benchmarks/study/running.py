"""The study's runs, as benchmarks that each resume from a folder of their own."""

from __future__ import annotations

from collections.abc import Callable
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.study.design import (
    ASP,
    FINEST,
    MIDDLE,
    PLAIN,
    PLAIN_SOLVER,
    SCHEMES,
    SOURCES,
    Design,
)

from logicfit.arguments import whole_number
from logicfit.errors import InputError, LogicfitError
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.running import bench
from logicfit_compare.benchmark.runs import Row
from logicfit_compare.benchmark.scores import Case

_FIRST_SEED = 1000
"""Each generated network has a seed of its own from here up, so that they are independent."""


class Study(NamedTuple):
    """The finished runs.

    Attributes:
        optima: The optimal families of the paper's experiments, on every solver.
        families: Their wider families, on ASP.
        listings: The widest of those, on every solver.
        generated: One optimum of each generated network, named `SHAPE-NODES`.
        published: One optimum of each published instance. None if no folder was given.
    """

    design: Design
    optima: Benchmark
    families: Benchmark
    listings: Benchmark
    generated: Benchmark
    published: Benchmark | None

    @property
    def benchmarks(self) -> list[Benchmark]:
        return [part for part in self if isinstance(part, Benchmark)]

    @property
    def contests(self) -> list[Benchmark]:
        """The benchmarks that the solvers are ranked by."""
        return [self.generated, *filter(None, [self.published])]


def run_study(
    design: Design,
    work: Path,
    studies: Path | None = None,
    progress: Callable[[Row, int, int], None] | None = None,
) -> Study:
    """Do the runs that the folder `work` does not hold yet."""

    def run(
        name: str, instances: dict[str, Any], settings: dict[str, Any], **plan: Any
    ) -> Benchmark:
        shared = {"solvers": design.solvers, "baseline": ASP, "time_limit": design.time_limit}
        whole = shared | plan | {"instances": instances, "settings": settings}
        benchmark = bench(whole, work / name, jobs=design.jobs, retry=True, progress=progress)
        if benchmark.missing:
            raise KeyboardInterrupt
        return benchmark

    folders = _published(studies.expanduser(), design.per_study) if studies else None
    paper = _run_paper(design, run)
    one = {"one": True, "connected": True}
    instances = _generated(design, work / "instances")
    generated = run("generated", instances, one | {"compress": "none"}, seeds=design.seeds)
    published = None
    if folders:
        published = run("published", folders, one | {"compress": "caspo"}, seeds=design.seeds)
    return Study(design, *paper, generated, published)


def _run_paper(
    design: Design, run: Callable[..., Benchmark]
) -> tuple[Benchmark, Benchmark, Benchmark]:
    """The experiments of section 5 of Videla et al., in the paper's own space of models."""
    space = {"compress": "none", "connected": False, "count": True}
    data = {f"{n}": {"generate": {**design.paper_network, "noise": n}} for n in design.noises}
    optima = run("optima", data, space | SCHEMES, solvers={**design.solvers, PLAIN: PLAIN_SOLVER})
    middle = next((row for row in optima.cases[Case(f"{MIDDLE}", FINEST)] if row.proved), None)
    if middle is None or middle.error is None:
        raise LogicfitError(f"no solver found the optimum at noise {MIDDLE}. Raise the time limit")
    fits = {name: {"fit_abs": middle.error * n // 100} for n, name in design.fit_names.items()}
    sizes = {name: {"size": extra} for extra, name in design.size_names.items()}
    finest = space | SCHEMES[FINEST]
    families = run("families", data, finest | fits | sizes, solvers={ASP: design.solvers[ASP]})
    widest = dict(list(some.items())[-1] for some in (fits, sizes))
    noise = f"{design.listed_noise}"
    return optima, families, run("listings", {noise: data[noise]}, finest | widest)


def _generated(design: Design, folder: Path) -> dict[str, Any]:
    """The instances are saved, so that a reader can run them again by hand."""
    seeds, instances = count(_FIRST_SEED), {}
    for name, shape in design.shapes.items():
        for nodes in shape.sizes:
            instances[f"{name}-{nodes}"] = own = folder / f"{name}-{nodes}"
            shape.instance(nodes, next(seeds)).save(own)
    return instances


def _published(studies: Path, most: int) -> dict[str, Any]:
    most = whole_number("per_study", most, 1)
    found = {
        path.name: {"folder": path, "settings": {"length": source.length}}
        for source in SOURCES
        for path in sorted(filter(Path.is_dir, studies.glob(f"{source.prefix}-*")))[:most]
    }
    if not found:
        patterns = ", ".join(f"{source.prefix}-*" for source in SOURCES)
        raise InputError(f"{studies} has no folder of a published study: {patterns}")
    return found

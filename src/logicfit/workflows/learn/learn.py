"""`learn`: from a network and data to the family of best models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal
from time import perf_counter
from typing import Unpack

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.family.buckets import Bucket
from logicfit.family.family import Family
from logicfit.family.finder import Finder
from logicfit.formats.inputs import (
    DataSource,
    Inputs,
    NetworkSource,
    ReadingKeywords,
    Time,
    read_inputs,
)
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import SettingsKeywords, split_settings
from logicfit.solving.backend import Backend, Stopped, reason_of, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.learn.result import Result, relative_gap


class LearnKeywords(SettingsKeywords, ReadingKeywords, total=False):
    """The fields of `Settings`, and the keywords of `read_inputs`."""


@dataclass(frozen=True)
class Progress:
    """How far a search has got.

    Attributes:
        error: That of the best model so far. None before the first.
        bound: An error that no model is below. Under a penalty, it includes the penalty.
        proved: Whether the best model is known to be optimal.
        models: The number of the family's models found.
        found_by: Who found the best model: `solver` or `local-search`.
        statistics: The solver's own figures so far.
        gap: As in `Result`.
    """

    seconds: float
    error: int | Decimal | None
    size: int | Decimal | None
    bound: int | Decimal
    proved: bool
    models: int
    found_by: str | None = None
    statistics: Mapping[str, float] = field(default_factory=dict)
    gap: float | None = None


@collecting_rarely
def learn(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    one: bool = False,
    count: bool = False,
    behaviors: bool = False,
    max_models: int | None = None,
    local_search: bool = True,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_read: Callable[[Inputs, Problem], None] | None = None,
    progress: Callable[[Progress], None] | None = None,
    on_event: Callable[[Progress], None] | None = None,
    **keywords: Unpack[LearnKeywords],
) -> Result:
    """Find every model that fits the data best, or within the tolerances of the best.

    A time limit, `max_models` or Ctrl-C ends the search early. The result then holds what was
    found, is not `complete`, and gives the reason in `stopped`. If no model meets the demands, such
    as `require`, its status is `infeasible`.

    Args:
        network: A SIF, SBML-qual or .bnet file, a `Network`, or (source, sign, target) triples.
        data: A MIDAS file, a data frame with its columns, or a `Dataset`.
        time: The time point to fit, or for a time course several or `"all"`. It may be left out if
            the data has only one after 0.
        backend: A name from `backends()`, or a `Backend` object.
        options: The backend's own options, such as `{"solver": "highs"}` for `ilp`.
        one: Stop at one optimum.
        count: Take the family in compact form however large it is, and never write it out.
        behaviors: Also find the family's behaviors, within the time limit.
        max_models: Stop past this many models and keep the best of them. 0 sets no limit. By
            default, only a family too large to hold even in compact form is cut short.
        local_search: Fall back on local search where the solver may not finish.
        time_limit: Seconds, counted from when the files have been read.
        on_read: Called before the search with what was read and compiled.
        progress: Called a few times a second during a long search.
        on_event: Called at once when the solver has a better model, a better bound or a proof,
            and a few times a second while its statistics change.
        keywords: The fields of `Settings`, such as `fit` and `length`, and the keywords of
            `read_inputs`, such as `cell_line`.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    if one and count:
        raise InputError("one and count exclude each other")
    if count or max_models is not None:
        max_models = 0 if count else whole_number("max_models", max_models, 0)
    solver = get_backend(backend, options)
    settings, reading = split_settings(keywords)
    if solver.direct:
        settings = replace(settings, presolve=False)
    opened = perf_counter()
    inputs = read_inputs(network, data, time, **reading)
    started = perf_counter()
    reporter = _Reporter(started, progress, on_event)
    run = start_run(time_limit, threads, seed, reporter.tick if progress or on_event else None)
    run = replace(run, recorded=bool(on_event))
    problem = compile_problem(inputs.network, inputs.dataset, settings)
    if on_read:
        on_read(inputs, problem)
    reporter.finder = finder = Finder(problem, solver, run, local_search, reporter.event)
    finder.find(one, max_models)
    ended = perf_counter()

    groups, stopped, best = finder.groups, finder.stopped, finder.best
    buckets = groups.buckets() if groups else []
    cut = bool(groups and max_models and max_models < groups.models)
    family = Family(
        problem.candidates,
        inputs.dataset.setup,
        _first(buckets, max_models or 0) if cut else buckets,
        complete=bool(finder.conflict) or not (stopped or one),
        dataset=inputs.dataset,
        network=problem.network if settings.compress == "structural" else None,
        files=inputs.files,
    )
    found = None
    if behaviors and stopped != "interrupt":
        try:
            found = family.behaviors(run.check)
        except (Stopped, KeyboardInterrupt) as stop:
            stopped = reason_of(stop)
    compiled, solved = finder.lowered or ended, finder.optimized or ended
    return Result(
        status=finder.status,
        stopped=stopped,
        bound=problem.reported(finder.bound),
        family=family,
        inputs=inputs,
        problem=problem,
        solver={
            "backend": finder.at_work.name,
            "version": finder.at_work.version,
            "requested": solver.name,
            "options": {key: str(value) for key, value in (options or {}).items()},
            "one": one,
            "max_models": max_models,
            "local_search": local_search,
            "time_limit": None if time_limit is None else float(time_limit),
            "threads": run.threads,
            "seed": run.seed,
        },
        seconds={
            "read": started - opened,
            "compile": compiled - started,
            "solve": solved - compiled,
            "enumerate": ended - solved,
            "search": ended - started,
        },
        behaviors=found,
        listed=not count,
        representatives=groups.representatives if groups and not cut else {},
        found_by=best.found_by if best else None,
        statistics=finder.statistics,
        conflict=tuple(demand.describe(settings) for demand in finder.conflict),
    )


def _first(buckets: Iterable[Bucket], models: int) -> Iterator[Bucket]:
    for bucket in buckets:
        if models > 0:
            yield bucket if bucket.models <= models else bucket.first(models)
        models -= bucket.models


@dataclass
class _Reporter:
    """Tells the caller of `learn` how far its finder has got."""

    started: float
    progress: Callable[[Progress], None] | None
    on_event: Callable[[Progress], None] | None
    finder: Finder = field(init=False)
    _statistics: Mapping[str, float] = field(default_factory=dict)

    def tick(self) -> None:
        if self.progress:
            self.progress(self._now())
        if self.finder.statistics != self._statistics:
            self.event()

    def event(self) -> None:
        if self.on_event:
            now = self._now()
            self._statistics = now.statistics
            self.on_event(now)

    def _now(self) -> Progress:
        finder, problem = self.finder, self.finder.problem
        best, bound = finder.best, finder.bound
        return Progress(
            seconds=perf_counter() - self.started,
            error=problem.reported(best.error) if best else None,
            size=problem.reported_size(best.size) if best else None,
            bound=problem.reported(bound),
            proved=finder.proved,
            models=finder.groups.models if finder.groups else 0,
            found_by=best.found_by if best else None,
            statistics=finder.statistics,
            gap=relative_gap(problem.rank(best.error, best.size)[0], bound) if best else None,
        )

"""`learn`: from a network and data to the family of best models."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from decimal import Decimal
from time import perf_counter
from typing import Unpack

from logicfit.arguments import whole_number
from logicfit.errors import InputError
from logicfit.family.buckets import Bucket
from logicfit.family.family import Family
from logicfit.family.finder import Finder
from logicfit.formats.inputs import DataSource, Inputs, NetworkSource, Time, read_inputs
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import SettingsKeywords, split_settings
from logicfit.solving.backend import Backend, Stopped, reason_of, start_run
from logicfit.solving.plugins import get_backend
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.learn.result import Result

DEFAULT_BACKEND = "asp"
MAX_MODELS = 1_000_000


class LearnKeywords(SettingsKeywords, total=False):
    """The fields of `Settings`, and the keywords of `read_inputs`."""

    cell_line: str | None
    rename: Mapping[str, str] | None
    ignore: Iterable[str]


@dataclass(frozen=True)
class Progress:
    """How far a search has got.

    Attributes:
        error: That of the best model so far. None before the first.
        bound: An error that no model is below.
        proved: Whether the best model is known to be optimal.
        models: The number of the family's models found.
    """

    seconds: float
    error: int | Decimal | None
    size: int | None
    bound: int | Decimal
    proved: bool
    models: int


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
    max_models: int = MAX_MODELS,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    on_read: Callable[[Inputs, Problem], None] | None = None,
    progress: Callable[[Progress], None] | None = None,
    **keywords: Unpack[LearnKeywords],
) -> Result:
    """Find every model that fits the data best, or within the tolerances of the best.

    A time limit, `max_models` or Ctrl-C ends the search early. The result then holds what was
    found, is not `complete`, and gives the reason in `stopped`.

    Args:
        network: A SIF, SBML-qual or .bnet file, a `Network`, or (source, sign, target) triples.
        data: A MIDAS file, a data frame with its columns, or a `Dataset`.
        time: The time point to fit. It may be left out if the data has only one after 0.
        backend: A name from `backends()`, or a `Backend` object.
        options: The backend's own options, such as `{"solver": "highs"}` for `ilp`.
        one: Stop at one optimum.
        count: Take the family in compact form however large it is, and never write it out.
        behaviors: Also find the family's behaviors, within the time limit.
        max_models: Stop past this many models and keep the best of them. 0 sets no limit.
        time_limit: Seconds, counted from when the files have been read.
        on_read: Called before the search with what was read and compiled.
        progress: Called a few times a second during a long search.
        keywords: The fields of `Settings`, such as `fit` and `length`, and the keywords of
            `read_inputs`, such as `cell_line`.

    Raises:
        InputError: An input or an argument cannot be used.
        CheckError: The backend failed or gave a wrong answer.
    """
    if one and count:
        raise InputError("one and count exclude each other")
    max_models = 0 if count else whole_number("max_models", max_models, 0)
    solver = get_backend(backend, options)
    settings, reading = split_settings(keywords)
    if solver.direct:
        settings = replace(settings, presolve=False)
    opened = perf_counter()
    inputs = read_inputs(network, data, time, **reading)
    started = perf_counter()
    finder: Finder
    report = (lambda: progress(_progress(finder, started))) if progress else None
    run = start_run(time_limit, threads, seed, report)
    problem = compile_problem(inputs.network, inputs.dataset, settings)
    if on_read:
        on_read(inputs, problem)
    finder = Finder(problem, solver, run)
    compiled = perf_counter()
    finder.find(one, max_models)
    ended = perf_counter()

    groups, stopped = finder.groups, finder.stopped
    buckets = groups.buckets() if groups else []
    cut = bool(groups and 0 < max_models < groups.models)
    family = Family(
        problem.candidates,
        inputs.dataset.setup,
        _first(buckets, max_models) if cut else buckets,
        complete=not (stopped or one),
    )
    found = None
    if behaviors and stopped != "interrupt":
        try:
            found = family.behaviors(run.check)
        except (Stopped, KeyboardInterrupt) as stop:
            stopped = reason_of(stop)
    solved = finder.optimized or ended
    return Result(
        status="optimal" if finder.search.proved else "feasible" if family else "unknown",
        stopped=stopped,
        bound=problem.reported(finder.bound),
        family=family,
        inputs=inputs,
        problem=problem,
        solver={
            "backend": solver.name,
            "version": solver.version,
            "options": {key: str(value) for key, value in (options or {}).items()},
            "one": one,
            "max_models": max_models,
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
        representatives=groups.representatives if groups and not cut else (),
    )


def _first(buckets: Iterable[Bucket], models: int) -> Iterator[Bucket]:
    for bucket in buckets:
        if models > 0:
            yield bucket if bucket.models <= models else bucket.first(models)
        models -= bucket.models


def _progress(finder: Finder, started: float) -> Progress:
    reported, best = finder.problem.reported, finder.best
    return Progress(
        perf_counter() - started,
        reported(best[0]) if best else None,
        best[1] if best else None,
        reported(finder.bound),
        finder.search.proved,
        finder.groups.models if finder.groups else 0,
    )

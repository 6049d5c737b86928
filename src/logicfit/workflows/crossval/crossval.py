"""`crossval`: how well families predict data that they were not learned from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from itertools import product
from math import inf
from operator import methodcaller
from pathlib import Path
from random import Random
from time import monotonic
from typing import Any, NamedTuple, TypeVar

from logicfit.arguments import Number, amount, whole_number
from logicfit.errors import InputError
from logicfit.executors import completed, executor
from logicfit.family.family import Family
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import prepare_folder
from logicfit.formats.inputs import DataSource, NetworkSource, Time, read_inputs
from logicfit.formats.midas import write_rows
from logicfit.problem.settings import Settings
from logicfit.solving.backend import Backend
from logicfit.values.dataset import Dataset
from logicfit.values.model import Gate, Model
from logicfit.workflows.crossval import outcome as validation
from logicfit.workflows.crossval import resampling
from logicfit.workflows.crossval.outcome import (
    Bootstrap,
    CrossValidation,
    Fold,
    Trial,
    loss,
    pooled,
)
from logicfit.workflows.learn.learn import learn
from logicfit.workflows.learn.result import Result
from logicfit.workflows.predict.predict import means

FILES = ("crossval.csv", "bootstrap.csv")
_ALONE = 0.5
"""Seconds to work in this process before starting others, which takes about as long."""


class _Shares(NamedTuple):
    frequencies: dict[Gate, float]
    complete: bool


T = TypeVar("T", Fold, _Shares)


def crossval(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    by: str = "experiment",
    folds: int | None = None,
    bootstrap: int = 0,
    length: int | Iterable[int] = 0,
    fit: Number | Iterable[Number] = 0,
    fit_abs: Number | Iterable[Number] = 0,
    size: int | Iterable[int] = 0,
    discretization: str = "round",
    factor: int = 100,
    connected: bool = True,
    compress: str = "structural",
    presolve: bool = True,
    backend: str | Backend = "asp",
    options: Mapping[str, object] | None = None,
    cell_line: str | None = None,
    rename: Mapping[str, str] | None = None,
    ignore: Iterable[str] = (),
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> CrossValidation:
    """Learn a family without each fold, and score its mean prediction on that fold.

    `length`, `fit`, `fit_abs` and `size` may each be a list. Every combination is then tried on
    the same folds. Arguments that are not explained here are those of `learn`.

    Args:
        by: Hold out whole experiments (`experiment`), whole readouts (`readout`), or one readout
            in one experiment (`point`). Replicates stay together.
        folds: By default 10, or fewer where there is less to hold out.
        bootstrap: How many samples of the experiments to learn from, under the best settings.
        time_limit: Seconds for each family.
        jobs: The number of local processes, by default one for each core. A job of under
            half a second then starts none.
        scheduler: The address of a Dask scheduler to run on instead.
        out: A folder for crossval.csv and bootstrap.csv.
        progress: Called with the number of families learned, and the number to learn.
    """
    seed, samples = whole_number("seed", seed, 0), whole_number("bootstrap", bootstrap, 0)
    grid = dict.fromkeys(
        Settings(discretization, factor, most, share, extra, larger, connected, compress, presolve)
        for most, share, extra, larger in product(*map(_choices, (length, fit, fit_abs, size)))
    )
    if not grid:
        raise InputError("length, fit, fit_abs and size each need at least one value")
    inputs = read_inputs(network, data, time, cell_line=cell_line, rename=rename, ignore=ignore)
    parts = resampling.split(inputs.dataset, by, folds, seed)
    if out is not None:
        prepare_folder(out, FILES, [network, data])
    limit = inf if time_limit is None else float(amount("time_limit", time_limit))
    common: dict[str, Any] = {"network": inputs.network, "backend": backend, "options": options}
    common |= {"threads": threads, "seed": seed}
    total = len(grid) * len(parts) + (samples + 1 if samples else 0)
    with ExitStack() as stack:
        runner = _Runner(stack, jobs, scheduler, limit, total, progress)
        fits = [partial(_fold, a, b, **common, **asdict(one)) for one in grid for a, b in parts]
        scored = iter(runner.map(fits))
        trials = tuple(Trial(one, tuple(next(scored) for _ in parts)) for one in grid)
        overall, own = zip(*(validation.constant_losses(*part) for part in parts), strict=True)
        found = CrossValidation(
            by, seed, trials, pooled(overall), pooled(own), inputs.fingerprint, inputs.notices
        )
        if samples:
            chosen = found.best.settings
            random = Random(seed)
            draws = [None, *(random.getrandbits(64) for _ in range(samples))]
            fit_sample = partial(_frequencies, inputs.dataset, **common, **asdict(chosen))
            shares, whole = zip(*runner.map([partial(fit_sample, d) for d in draws]), strict=True)
            support = validation.support(shares[0], shares[1:])
            found = replace(found, bootstrap=Bootstrap(chosen, samples, all(whole), support))
    if out is not None:
        _save(found, Path(out).expanduser())
    return found


@dataclass
class _Runner:
    """Runs fits, each of which takes a `time_limit`, and starts workers only once they pay."""

    stack: ExitStack
    jobs: int | None
    scheduler: str | None
    limit: float
    total: int
    progress: Callable[[int, int], None] | None
    done: int = 0

    def __post_init__(self) -> None:
        self.alone = monotonic() + (_ALONE if (self.jobs, self.scheduler) == (None, None) else 0)

    @cached_property
    def pool(self) -> Executor:
        workers = executor(self.jobs, self.scheduler, tasks=self.total - self.done)
        return self.stack.enter_context(workers)

    def map(self, fits: Sequence[Callable[..., T]]) -> list[T]:
        """The answers in the order of the fits, however the workers finish."""
        answers: dict[Callable[..., T], T] = {}
        for fit, answer in self._answers(fits):
            answers[fit] = answer
            self.done += 1
            if self.progress:
                self.progress(self.done, self.total)
        return [answers[fit] for fit in fits]

    def _answers(self, fits: Sequence[Callable[..., T]]) -> Iterator[tuple[Callable[..., T], T]]:
        for at, fit in enumerate(fits):
            spare = min(self.alone - monotonic(), self.limit)
            if spare > 0 and (answer := fit(time_limit=spare)).complete:
                yield fit, answer
            else:
                call = methodcaller(
                    "__call__", time_limit=None if self.limit == inf else self.limit
                )
                yield from completed(self.pool, call, fits[at:])
                return


def _choices(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _learn(dataset: Dataset, **keywords: Any) -> Result:
    result = learn(data=dataset, count=True, **keywords)
    if result.stopped == "interrupt":
        raise KeyboardInterrupt
    return result


def _fold(training: Dataset, held: Dataset, **keywords: Any) -> Fold:
    result = _learn(training, behaviors=True, **keywords)
    family = result.family
    if not result.behaviors:
        # Time ran out before the behaviors were known, so the best model found has to predict.
        family = Family.of([result.best or Model(frozenset())], family.setup)
    held_out, trained = (loss(part, means(family, part.conditions)) for part in (held, training))
    return Fold(held_out, trained, result.models, not result.stopped)


def _frequencies(dataset: Dataset, draw: int | None, **keywords: Any) -> _Shares:
    """On the sample with this seed, without the unused gates. With None, on the data as it is."""
    sample = dataset if draw is None else resampling.resample(dataset, Random(draw))
    result = _learn(sample, **keywords)
    shares = result.family.frequencies()
    return _Shares({g: s for g, s in shares.items() if s or draw is None}, result.complete)


def _save(found: CrossValidation, folder: Path) -> None:
    trials, bootstrap = (folder / name for name in FILES)
    if trials.exists() and not found.bootstrap_rows():
        # An earlier run's would be taken for this one's.
        bootstrap.unlink(missing_ok=True)
    for path, rows in (trials, found.trial_rows()), (bootstrap, found.bootstrap_rows()):
        if rows:
            write_rows(list(rows[0]), (list(map(_cell, row.values())) for row in rows), path)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return as_text(value) if isinstance(value, str) else value

"""`crossval`: how well families predict data that they were not learned from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, replace
from itertools import product
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING, Any, TypeVar

from logicfit.analyses import resampling, validation
from logicfit.analyses.validation import Bootstrap, CrossValidation, Fold, Trial, loss, pooled
from logicfit.compiling.settings import Number, Settings, whole_number
from logicfit.errors import InputError
from logicfit.executors import completed, executor
from logicfit.readers.files import FilePath, refuse_overwriting
from logicfit.readers.inputs import DataSource, NetworkSource, Time, read_inputs
from logicfit.values.dataset import Dataset
from logicfit.values.model import Gate, Model
from logicfit.writers.cells import as_text
from logicfit.writers.files import prepare_folder
from logicfit.writers.midas import write_rows

if TYPE_CHECKING:
    from logicfit.result import Result
    from logicfit.solving.backend import Backend

FILES = ("crossval.csv", "bootstrap.csv")
T = TypeVar("T")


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
    connected: bool = False,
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
        jobs: The number of local processes, by default one for each core.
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
        refuse_overwriting([Path(out, name).expanduser() for name in FILES], [network, data])
        prepare_folder(out)
    search = {"backend": backend, "options": options, "time_limit": time_limit, "threads": threads}
    common = {"network": inputs.network, "seed": seed, **search}
    total = len(grid) * len(parts) + (samples + 1 if samples else 0)
    with executor(jobs, scheduler, tasks=total) as pool:
        runner = _Runner(pool, total, progress)
        fits = [(common | asdict(one), *part) for one in grid for part in parts]
        scored = iter(runner.map(_fold, fits))
        trials = tuple(Trial(one, tuple(next(scored) for _ in parts)) for one in grid)
        overall, own = zip(*(validation.constant_losses(*part) for part in parts), strict=True)
        found = CrossValidation(by, seed, trials, pooled(overall), pooled(own), inputs.notices)
        if samples:
            chosen = found.best.settings
            draws = _draws(common | asdict(chosen), inputs.dataset, samples, seed)
            shares, whole = zip(*runner.map(_frequencies, draws), strict=True)
            support = validation.support(shares[0], shares[1:])
            found = replace(found, bootstrap=Bootstrap(chosen, samples, all(whole), support))
    if out is not None:
        _save(found, Path(out).expanduser())
    return found


@dataclass
class _Runner:
    pool: Executor
    total: int
    progress: Callable[[int, int], None] | None
    done: int = 0

    def map(self, function: Callable[..., T], tasks: Iterable[tuple[Any, ...]]) -> list[T]:
        """The answers in the order of the tasks, however the workers finish."""
        answers = {}
        calls = ((number, function, task) for number, task in enumerate(tasks))
        for (number, _, _), answer in completed(self.pool, _call, calls):
            answers[number] = answer
            self.done += 1
            if self.progress:
                self.progress(self.done, self.total)
        return [answers[number] for number in sorted(answers)]


def _call(call: tuple[int, Callable[..., T], tuple[Any, ...]]) -> T:
    return call[1](*call[2])


def _choices(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _draws(
    keywords: dict[str, Any], dataset: Dataset, samples: int, seed: int
) -> Iterator[tuple[dict[str, Any], Dataset, int | None]]:
    """The data as it is, then the seed of each sample, so that the workers do the drawing."""
    random = Random(seed)
    yield keywords, dataset, None
    for _ in range(samples):
        yield keywords, dataset, random.getrandbits(64)


def _learn(keywords: dict[str, Any], dataset: Dataset, behaviors: bool) -> Result:
    # Only workers solve, so the process that starts them need not wait for these imports.
    from logicfit.learning import learn

    result = learn(data=dataset, count=True, behaviors=behaviors, **keywords)
    if result.stopped == "interrupt":
        raise KeyboardInterrupt
    return result


def _fold(keywords: dict[str, Any], training: Dataset, held: Dataset) -> Fold:
    from logicfit.analyses.predictions import means
    from logicfit.families.family import Family

    result = _learn(keywords, training, behaviors=True)
    family = result.family
    if not result.behaviors:
        # Time ran out before the behaviors were known, so the best model found has to predict.
        family = Family.of([result.best or Model(frozenset())], family.setup)
    held_out, trained = (loss(part, means(family, part.conditions)) for part in (held, training))
    return Fold(held_out, trained, result.models, not result.stopped)


def _frequencies(
    keywords: dict[str, Any], dataset: Dataset, draw: int | None
) -> tuple[dict[Gate, float], bool]:
    sample = dataset if draw is None else resampling.resample(dataset, Random(draw))
    result = _learn(keywords, sample, behaviors=False)
    shares = result.family.frequencies()
    return {gate: share for gate, share in shares.items() if share or draw is None}, result.complete


def _save(found: CrossValidation, folder: Path) -> None:
    trials, bootstrap = (folder / name for name in FILES)
    if trials.exists() and not found.bootstrap_rows():
        # An earlier run's would be taken for this one's.
        bootstrap.unlink(missing_ok=True)
    for path, rows in (trials, found.trial_rows()), (bootstrap, found.bootstrap_rows()):
        if rows:
            write_rows(list(rows[0]), (list(map(_cell, row.values())) for row in rows), path)


def _cell(value: object) -> object:
    return (
        as_text(value)
        if isinstance(value, str)
        else int(value)
        if isinstance(value, bool)
        else value
    )

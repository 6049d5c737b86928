"""`crossval`: how well families predict data that they were not learned from."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import fields, replace
from functools import partial
from itertools import product
from math import inf
from pathlib import Path
from random import Random
from typing import Any

from logicfit.arguments import amount, whole_number
from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import reserve_folder, writing
from logicfit.formats.inputs import DataSource, NetworkSource, Time, read_inputs
from logicfit.problem.settings import Settings, split_settings
from logicfit.solving.backend import Backend
from logicfit.solving.plugins import DEFAULT_BACKEND
from logicfit.values.dataset import Dataset
from logicfit.values.model import Model
from logicfit.workflows.crossval import resampling
from logicfit.workflows.crossval.bootstrap import Bootstrap, Shares, shares_of, support
from logicfit.workflows.crossval.losses import constant_losses, loss
from logicfit.workflows.crossval.outcome import VARIED, CrossValidation, Fold, Trial
from logicfit.workflows.crossval.runner import Runner
from logicfit.workflows.learn.learn import learn
from logicfit.workflows.learn.result import Result
from logicfit.workflows.predict.predict import means

FILES = ("crossval.csv", "bootstrap.csv")


def crossval(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    by: str = "experiment",
    folds: int | None = None,
    bootstrap: int = 0,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    time_limit: float | None = None,
    threads: int = 1,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
    **keywords: Any,
) -> CrossValidation:
    """Learn a family without each fold, and score its mean prediction on that fold.

    After Ctrl-C the result holds the folds that were finished, and its `stopped` says so.
    Arguments that are not explained here are those of `learn`.

    Args:
        by: Hold out whole experiments (`experiment`), whole readouts (`readout`), whole times
            (`time`), or one readout in one experiment at one time (`point`). Replicates stay
            together.
        folds: By default 10, or fewer where there is less to hold out.
        bootstrap: How many samples of the experiments to learn from, under the best settings.
        time_limit: Seconds for each family.
        jobs: The number of local processes, by default one for each core. A job of under
            half a second then starts none.
        scheduler: The address of a Dask scheduler to run on instead.
        out: A folder for crossval.csv and bootstrap.csv.
        progress: Called with the number of families learned, and the number to learn.
        keywords: The fields of `Settings`, and the keywords of `read_inputs`. Each of `length`,
            `fit`, `fit_abs`, `size`, `penalty` and `delay` may be a list. Every combination is then
            tried on the same folds.

    Raises:
        InputError: An input or an argument cannot be used, or no model meets the demands.
    """
    seed, samples = whole_number("seed", seed, 0), whole_number("bootstrap", bootstrap, 0)
    limit = inf if time_limit is None else float(amount("time_limit", time_limit))
    grid, reading = _grid(keywords)
    inputs = read_inputs(network, data, time, **reading)
    parts = resampling.split(inputs.dataset, by, folds, seed)
    if out is not None:
        reserve_folder(out, FILES, [network, data], inputs.files)
    common: dict[str, Any] = {"network": inputs.network, "backend": backend, "options": options}
    common |= {"threads": threads, "seed": seed}
    # Fold by fold, so that after a stop the settings have been tried on about the same folds.
    fits = [partial(_fold, *part, one, **common) for part in parts for one in grid]
    scored: dict[int, Fold] = {}
    drawn: dict[int, Shares] = {}

    def outcome(stopped: str | None) -> CrossValidation:
        trials = _trials(grid, len(parts), scored)
        found = CrossValidation(by, seed, trials, inputs.fingerprint, inputs.notices, None, stopped)
        if 0 not in drawn or len(drawn) == 1:
            return found
        whole, *others = (drawn[at] for at in sorted(drawn))
        complete = len(others) == samples and all(one.complete for one in drawn.values())
        rated = Bootstrap(found.best.settings, len(others), complete, support(whole, others))
        return replace(found, bootstrap=rated)

    stopped: str | None = "error"
    try:
        with ExitStack() as stack:
            total = len(fits) + (samples + 1 if samples else 0)
            runner = Runner(stack, jobs, scheduler, limit, total, progress)
            runner.run(fits, scored)
            if samples:
                random, chosen = Random(seed), outcome(None).best.settings
                draws = [None, *(random.getrandbits(64) for _ in range(samples))]
                fit_sample = partial(_sample, inputs.dataset, chosen, **common)
                runner.run([partial(fit_sample, draw) for draw in draws], drawn)
        stopped = None
    except KeyboardInterrupt:
        if not scored:
            raise
        stopped = "interrupt"
    finally:
        # Finished folds are saved even when an error, such as a worker's death, ends the run.
        if out is not None and scored:
            _save(outcome(stopped), Path(out).expanduser())
    return outcome(stopped)


def _grid(keywords: Mapping[str, Any]) -> tuple[list[Settings], dict[str, Any]]:
    """Each combination of the listed settings, and the keywords that are no settings."""
    lists = {name: _choices(keywords[name]) for name in VARIED if name in keywords}
    if empty := [name for name, values in lists.items() if not values]:
        raise InputError(f"{empty[0]} needs at least one value")
    settings, others = split_settings({k: v for k, v in keywords.items() if k not in lists})
    chosen = (dict(zip(lists, values, strict=True)) for values in product(*lists.values()))
    return list(dict.fromkeys(replace(settings, **one) for one in chosen)), others


def _choices(given: Any) -> list[Any]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _trials(grid: Sequence[Settings], folds: int, scored: Mapping[int, Fold]) -> tuple[Trial, ...]:
    """The settings that have a finished fold, each with those that it has."""
    finished = sorted(scored.items())
    trials = (
        Trial(one, tuple(fold for at, fold in finished if at % len(grid) == number), folds)
        for number, one in enumerate(grid)
    )
    return tuple(trial for trial in trials if trial.folds)


def _learn(dataset: Dataset, settings: Settings, **keywords: Any) -> Result:
    keywords |= {field.name: getattr(settings, field.name) for field in fields(settings)}
    result = learn(data=dataset, count=True, **keywords)
    if result.stopped == "interrupt":
        raise KeyboardInterrupt
    if result.status == "infeasible":
        raise InputError(f"no model meets these demands together: {', '.join(result.conflict)}")
    return result


def _fold(training: Dataset, held: Dataset, settings: Settings, **keywords: Any) -> Fold:
    result = _learn(training, settings, behaviors=True, **keywords)
    family = result.family
    if not result.behaviors:
        # Time ran out before the behaviors were known, so the best model found has to predict.
        family = Family.of([result.best or Model(frozenset())], family.setup)
    held_out, trained = (
        loss(part, means(family, part.conditions, part.row_steps)) for part in (held, training)
    )
    constants = constant_losses(training, held)
    return Fold(held_out, trained, result.models, not result.stopped, *constants)


def _sample(dataset: Dataset, settings: Settings, draw: int | None, **keywords: Any) -> Shares:
    """The shares on the sample with this seed or, with None, on the data as it is."""
    sample = dataset if draw is None else resampling.resample(dataset, Random(draw))
    return shares_of(_learn(sample, settings, **keywords).family, unused=draw is None)


def _save(found: CrossValidation, folder: Path) -> None:
    with writing(folder, FILES, found.fingerprint):
        for name, rows in zip(FILES, (found.trial_rows(), found.bootstrap_rows()), strict=True):
            if rows:
                cells = (list(map(_cell, row.values())) for row in rows)
                write_rows(list(rows[0]), cells, folder / name)


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return int(value)
    return as_text(value) if isinstance(value, str) else value

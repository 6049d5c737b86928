"""`fuzz`: backends against the oracle on seeded random problems."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from textwrap import indent
from time import perf_counter
from typing import Any

from logicfit import InputError, Settings
from logicfit.arguments import whole_number
from logicfit.executors import completed, executor
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, writing
from logicfit.messages import count, listing
from logicfit.solving.backend import start_run
from logicfit.testing.brute_force import MAX_CHOICES, all_rules, judge_of
from logicfit.testing.features import FEATURES, random_features, valid_features
from logicfit.testing.instances import Instance, random_instance
from logicfit_compare.crosscheck.entrants import ORACLE, Backends, Contest, Entrant, entrants
from logicfit_compare.crosscheck.learning import hold
from logicfit_compare.crosscheck.verdicts import Comparison, Fault
from logicfit_compare.problem_files import (
    PROBLEM_FILES,
    problem_arguments,
    settings_arguments,
    write_problem,
)
from logicfit_compare.shrinking import shrink


@dataclass(frozen=True)
class Failure:
    """A random problem on which a backend was wrong.

    Attributes:
        culprits: All that were wrong on the problem as it was generated.
        instance: The problem, shrunk for the first of them.
        faults: What is wrong on the shrunk problem.
        arguments: The options with which `logicfit compare` shows that.
        folder: Where its files are, once it is saved.
    """

    seed: int
    culprits: tuple[str, ...]
    instance: Instance
    faults: tuple[Fault, ...]
    arguments: tuple[str, ...]
    folder: Path | None = None

    @property
    def command(self) -> str:
        """The shell command that repeats the failure."""
        files = problem_arguments(self.instance.dataset, self.folder or Path())
        return shlex.join(["logicfit", "compare", *files, *self.arguments])

    def save(self, folder: FilePath) -> Failure:
        """Write pkn.sif, data.csv, any treatments.csv, and command.txt."""
        saved = replace(self, folder=(path := Path(folder).expanduser()))
        with writing(path, [*PROBLEM_FILES, "command.txt"]):
            write_problem(self.instance.network, self.instance.dataset, path)
            with atomic(path / "command.txt") as file:
                print(saved.command, file=file)
        return saved

    def summary(self) -> dict[str, Any]:
        return {
            "seed": self.seed,
            "culprits": self.culprits,
            "faults": [asdict(fault) for fault in self.faults],
            "nodes": len(self.instance.network.nodes),
            "rows": len(self.instance.dataset.values),
            "folder": self.folder and str(self.folder),
            "command": self.command,
        }

    def __str__(self) -> str:
        nodes, rows = len(self.instance.network.nodes), len(self.instance.dataset.values)
        lines = [
            *map(str, self.faults),
            *([f"To repeat it: {self.command}"] if self.folder else []),
        ]
        return (
            f"Seed {self.seed} fails on {', '.join(self.culprits)}. Shrunk to"
            f" {count(nodes, 'node')} and {count(rows, 'row')}:\n" + indent("\n".join(lines), "  ")
        )


@dataclass(frozen=True)
class Fuzzed:
    """How a fuzzing run went.

    Attributes:
        instances: How many problems were tried.
        inconclusive: The seeds on which a run passed the time limit and nothing was wrong.
    """

    backends: tuple[str, ...]
    instances: int
    failures: tuple[Failure, ...]
    inconclusive: tuple[int, ...]
    interrupted: bool
    seconds: float
    notices: tuple[str, ...]

    @property
    def agree(self) -> bool | None:
        """False after a failure, and None where a run or the fuzzing did not finish."""
        return False if self.failures else None if self.inconclusive or self.interrupted else True

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        plain = "backends", "instances", "inconclusive", "interrupted", "seconds"
        failures = [failure.summary() for failure in self.failures]
        return {"agree": self.agree, **{n: getattr(self, n) for n in plain}, "failures": failures}

    def __str__(self) -> str:
        lines = [f"{failure}\n" for failure in self.failures]
        if self.inconclusive:
            lines.append(
                f"INCONCLUSIVE, as a run did not finish: seed {listing(self.inconclusive)}"
            )
        lines.append(
            f"{count(self.instances, 'problem')} on {', '.join(self.backends)}:"
            f" {count(len(self.failures), 'failure')} ({self.seconds:.1f} s"
            f"{', interrupted' if self.interrupted else ''})"
        )
        return "\n".join(lines)


def fuzz(
    instances: int = 100,
    *,
    seed: int = 0,
    backends: Backends = None,
    options: Mapping[str, object] | None = None,
    models: int = 2000,
    features: Collection[str] = FEATURES,
    max_failures: int = 1,
    time_limit: float | None = 60,
    threads: int = 1,
    jobs: int | None = None,
    scheduler: str | None = None,
    out: FilePath | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Fuzzed:
    """Compare backends with the oracle on random problems, and shrink each failure.

    Args:
        seed: That of the first problem, `random_instance(seed, models, random_features(seed))`.
            The others follow.
        features: Those that a problem may have, as a list or joined by commas.
        backends: As for `compare`, as are `options`, `time_limit` and `threads`.
        max_failures: Stop at this many. 0 sets no limit.
        jobs: Local processes, by default one for each core. Or give a Dask `scheduler`.
        out: A folder, in which each failure is saved as `seed-N` when it is found.
        progress: Called after each problem with how many were tried, and how many failed.
    """
    seeds = range(whole_number("seed", seed, 0), seed + whole_number("instances", instances, 1))
    whole_number("max_failures", max_failures, 0)
    if whole_number("models", models, 1) > MAX_CHOICES:
        raise InputError(f"models must be at most {MAX_CHOICES:,}, the oracle's limit")
    start_run(time_limit, threads)
    features = valid_features(features)
    chosen, notices = entrants(backends, options)
    chosen = [entrant for entrant in chosen if entrant.backend != ORACLE]
    started, tried, interrupted = perf_counter(), 0, False
    failures: list[Failure] = []
    inconclusive = []
    try:
        with executor(jobs, scheduler, tasks=instances) as pool:
            trial = _Trial(chosen, models, features, time_limit, threads)
            for number, found in completed(pool, trial, seeds):
                tried += 1
                if isinstance(found, Failure):
                    failures.append(found.save(Path(out, f"seed-{number}")) if out else found)
                elif not found:
                    inconclusive.append(number)
                if progress:
                    progress(tried, len(failures))
                if 0 < max_failures <= len(failures):
                    break
    except KeyboardInterrupt:
        interrupted = True
    return Fuzzed(
        tuple(entrant.label for entrant in chosen),
        tried,
        tuple(sorted(failures, key=lambda failure: failure.seed)),
        tuple(sorted(inconclusive)),
        interrupted,
        perf_counter() - started,
        tuple(notices),
    )


@dataclass(frozen=True)
class _Trial:
    """The work for one seed, in a form that can be sent to a worker."""

    entrants: Sequence[Entrant]
    models: int
    features: Collection[str]
    time_limit: float | None
    threads: int

    def __call__(self, seed: int) -> Failure | bool:
        """The shrunk failure, or else whether all runs finished."""
        instance = random_instance(seed, self.models, random_features(seed, self.features))
        first = self._compare(self.entrants, instance, seed)
        if not first.faults:
            return bool(first.agree)
        suspects = [e for e in self.entrants if e.label == first.culprits[0]] or self.entrants
        faults = first.faults

        def fails(smaller: Instance) -> bool:
            nonlocal faults
            # Joining a node's neighbours, or lifting `length`, can make more models than before.
            judge = judge_of(smaller.network, smaller.dataset, smaller.settings)
            if all_rules(judge, min(10 * self.models, MAX_CHOICES)) is None:
                return False
            found = self._compare(suspects, smaller, seed).faults
            faults = found or faults
            return bool(found)

        # Each step would cost the whole time limit, and a small problem is never late.
        if any(fault.kind != "late" for fault in faults):
            instance = shrink(instance, fails)
        arguments = tuple(self._arguments(suspects, instance.settings, seed))
        return Failure(seed, tuple(first.culprits), instance, faults, arguments)

    def _compare(self, chosen: Sequence[Entrant], instance: Instance, seed: int) -> Comparison:
        contest = Contest([*chosen, Entrant(ORACLE, ORACLE)], self.time_limit)
        hold(contest, instance, behaviors=True, threads=self.threads, seed=seed)
        if (comparison := contest.comparison(())).interrupted:
            raise KeyboardInterrupt
        return comparison

    def _arguments(self, chosen: Sequence[Entrant], settings: Settings, seed: int) -> Iterator[str]:
        names = (e.backend if isinstance(e.backend, str) else e.backend.name for e in chosen)
        yield f"--backends={','.join([*names, ORACLE])}"
        yield from (f"--set={key}={value}" for e in chosen for key, value in e.options.items())
        yield from settings_arguments(settings)
        yield from ("--behaviors", f"--seed={seed}")
        if self.threads > 1:
            yield f"--threads={self.threads}"
        if self.time_limit is not None:
            yield f"--time-limit={self.time_limit:g}"

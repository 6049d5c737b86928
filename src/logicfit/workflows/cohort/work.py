"""The stages of a cohort that run on workers. Each answer is kept, and saved, as it comes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import partial
from operator import call
from pathlib import Path
from typing import Protocol, TypeVar

from logicfit.executors import completed, executor
from logicfit.values.network import edges_of
from logicfit.workflows.cohort.comparison import Replicate, replicate
from logicfit.workflows.cohort.edge_costs import edge_costs
from logicfit.workflows.cohort.joint import Joint, joint_fit, joint_of
from logicfit.workflows.cohort.joint_choices import Separate, choices_of
from logicfit.workflows.cohort.resuming import resumed, save_costs
from logicfit.workflows.cohort.samples import Fitter, Sample
from logicfit.workflows.learn.storage import save


class _Answer(Protocol):
    @property
    def stopped(self) -> str | None: ...


Key = TypeVar("Key")
Answer = TypeVar("Answer", bound=_Answer)


@dataclass
class Work:
    """The samples as far as they have got.

    Attributes:
        stack: Closing it ends the workers.
        folders: Where each sample is saved. Empty if nothing is.
        stopped: Why some task ended early, if any did.
    """

    fitter: Fitter
    samples: dict[str, Sample]
    folders: Mapping[str, Path]
    stack: ExitStack
    jobs: int | None
    scheduler: str | None
    progress: Callable[[str], None]
    stopped: str | None = None
    replicates: list[Replicate] = field(default_factory=list)
    _pool: Executor | None = None

    def fit(self) -> None:
        """Fit each sample that an earlier run has not finished."""
        for name, folder in self.folders.items():
            self.samples[name] = resumed(self.samples[name], folder, self.fitter)
        tasks = {
            name: partial(self.fitter.fit, name, one.inputs.network, one.inputs.dataset)
            for name, one in self.samples.items()
            if not one.result
        }
        for name, result in self._run(tasks, len(self.samples), "samples fitted"):
            result = replace(result, inputs=self.samples[name].inputs)
            self.samples[name] = replace(self.samples[name], result=result)
            if self.folders:
                save(result, self.folders[name])

    def fit_jointly(self) -> Joint:
        """The joint fit. After Ctrl-C there is no search, and the separate models stand for it."""
        results = {n: s.result for n, s in self.samples.items() if s.result and s.result.family}
        if any(sample.status == "infeasible" for sample in self.samples.values()):
            return Joint("infeasible", None, {})
        if len(results) < len(self.samples):
            return Joint("unknown", self.stopped, {})
        fits = [Separate.of(name, result) for name, result in results.items()]
        if self.stopped == "interrupt":
            return joint_of(fits, [fit.selection for fit in fits], self.stopped)
        tasks = {fit.name: partial(choices_of, self.fitter, fit) for fit in fits}
        choices = dict(self._run(tasks, len(tasks), "samples are ready for the joint fit"))
        found = joint_fit(self.fitter, fits, [choices[name] for name in tasks], self.progress)
        self.stopped = found.stopped or self.stopped
        return found

    def weigh_edges(self) -> None:
        """Find each proved sample's evidence on the edges of all the samples' optima.

        No other edge can be a forced difference, since no sample needs it.
        """
        optimal = {
            n: s.result for n, s in self.samples.items() if s.result and s.status == "optimal"
        }
        used = {e for one in optimal.values() for gate in one.best or () for e in edges_of(gate)}
        tasks = {}
        for name, result in optimal.items():
            sample = self.samples[name]
            if edges := sorted(used.intersection(sample.shares).difference(sample.evidence)):
                tasks[name] = partial(edge_costs, self.fitter, result.problem, edges)
        for name, found in self._run(tasks, len(optimal), "samples have their evidence"):
            sample = self.samples[name]
            self.samples[name] = sample = replace(
                sample, evidence={**sample.evidence, **found.costs}
            )
            if self.folders:
                save_costs(sample, self.folders[name])

    def resample(self, names: Sequence[str], replicates: int) -> None:
        """Draw and fit the bootstrap's replicates of these samples."""
        inputs = {name: self.samples[name].inputs for name in names}
        tasks = {at: partial(replicate, self.fitter, inputs, at) for at in range(replicates)}
        for _, found in self._run(tasks, replicates, "bootstrap replicates fitted"):
            self.replicates.append(found)

    def _run(
        self, tasks: Mapping[Key, Callable[[], Answer]], total: int, words: str
    ) -> Iterator[tuple[Key, Answer]]:
        """Each task's key with its answer. Of the `total`, those that are no tasks are done."""
        if not tasks:
            return
        if self._pool is None or len(tasks) > len(self.samples):
            self.stack.close()
            most = max(len(tasks), len(self.samples))
            self._pool = self.stack.enter_context(executor(self.jobs, self.scheduler, tasks=most))
        keys = {task: key for key, task in tasks.items()}
        done = total - len(tasks)
        self.progress(f"{done:,} of {total:,} {words}")
        for task, answer in completed(self._pool, call, keys):
            self.stopped = answer.stopped or self.stopped
            yield keys[task], answer
            if answer.stopped == "interrupt":
                raise KeyboardInterrupt
            done += 1
            self.progress(f"{done:,} of {total:,} {words}")

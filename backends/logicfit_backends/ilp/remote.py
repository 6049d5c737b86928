"""Asking HiGHS or any PuLP solver, through a worker process that stays for the next question."""

from __future__ import annotations

import json
import os
import sys
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from importlib.metadata import version
from typing import Any

from logicfit import InputError, Run, Solution, Stopped
from logicfit.solving.processes import GRACE, Workspace
from logicfit_backends.ilp import worker
from logicfit_backends.ilp.question import Answer, Question, failure
from logicfit_backends.parameters import Parameters, read_parameters

_BOUND_ERROR = 1e-7
_ALLOWED = (
    r"(?!.*(gap|tolerance|file|save|report))(mip_\w+|presolve\w*|simplex_\w*strategy|parallel)"
)


class Remote:
    """The solver that PuLP has under this name, with the workers that are free for a question.

    A worker takes longer to start than most questions do to answer, so it is kept.
    """

    def __init__(self, name: str, parameters: Parameters = "") -> None:
        self.name = name
        self.version = f"HiGHS {version('highspy')}" if name == worker.HIGHS else name
        if parameters and name != worker.HIGHS:
            raise InputError(f"parameters can be passed to CBC and HiGHS, but not to {name}")
        self._parameters = read_parameters(parameters, name, _ALLOWED)
        if self._parameters and (refused := worker.refused_by_highs(self._parameters)):
            raise InputError(f"HiGHS does not take the parameter {refused}")
        self._workers: dict[tuple[int, int], list[_Worker]] = defaultdict(list)

    def prepare(self, threads: int) -> None:
        """Have a worker wait, with its solver loaded."""
        if not (idle := self._idle(threads)):
            started = _Worker(self.name)
            next(started.messages(Run()))
            idle.append(started)

    def session(self) -> AbstractContextManager[Answer]:
        return nullcontext(self._answer)

    def _idle(self, threads: int) -> list[_Worker]:
        # A forked process cannot use its parent's workers. HiGHS keeps its first number of threads.
        return self._workers[os.getpid(), threads]

    def _answer(self, question: Question, run: Run) -> Solution | None:
        idle = self._idle(run.threads)
        try:
            asked = idle.pop()
        except IndexError:
            asked = _Worker(self.name)
        try:
            found = asked.answer(question, self._parameters, run)
        except BaseException:
            asked.space.close()
            raise
        idle.append(asked)
        return found


class _Worker:
    """A running `worker.py`. It ends with its workspace."""

    def __init__(self, name: str) -> None:
        self.name, self.space = name, Workspace()
        env = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        self._process = self.space.start([sys.executable, "-P", worker.__file__, name], env)

    def messages(self, run: Run) -> Iterator[tuple[str, Any]]:
        """The kind and the value of each message. The worker's end is an error."""
        for line in self._process.lines(run):
            if line.startswith(worker.MARK):
                yield json.loads(line.removeprefix(worker.MARK))
        raise failure(self.name, self._process)

    def answer(self, question: Question, parameters: dict[str, str], run: Run) -> Solution | None:
        """A solution as the goal asks for, or None if the solver proves that there is none."""
        message = {
            "variables": question.variables,
            "rows": question.linear.rows,
            "objective": question.objective.terms,
            "cutoff": question.cutoff,
            "least": question.goal.least,
            "threads": run.threads,
            "seed": run.seed % 2**31,
            "end": None if run.remaining is None else time.time() + run.remaining,
            "parameters": parameters,
        }
        (self.space.folder / "question.json").write_text(json.dumps(message), encoding="ascii")
        self._process.send("")
        # Any solver but HiGHS tells its best solution only when its own time limit ends it.
        waits = self.name != worker.HIGHS and question.goal.ceiling is None
        patient = replace(run, deadline=run.deadline + GRACE) if run.deadline and waits else run
        messages = self.messages(patient)
        while True:
            kind, value = next(messages)
            if kind == "found":
                question.report(frozenset(value), run)
            elif kind == "bound":
                question.report_bound(value["bound"], _BOUND_ERROR, value["nodes"], run)
            elif kind == "counted":
                for name, more in value.items():
                    run.statistics[name] += more
            elif kind != "ready":
                break
        # A solver whose time has run out may claim anything.
        run.check()
        if kind == "stopped":
            raise Stopped(value)
        return None if value is None else frozenset(value)

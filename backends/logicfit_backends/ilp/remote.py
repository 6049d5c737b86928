"""Asking any PuLP solver, through a worker process that stays for the next question."""

from __future__ import annotations

import json
import os
import sys
import time
from dataclasses import replace

from logicfit import CheckError, Run, Solution, Stopped
from logicfit.solving.processes import GRACE, Workspace
from logicfit_backends.ilp import worker
from logicfit_backends.ilp.question import Question

_BOUND_ERROR = 1e-7


class Remote:
    """A worker for the PuLP solver of this name. It ends with its workspace."""

    def __init__(self, name: str, space: Workspace) -> None:
        self.name, self.space = name, space
        env = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        words = [sys.executable, "-P", worker.__file__, name]
        self._child = space.start(words, env)

    def answer(self, question: Question, run: Run) -> Solution | None:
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
        }
        (self.space.folder / "question.json").write_text(json.dumps(message), encoding="ascii")
        self._child.send("")
        # Any solver but HiGHS tells its best solution only when its own time limit ends it.
        waits = self.name != "HiGHS" and question.goal.ceiling is None
        patient = replace(run, deadline=run.deadline + GRACE) if run.deadline and waits else run
        for line in self._child.lines(patient):
            if not line.startswith(worker.MARK):
                continue
            kind, value = json.loads(line.removeprefix(worker.MARK))
            if kind == "found":
                question.report(frozenset(value), run)
            elif kind == "bound":
                question.report_bound(value, _BOUND_ERROR, run)
            else:
                # A solver whose time has run out may claim anything.
                run.check()
                if kind == "stopped":
                    raise Stopped("solver")
                return None if value is None else frozenset(value)
        raise CheckError(f"{self.name} ended with {self._child.last_words()}")

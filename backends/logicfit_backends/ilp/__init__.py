"""Integer linear programming, on CBC or any other solver that PuLP finds. See docs/ilp.md."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version

import pulp

from logicfit import Backend, CheckError, InputError, Program, Run, Solution, hookimpl
from logicfit.solving.processes import Workspace
from logicfit_backends.ilp.cbc import Cbc
from logicfit_backends.ilp.differences import with_differences
from logicfit_backends.ilp.question import Question
from logicfit_backends.ilp.remote import Remote
from logicfit_backends.stepwise import Goal, Minimize, Stepwise

_CBC = {"PULP_CBC_CMD": pulp.PULP_CBC_CMD.pulp_cbc_path, "COIN_CMD": "cbc"}
"""The programs of the solvers that are CBC: the bundled one, and one on the PATH."""


class Ilp(Stepwise):
    """Branch and bound on the Program's rows, tightened for learning problems.

    Args:
        solver: `cbc` for the CBC that comes with PuLP, `highs`, or PuLP's name for another solver.
    """

    name = "ilp"

    def __init__(self, solver: str = "cbc") -> None:
        self.solver = _pulp_name(solver)
        self.version = f"{_describe(self.solver)}, PuLP {pulp.__version__}"
        # Beyond these, tolerances lose or invent solutions. Others take 1e-5 off 1 for a whole 1.
        self.max_weight = 10**6 if self.solver in (*_CBC, "HiGHS") else 10**4
        self._idle: dict[int, list[Remote]] = {}

    def __reduce__(self) -> tuple[type[Ilp], tuple[str]]:
        return type(self), (self.solver,)

    def formulate(self, program: Program, run: Run) -> Program:
        tightened = with_differences(program, run.check) if program.origin else program
        return super().formulate(tightened, run)

    @contextmanager
    def session(self, program: Program) -> Iterator[Minimize]:
        if path := _cbc_path(self.solver):
            with Workspace() as space:
                yield partial(_minimize, Cbc(path, space))
        else:
            yield self._ask_worker

    def _ask_worker(self, program: Program, goal: Goal, run: Run) -> Solution | None:
        # A worker takes longer to start than most questions do to answer, so it is kept.
        # A forked copy of this process cannot use its parent's.
        idle = self._idle.setdefault(os.getpid(), [])
        try:
            remote = idle.pop()
        except IndexError:
            remote = Remote(self.solver, Workspace())
        try:
            found = _minimize(remote, program, goal, run)
        except BaseException:
            remote.space.close()
            raise
        idle.append(remote)
        return found


def _minimize(solver: Cbc | Remote, program: Program, goal: Goal, run: Run) -> Solution | None:
    question = Question.of(program, goal, run)
    if not all(row.terms for row in question.linear.rows):
        return None
    if not question.linear.rows:
        return frozenset(variable for cost, variable in goal.objective.terms if cost < 0)
    found = solver.answer(question, run)
    if found is not None and not question.holds(found):
        raise CheckError("its solver's solution breaks a constraint once it is rounded")
    return found


def _pulp_name(solver: str) -> str:
    """PuLP's name for an available solver."""
    names = {name.lower(): name for name in pulp.listSolvers()} | {"cbc": "PULP_CBC_CMD"}
    if (name := names.get(str(solver).lower())) and _available(name):
        return name
    if name == "HiGHS":
        raise InputError("HiGHS is not installed. Run: pip install 'highspy>=1.16.1'")
    found = ", ".join(key for key, name in sorted(names.items()) if _available(name))
    raise InputError(f"PuLP finds no solver {solver!r}. It finds: {found or 'none'}")


def _available(name: str) -> bool:
    if name in _CBC:
        return _cbc_path(name) is not None
    return bool(pulp.getSolver(name, msg=False).available())


def _cbc_path(name: str) -> str | None:
    path = shutil.which(_CBC[name]) if name in _CBC else None
    return os.path.abspath(path) if path else None


def _describe(name: str) -> str:
    if name == "HiGHS":
        return f"HiGHS {version('highspy')}"
    return "bundled CBC" if name == "PULP_CBC_CMD" else name


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Ilp

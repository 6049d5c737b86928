"""Integer linear programming, on CBC or any other solver that PuLP finds. See docs/ilp.md."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import pulp

from logicfit import Backend, CheckError, InputError, Program, Run, Solution, hookimpl
from logicfit_backends.ilp.cbc import Cbc
from logicfit_backends.ilp.question import Answer, Question
from logicfit_backends.ilp.remote import Remote
from logicfit_backends.ilp.supports import with_support_rows
from logicfit_backends.ilp.worker import HIGHS
from logicfit_backends.parameters import Parameters
from logicfit_backends.stepwise import Goal, Minimize, Stepwise

_CBC = {"PULP_CBC_CMD": pulp.PULP_CBC_CMD.pulp_cbc_path, "COIN_CMD": "cbc"}
"""The programs of the solvers that are CBC: the bundled one, and one on the PATH."""


class Ilp(Stepwise):
    """Branch and bound on the Program's rows.

    Args:
        solver: `cbc` for the CBC that comes with PuLP, `highs`, or PuLP's name for another solver.
        parameters: CBC's or HiGHS's own parameters, such as `gomoryCuts=root` or `presolve=off`.
    """

    name = "ilp"

    def __init__(self, solver: str = "cbc", parameters: Parameters = "") -> None:
        self.solver, self.parameters = _pulp_name(solver), parameters
        path = _cbc_path(self.solver)
        self._solver = Cbc.tried(path, parameters) if path else Remote(self.solver, parameters)
        self.version = f"{self._solver.version}, PuLP {pulp.__version__}"
        # Beyond these, tolerances lose or invent solutions. Others take 1e-5 off 1 for a whole 1.
        self.max_weight = 10**6 if self.solver in (*_CBC, HIGHS) else 10**4

    def __reduce__(self) -> tuple[type[Ilp], tuple[str, Parameters]]:
        return type(self), (self.solver, self.parameters)

    def prepare(self, threads: int) -> None:
        self._solver.prepare(threads)

    def formulate(self, program: Program) -> Program:
        return super().formulate(with_support_rows(program))

    @contextmanager
    def session(self, program: Program) -> Iterator[Minimize]:
        with self._solver.session() as answer:
            yield partial(_minimize, answer)


def _minimize(answer: Answer, program: Program, goal: Goal, run: Run) -> Solution | None:
    question = Question.of(program, goal, run)
    if not all(row.terms for row in question.linear.rows):
        return None
    if not question.linear.rows:
        return frozenset(variable for cost, variable in goal.objective.terms if cost < 0)
    found = answer(question, run)
    if found is not None and not question.holds(found):
        raise CheckError("its solver's solution breaks a constraint once it is rounded")
    return found


def _pulp_name(solver: str) -> str:
    """PuLP's name for an installed solver."""
    names = {name.lower(): name for name in pulp.listSolvers()} | {"cbc": "PULP_CBC_CMD"}
    if (name := names.get(str(solver).lower())) and _installed(name):
        return name
    if name == HIGHS:
        raise InputError("HiGHS is not installed. Run: pip install 'highspy>=1.16.1'")
    found = ", ".join(key for key, name in sorted(names.items()) if _installed(name))
    raise InputError(f"PuLP finds no solver {solver!r}. It finds: {found or 'none'}")


def _installed(name: str) -> bool:
    if name in _CBC:
        return _cbc_path(name) is not None
    return bool(pulp.getSolver(name, msg=False).available())


def _cbc_path(name: str) -> str | None:
    path = shutil.which(_CBC[name]) if name in _CBC else None
    return os.path.abspath(path) if path else None


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Ilp

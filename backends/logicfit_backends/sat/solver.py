"""MiniSat on a shared Formula, in turns short enough for deadlines to hold."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from math import ceil

from pysat.solvers import Minisat22

from logicfit import Solution
from logicfit_backends.sat.formula import Formula

_CONFLICTS = 2000
_PROPAGATIONS = 3_000_000
"""A turn ends at either budget. It takes about a tenth of a second."""

_THRIFT = 8
"""The most that the budget for minimizing a core is divided by."""

_STUCK = 6000
"""The conflicts after which one solve counts as hard."""

_BATCH = 50_000


class Solver:
    """The `Incremental` of one SAT solver.

    Attributes:
        check: Called between turns. It raises to end the search.
        searching: Entered while the solver searches, which is when other threads may run.
        conditional: Whether the latest core needs clauses of the present question.
    """

    def __init__(self, formula: Formula) -> None:
        self.formula = formula
        self.check: Callable[[], None] = lambda: None
        self.searching: Callable[[], AbstractContextManager[None]] = nullcontext
        self.conditional = False
        self._engine = Minisat22()
        self._loaded = self._declared = 0
        # For each watched literal, as bits, the earlier solutions in which it was false.
        self._watched: Sequence[int] = ()
        self._false_in: dict[int, int] = {}
        self._solutions = 0
        self._thrift = 1.0

    @property
    def conflicts(self) -> int:
        """How many this solver has met."""
        return int(self._engine.accum_stats()["conflicts"])

    def solve(self, false: Sequence[int]) -> bool:
        self._watched = false
        if (verdict := self.attempt(false, _STUCK)) is None:
            # These clauses halve the pace, and pay only where a single solve is hard.
            self.formula.add_foundedness(self.check)
            verdict = self.attempt(false, 0)
        return bool(verdict)

    def refutes(self, false: Sequence[int], conflicts: int) -> bool:
        # An earlier solution often has them all false, which spares the solve.
        witnesses = -1
        for literal in false:
            witnesses &= self._false_in.get(literal, 0)
        if witnesses:
            return False
        verdict = self.attempt(false, ceil(conflicts / self._thrift))
        # Where the budget keeps running out, it is spent in vain, and a smaller one does as well.
        if verdict is None:
            self._thrift = min(self._thrift * 3, _THRIFT)
        elif not verdict:
            self._thrift = max(self._thrift * 0.8, 1)
        if verdict:
            bit, self._solutions = 1 << self._solutions, self._solutions + 1
            for literal in set(self._watched).difference(self.true(self._watched)):
                self._false_in[literal] = self._false_in.get(literal, 0) | bit
        return verdict is False

    def forget(self) -> None:
        """Drop the earlier solutions, which the clauses to come may rule out."""
        self._false_in, self._solutions = {}, 0

    def attempt(self, false: Sequence[int], conflicts: int) -> bool | None:
        """Whether these literals can all be false. None if a budget other than 0 runs out."""
        assumed = [-self.formula.lifted, *[-literal for literal in false]]
        self.__dict__.pop("_model", None)
        engine, end = self._engine, conflicts and self.conflicts + conflicts
        while True:
            self.check()
            self._catch_up()
            engine.conf_budget(min(conflicts or _CONFLICTS, _CONFLICTS))
            engine.prop_budget(_PROPAGATIONS)
            with self.searching():
                # The flag releases the GIL, and leaves Ctrl-C to Python.
                verdict: bool | None = engine.solve_limited(assumed, expect_interrupt=True)
            if verdict is False:
                self._core = [-literal for literal in engine.get_core() or ()]
                self.conditional = self.formula.lifted in self._core or not self._core
            if verdict is not None or (end and self.conflicts >= end):
                return verdict

    def consequences(self, literals: Sequence[int]) -> list[tuple[int, list[int] | None]]:
        """What propagation makes true once each literal alone is false. None for a conflict."""

        def propagate(literal: int) -> tuple[int, list[int] | None]:
            consistent, implied = self._engine.propagate([-literal])
            return literal, implied if consistent else None

        self._catch_up()
        # In the main thread, python-sat would take Ctrl-C away from Python.
        with ThreadPoolExecutor(1) as thread:
            return thread.submit(lambda: list(map(propagate, literals))).result()

    def core(self) -> Sequence[int]:
        return [literal for literal in self._core if literal != self.formula.lifted]

    def keep_core(self) -> None:
        """Add the latest core as a clause, which MiniSat does not learn by itself."""
        if self._core:
            self.formula.clauses.append(tuple(self._core))

    def true(self, literals: Sequence[int]) -> Sequence[int]:
        """Those of these literals that are true in the latest solution, or were made after it."""
        model, known = self._model, len(self._model)
        return [v for v in literals if v > known or model[v - 1 if v > 0 else ~v] == v]

    def solution(self, variables: int) -> Solution:
        """The true variables up to this one."""
        return frozenset([literal for literal in self._model[:variables] if literal > 0])

    def forbid(self, literals: Sequence[int]) -> None:
        self.formula.demand((-literal,) for literal in literals)

    def at_least(self, count: int, literals: tuple[int, ...]) -> int:
        return self.formula.at_least(count, literals)

    @cached_property
    def _model(self) -> list[int]:
        model: list[int] = self._engine.get_model()
        return model

    def _catch_up(self) -> None:
        formula, add = self.formula, self._engine.add_clause
        if self._declared < formula.variables:
            # A solver knows only the variables up to the greatest that it has seen.
            self._declared = formula.variables
            add((self._declared, -self._declared))
        while batch := formula.clauses[self._loaded : self._loaded + _BATCH]:
            deque(map(add, batch), maxlen=0)
            self._loaded += len(batch)
            self.check()

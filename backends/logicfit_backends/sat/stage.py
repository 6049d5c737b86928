"""The core-guided search on one objective, by one solver or several."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random

from logicfit import Bound, Run, Solution
from logicfit.solving.cores import BRISK, THOROUGH, Descent
from logicfit.solving.relaxation import Relaxation
from logicfit_backends.sat.improving import dive
from logicfit_backends.sat.solver import Solver
from logicfit_backends.sat.team import together

_PATIENCE = 12_000
"""The conflicts before the first dive. Easy programs are proved sooner."""

_LAST_SECONDS = 0.6
"""So long before a deadline, but for at most a third of the time, a good solution comes first."""


class Stage:
    """Finds the cores of a bounded sum. To `minimize`, it lowers the limit to each new solution.

    Attributes:
        best: The least solution that was met, under `minimize`.
        lasting: The relaxation by the cores that hold for any question on the same program.
    """

    def __init__(
        self,
        bound: Bound,
        start: Relaxation,
        minimize: bool,
        team: Sequence[Solver],
        variables: int,
        run: Run,
    ) -> None:
        self.best: Solution | None = None
        self.lasting = start
        self._total, self._minimize, self._team = bound.total, minimize, team
        self._variables, self._run = variables, run
        start.charge(team[0].at_least)
        # Cores over counts alone are long whatever is spent on them.
        effort = BRISK if start.weights.keys() <= start.counts.keys() else THOROUGH
        self._descent = Descent(start, bound.limit, effort, self._solved, self._relaxing)
        self._random = Random(run.seed)
        self._reported: Solution | None = None
        self._began = team[-1].conflicts
        self._next_dive = _PATIENCE
        self._last = min(_LAST_SECONDS, (run.remaining or 0) / 3)

    def search(self) -> None:
        """Search until no core is left, and report solutions and bounds on the way."""
        before = sum(solver.conflicts for solver in self._team)
        self._team[0].check = self._check
        for solver in self._team:
            solver.forget()
        try:
            together(self._team, self._step, lambda: self._descent.done)
        finally:
            self._run.statistics["conflicts"] += sum(s.conflicts for s in self._team) - before
            self._report()

    def rewritten(self) -> Bound:
        """The limit that was reached, as a bound on what the cores have left of the sum."""
        return self._descent.relaxation.within(self._descent.limit, self._team[0].at_least)

    def _step(self, number: int) -> None:
        solver, descent = self._team[number], self._descent
        if (
            solver is self._team[-1]
            and self.best is not None
            and self._dive_is_due(spent := solver.conflicts - self._began)
        ):
            dive(solver, descent.relaxation, self._random, self._solved)
            self._next_dive = max(2 * spent, 4 * (solver.conflicts - self._began - spent))
        else:
            descent.step(solver)

    def _dive_is_due(self, spent: int) -> bool:
        remaining = self._run.remaining
        return spent >= self._next_dive or (remaining is not None and remaining < self._last)

    def _solved(self, solver: Solver) -> None:
        solution = solver.solution(self._variables)
        self._descent.relaxation.wake(solution)
        if self._minimize:
            reached = self._total.value(solution)
            if reached < self._descent.limit + (self.best is None):
                self.best, self._descent.limit = solution, reached

    def _relaxing(self, solver: Solver) -> None:
        self._run.statistics["cores"] += 1
        solver.keep_core()
        if solver.conditional and self.lasting is self._descent.relaxation:
            self.lasting = self.lasting.copy()

    def _check(self) -> None:
        self._report()
        self._run.check()

    def _report(self) -> None:
        if self.best is not None and self.best is not self._reported:
            self._reported = self.best
            self._run.found(self.best)
        self._run.bound(min(self._descent.relaxation.lower, self._descent.limit))

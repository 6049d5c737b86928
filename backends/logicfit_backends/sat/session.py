"""One program in SAT solvers that are kept, with their cores, from one question to the next."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from dataclasses import replace

from logicfit import Bound, Program, Run, Solution, Sum
from logicfit.compiling.cnf import without_arcs
from logicfit.compiling.linear import combined
from logicfit.solving import lexicographic
from logicfit.solving.relaxation import Relaxation
from logicfit.solving.scaling import Scaling
from logicfit_backends.sat.cliques import relax_cliques
from logicfit_backends.sat.formula import Formula
from logicfit_backends.sat.inlining import inlined
from logicfit_backends.sat.solver import Solver
from logicfit_backends.sat.stage import Stage
from logicfit_backends.tightening import tightened_if_worthwhile

_MAX_THREADS = 8

_CLUTTER = 1.3
"""Each question leaves variables behind, which slow every later solve. Once they have multiplied
the variables by this, new solvers go on from the checkpoint."""


class Session:
    """Answers questions on programs that differ only in their bounds and objectives."""

    def __init__(self, program: Program, run: Run) -> None:
        self._program = program
        plain = without_arcs(tightened_if_worthwhile(program, run))
        clauses, self._lost = inlined(plain, program.shown_or_summed())
        self._formula = Formula(plain.variables, clauses, plain.supports)
        self._solvers: list[Solver] = []
        self._relaxations: dict[Sum, Relaxation] = {}
        self._checkpoint: tuple[Formula, dict[Sum, Relaxation]] | None = None
        self._latest_bounds: tuple[Bound, ...] | None = None
        self._finished: Stage | None = None

    def holds(self, program: Program) -> bool:
        """Whether this session can answer for a program."""
        own = self._program
        same = own.variables == program.variables and own.clauses == program.clauses
        same = same and (own.definitions, own.arcs) == (program.definitions, program.arcs)
        return same and self._lost.isdisjoint(program.shown_or_summed())

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        """One optimal solution for each assignment of the shown variables."""
        self._tidy(program, run)
        self._begin(program, run)
        weighted = Scaling(None, None) if program.formulation.objective == "weighted" else None
        if (best := lexicographic.optimum(program, self._minimize, run, weighted)) is not None:
            yield best
            self._formula.demand([program.nogood(best)])
            yield from self._listed(program, run)

    def solutions(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        """One solution for each assignment of the shown variables."""
        self._begin(program, run)
        yield from self._listed(program, run)

    def _tidy(self, program: Program, run: Run) -> None:
        """Take a checkpoint before the second optimum, and go back to it when that pays."""
        earlier, self._latest_bounds = self._latest_bounds, program.bounds
        if self._checkpoint:
            if self._formula.variables > _CLUTTER * self._checkpoint[0].variables:
                self._formula, self._relaxations = _copied(*self._checkpoint)
                self._solvers = []
        elif earlier is not None:
            # Cores that are found with no bound and no hardening hold for every question. A bound
            # that the questions share may be all that makes them easy, so then we do without.
            if program.objectives and set(earlier).isdisjoint(program.bounds):
                first = program.objectives[0]
                self._begin(replace(program, bounds=()), run)
                self._descend(Bound(first, first.most), run.quiet(), minimize=False)
            self._checkpoint = _copied(self._formula, self._relaxations)

    def _begin(self, program: Program, run: Run) -> None:
        """Lift the last question's bounds, and add this one's."""
        threads = min(run.threads, _MAX_THREADS)
        self._solvers += [Solver(self._formula) for _ in range(len(self._solvers), threads)]
        self._team = self._solvers[:threads]
        self._formula.begin_question()
        self._finished = None
        # A bound on an objective is far stronger once it is rewritten by its cores.
        ranks = {total: rank for rank, total in enumerate(program.objectives)}
        for bound in sorted(program.bounds, key=lambda bound: ranks.get(bound.total, -1)):
            if bound.total in ranks and 0 <= bound.limit < bound.total.most:
                self._descend(bound, run.quiet(), minimize=False)
            else:
                self._formula.require(bound)

    def _listed(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        self._hold_limit()
        solver = self._team[0]
        solver.check = run.check
        while True:
            before = solver.conflicts
            found = solver.solve(())
            run.statistics["conflicts"] += solver.conflicts - before
            if not found:
                return
            yield (solution := solver.solution(program.variables))
            self._formula.demand([program.nogood(solution)])

    def _minimize(
        self, program: Program, objectives: Sequence[Sum], known: Solution | None, run: Run
    ) -> Solution | None:
        """A `Minimizer` that leaves the question with the optimal solutions alone."""
        function = combined(objectives)
        total, constant = Sum.of(function.terms)
        limit = total.most if known is None else total.value(known)
        shifted = replace(run, bound=lambda lower: run.bound(lower + constant + function.constant))
        return self._descend(Bound(total, limit), shifted, minimize=True)

    def _descend(self, bound: Bound, run: Run, minimize: bool) -> Solution | None:
        """Hold a sum to its limit, or to its least value. Gives the best solution that was met."""
        self._hold_limit()
        if (start := self._relaxations.get(bound.total)) is None:
            start = Relaxation.of(bound.total, self._program.origin)
            self._team[0].check = run.check
            relax_cliques(start, self._team[0])
        stage = Stage(bound, start, minimize, self._team, self._program.variables, run)
        try:
            stage.search()
        finally:
            self._relaxations[bound.total] = stage.lasting
        self._finished = stage
        return stage.best

    def _hold_limit(self) -> None:
        """Add the last stage's limit. That waits for the next search, as often none follows."""
        if self._finished:
            self._formula.require(self._finished.rewritten())
            self._finished = None


def _copied(
    formula: Formula, relaxations: dict[Sum, Relaxation]
) -> tuple[Formula, dict[Sum, Relaxation]]:
    return formula.copy(), {total: one.copy() for total, one in relaxations.items()}

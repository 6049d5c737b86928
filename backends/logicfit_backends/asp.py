"""clingo: core-guided search on the presolved Program. See docs/asp.md."""

from __future__ import annotations

import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from functools import partial
from math import prod
from typing import Any

import clingo

from logicfit import Backend, InputError, Program, Run, Solution, Stopped, Sum, hookimpl
from logicfit.compiling.cnf import without_arcs
from logicfit.compiling.linear import combined
from logicfit.formats.asp import MAX_INTEGER, asp_text
from logicfit.solving.checking import checked
from logicfit.solving.cores import tighten
from logicfit.solving.scaling import Scaling
from logicfit_backends import aspif
from logicfit_backends.clingo_cores import Session
from logicfit_backends.clingo_runs import (
    TICK,
    VERSION,
    answers,
    check_strategy,
    control,
    count_work,
    own_arguments,
)
from logicfit_backends.parameters import Parameters
from logicfit_backends.tightening import tightened_if_worthwhile

STAGES = (
    ("usc,oll,2", "no", "150"),
    ("usc,oll,4", "no", "1000"),
    ("usc,oll,4", "min,1", "umax"),
)
"""Strategy, core shrinking and conflict budget of each attempt. Each keeps what the last learned.

Plain cores settle most problems at once. Taking heavy weights first costs a solve for each weight,
and shrinking cores one for each literal, but each proves problems that the one before does not.
Each of those solves gets 2^1 conflicts: more would shrink an easy program's core little further.
"""

_HARD_STAGE = ("usc,oll,4", "min,10", "umax")
_LISTING = "20000"
"""The budget of a second attempt for a strategy that proved the optimum and ran out in listing."""

_CONFLICTS_A_TERM = 8
"""A program counts as hard once the last stage has spent this much on each term of the objective.

Large and easy programs have many cores, but each takes only a few conflicts.
"""


@dataclass
class Asp(Backend):
    """clingo on the shared Program.

    Attributes:
        strategy: `staged`, or one `--opt-strategy` of clingo's, such as `bb` for branch and bound.
        input: `ground` hands clingo ground rules. `text` has it ground program.lp from facts.
        parameters: clingo's own search options, such as `heuristic=Berkmin restarts=L,100`.
    """

    name = "asp"
    version = VERSION
    max_total = MAX_INTEGER
    ranks = True
    tightens = True

    strategy: str = "staged"
    input: str = "ground"
    parameters: Parameters = ""

    def __post_init__(self) -> None:
        if self.input not in ("ground", "text"):
            raise InputError(f"input must be ground or text, not {self.input!r}")
        if self.strategy != "staged":
            check_strategy(self.strategy)
        self._arguments = own_arguments(self.parameters)
        self._remembers = self._hard = False

    def remembering(self) -> Backend:
        """The copy remembers that its program has turned out hard, and then starts accordingly."""
        if self._remembers:
            return self
        own = copy(self)
        own._remembers = True
        return own

    def solve(self, program: Program, run: Run) -> Solution | None:
        return self.optimize(replace(program, objectives=()), run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        with closing(self.optima(program, run)) as optima:
            return next(optima, None)

    def optima(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        if program.formulation.objective == "weighted":
            program, run = _weighted(program, run)
        stages = STAGES if self.strategy == "staged" else ((self.strategy, "no", "umax"),)
        if not (program.objectives and program.origin):
            stages = stages if program.objectives else stages[-1:]
            yield from self._optima(self._as_known(program, run), stages, run)
            return
        if not self._hard:
            patience = max(1000, _CONFLICTS_A_TERM * len(program.objectives[0].terms))
            if (yield from self._optima(program, stages, run, patience)):
                return
            self._hard = self._remembers
        stages = (_HARD_STAGE,) if self.strategy == "staged" else stages
        yield from self._optima(_for_hard_search(program, run), stages, run)

    def enumerate(self, program: Program, run: Run) -> Generator[Solution, None, None]:
        program = self._as_known(program, run)
        ranked = [bound for bound in program.bounds if bound.total in program.objectives]
        if self.input == "text" or self.strategy.startswith("bb"):
            ranked = []
        others = tuple(bound for bound in program.bounds if bound not in ranked)
        with self._solver(replace(program, objectives=(), bounds=others), run) as solver:
            session = Session(solver, run, program.variables)
            for bound in ranked:
                session.require(tighten(bound, session))
            yield from answers(solver, run, _numbers)

    def _as_known(self, program: Program, run: Run) -> Program:
        return _for_hard_search(program, run) if self._hard else program

    def _optima(
        self,
        program: Program,
        stages: Sequence[tuple[str, str, str]],
        run: Run,
        patience: int | None = None,
    ) -> Generator[Solution, None, bool]:
        """The optima, by each stage in turn.

        Returns False, having given none, if the last stage has no optimum after `patience`
        conflicts.
        """

        def key(solution: Solution) -> int:
            return program.view(checked(program, solution))

        on_lower = partial(_report_core, program, run)
        attempts = list(stages)
        given: list[Solution] = []
        with self._solver(program, run) as solver:
            while attempts:
                strategy, shrink, budget = attempts.pop(0)
                if budget == "umax" and patience and not given:
                    budget = str(patience)
                self._configure(solver, strategy, shrink, budget)
                # An attempt can run out while listing, and the next lists from the start.
                repeats = set(map(key, given))
                try:
                    with closing(answers(solver, run, _numbers, on_lower=on_lower)) as optima:
                        for solution in optima:
                            if not repeats or key(solution) not in repeats:
                                given.append(solution)
                                yield solution
                    return True
                except Stopped as stop:
                    if stop.reason != "solver" or budget == "umax":
                        raise
                if given and not repeats:
                    attempts.insert(0, (strategy, shrink, _LISTING if attempts else "umax"))
        return False

    def _configure(self, solver: clingo.Control, strategy: str, shrink: str, budget: str) -> None:
        options: Any = solver.configuration
        for thread in options.solver:
            thread.opt_strategy = strategy
            if "opt-usc-shrink" not in self._arguments:
                thread.opt_usc_shrink = shrink
        options.solve.solve_limit = budget

    @contextmanager
    def _solver(self, program: Program, run: Run) -> Iterator[clingo.Control]:
        solver = control(run, "--opt-mode=optN", "--project=project", *self._arguments.values())
        if self.input == "ground":
            aspif.load(solver, program, range(1, program.decisions + 1), run)
        else:
            solver.add(f"{asp_text(program)}#show V : holds(V), V = 1..{program.decisions}.")
            solver.ground()
        started = time.monotonic()
        try:
            yield solver
        finally:
            # Reading clingo's statistics would add a tenth to the shortest searches.
            if run.recorded or time.monotonic() - started > TICK:
                count_work(solver, run)


def _weighted(program: Program, run: Run) -> tuple[Program, Run]:
    """The program with one objective for all, if that fits, and a run that takes its bounds."""
    terms, constant = combined(program.objectives)
    if not (program.objectives[1:] and Scaling(None, MAX_INTEGER).fits(terms)):
        return program, run
    total, shift = Sum.of(terms)
    unit = prod(objective.most + 1 for objective in program.objectives[1:])
    scaled = replace(run, bound=lambda value: run.bound((value + shift + constant) // unit))
    return replace(program, objectives=(total,)), scaled


def _for_hard_search(program: Program, run: Run) -> Program:
    """The program with its implied constraints, and with clauses in place of its arcs.

    clingo's own check for cycles is quicker on easy programs. But with the clauses the solver can
    learn about paths, and needs half as many conflicts.
    """
    return without_arcs(tightened_if_worthwhile(program, run))


def _report_core(program: Program, run: Run, lower: Sequence[int]) -> None:
    run.statistics["cores"] += 1
    # clingo drops an objective that has no terms, and the next one takes its place.
    if program.objectives[0].terms:
        run.bound(lower[0])


def _numbers(symbols: Sequence[clingo.Symbol]) -> Solution:
    return frozenset(symbol.number for symbol in symbols)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Asp

"""A loaded clingo solver as a source of cores, and the bounds that are rewritten with them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import clingo

from logicfit import Run, Stopped
from logicfit.compiling.program import Bound
from logicfit_backends.clingo_runs import TICK, start


@dataclass(eq=False)
class Session:
    """The `Incremental` of a solver whose atoms are the numbers up to `variables`."""

    solver: clingo.Control
    run: Run
    variables: int
    _refused: Sequence[int] = ()

    def solve(self, false: Sequence[int]) -> bool:
        refuted = self.refutes(false, 0)
        self.run.statistics["cores"] += refuted
        return not refuted

    def refutes(self, false: Sequence[int], conflicts: int) -> bool:
        core = self._core([-literal for literal in false], str(conflicts or "umax"))
        self._refused = core or ()
        return core is not None

    def core(self) -> Sequence[int]:
        core = self._refused
        return [-literal for literal in (self._traced(core) if len(core) > 1 else core)]

    def forbid(self, literals: Sequence[int]) -> None:
        with self.solver.backend() as rules:
            for literal in literals:
                rules.add_rule([], [literal])

    def at_least(self, count: int, literals: Sequence[int]) -> int:
        with self.solver.backend() as rules:
            rules.add_weight_rule([atom := self._atom()], count, [(v, 1) for v in literals])
        return atom

    def require(self, bound: Bound) -> None:
        terms = [(literal, min(weight, bound.limit + 1)) for weight, literal in bound.total.terms]
        with self.solver.backend() as rules:
            if bound.limit < 0:
                rules.add_rule([])
            elif bound.limit < bound.total.most:
                rules.add_weight_rule([], bound.limit + 1, terms)

    def _traced(self, core: Sequence[int]) -> list[int]:
        """A core of assumptions without its bystanders.

        clingo traces a core only from a conflict. Where propagation has already falsified an
        assumption, it blames all those before it too. So the last one is made again through a
        stand-in, which takes two steps to reach it and which propagation cannot falsify.
        """
        *others, last = core
        stand_in, step = self._atom(), self._atom()
        with self.solver.backend() as rules:
            rules.add_rule([stand_in, step], choice=True)
            rules.add_rule([], [stand_in, -step])
            rules.add_rule([], [stand_in, step, -last])
        traced = self._core([*others, stand_in], "umax") or core
        return [last if literal == stand_in else literal for literal in traced]

    def _atom(self) -> int:
        self.variables += 1
        return self.variables

    def _core(self, assumed: Sequence[int], budget: str) -> Sequence[int] | None:
        """Assumptions that cannot all hold. None where they can, or the budget runs out."""
        options: Any = self.solver.configuration
        options.solve.solve_limit = budget
        with start(self.solver, assumed) as handle:
            while not handle.wait(TICK):
                self.run.check()
            self.run.check()
            open_ = handle.model() is None
            core = handle.core() if open_ and handle.get().unsatisfiable else None
        options.solve.solve_limit = "umax"
        if open_ and core is None and budget == "umax":
            raise Stopped("solver")
        return core

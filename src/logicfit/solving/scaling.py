"""Sums whose weights are too large for a solver, made small enough without losing a solution."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from logicfit.compiling.program import Bound, Program, Sum


@dataclass(frozen=True)
class Scaling:
    """The greatest weight and the greatest total that a solver handles. None sets no limit."""

    max_weight: int | None
    max_total: int | None

    def divisor(self, total: Sum) -> int:
        """The least number by which the weights must be divided."""
        heaviest = max(total.terms, default=(0, 0))[0]
        pairs = (heaviest, self.max_weight), (total.most, self.max_total)
        return max([1, *(-(-size // limit) for size, limit in pairs if limit)])

    def fits(self, terms: Iterable[tuple[int, int]]) -> bool:
        """Whether the solver handles a function of any (weight, literal) pairs as it is."""
        return self.divisor(Sum.of(terms)[0]) == 1

    def needed(self, program: Program) -> bool:
        """Whether any sum of the program is too large."""
        return bool(self._wide(program))

    def relax(self, program: Program) -> Program:
        """The program with weights divided and rounded down, which can only admit more solutions.

        The variables of those sums are shown, so that no solution hides behind one that only the
        rounding admits.
        """
        weighed = {abs(literal) for total in self._wide(program) for _, literal in total.terms}
        return replace(
            program,
            bounds=tuple(Bound(self._coarse(t), n // self.divisor(t)) for t, n in program.bounds),
            objectives=tuple(map(self._coarse, program.objectives)),
            shown=tuple(sorted(weighed.union(program.shown))),
        )

    def _wide(self, program: Program) -> list[Sum]:
        sums = (*program.objectives, *(total for total, _ in program.bounds))
        return [total for total in sums if self.divisor(total) > 1]

    def _coarse(self, total: Sum) -> Sum:
        divisor = self.divisor(total)
        return Sum(tuple((w // divisor, literal) for w, literal in total.terms if w >= divisor))

"""The core-guided loop, over any solver that takes assumptions.

It asks for a solution in which no weighted literal is true. Each refusal comes with a core, which
raises the lower bound: see `Relaxation`. When no core is left, the bound is the optimum. The same
loop makes listing within a limit quick, since the limit has by then shrunk to the tolerance.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, NamedTuple, Protocol, TypeVar

from logicfit.compiling.program import Bound, Count
from logicfit.solving.relaxation import Relaxation


class Incremental(Protocol):
    """A solver that holds a program, takes additions, and solves under assumptions."""

    def solve(self, false: Sequence[int]) -> bool:
        """Whether all these literals can be false."""

    def refutes(self, false: Sequence[int], conflicts: int) -> bool:
        """Whether so many conflicts are enough to show that they cannot."""

    def core(self) -> Sequence[int]:
        """After a refusal: some of those literals that cannot all be false."""

    def forbid(self, literals: Sequence[int]) -> None:
        """Make these literals false from now on."""

    def at_least(self, count: int, literals: tuple[int, ...]) -> int:
        """A new literal that is true wherever at least `count` of these are."""


S = TypeVar("S", bound=Incremental)


class Effort(NamedTuple):
    """How much work goes into each core. Smaller cores make all later ones easier to find.

    Attributes:
        shrink_past: The length past which a core is minimized, with a solve for each literal.
        conflicts: The greatest budget of each such solve.
        exhaust: After so many cores in a row that needed only one true literal, it is no longer
            asked at once how many must be true.
    """

    shrink_past: int
    conflicts: int
    exhaust: int


LIGHT = Effort(shrink_past=12, conflicts=10, exhaust=0)
BRISK = Effort(shrink_past=1, conflicts=40, exhaust=4)
THOROUGH = Effort(shrink_past=3, conflicts=1500, exhaust=4)


@dataclass
class Descent(Generic[S]):
    """The search for the cores of one sum, among the solutions in which it keeps to `limit`.

    Several solvers may take steps on one descent in turns, and change turns during any solve.

    Attributes:
        limit: It may fall while the descent runs, as better solutions are found.
        solved: Called with the solver whenever that has a solution in a step's main solve.
        relaxing: Called with the solver just before a core changes the relaxation.
        done: Whether no core is left, or the lower bound has passed the limit.
    """

    relaxation: Relaxation
    limit: int
    effort: Effort
    solved: Callable[[S], None] = lambda solver: None
    relaxing: Callable[[S], None] = lambda solver: None
    done: bool = False
    _claimed: dict[S, list[int]] = field(default_factory=dict)
    _unexhausted: int = 0
    _relaxed: Counter[int] = field(default_factory=Counter)
    _hardened: set[int] = field(default_factory=set)

    def __post_init__(self) -> None:
        # Stratification: heavy literals come first, as their cores move the bound most.
        self._level = (max(self.relaxation.weights.values(), default=0) + 1) // 2
        self.done = self.relaxation.lower > self.limit

    def step(self, solver: S) -> None:
        """Find one core, or else go on to lighter literals."""
        relaxation, weights = self.relaxation, self.relaxation.weights
        # Hardening: a literal that would bring the sum past the limit is in no solution.
        slack = self.limit - relaxation.lower
        heavy = [v for v, weight in weights.items() if weight > slack and v not in self._hardened]
        solver.forbid(heavy)
        self._hardened.update(heavy)
        assumed, hardened = self._assumed(), len(self._hardened)
        if self._claimed:
            # Another solver is at work on a core, so this one looks for a disjoint one.
            assumed = list(set(assumed).difference(*self._claimed.values()))
        if not solver.solve(sorted(assumed, key=lambda literal: -weights[literal])):
            core = self._shrunk(solver.core(), solver)
            self._claimed.pop(solver, None)
            self._take(core, solver)
        else:
            self.solved(solver)
            if hardened == len(self._hardened) and set(assumed).issuperset(self._assumed()):
                self._widen(solver)
        self.done |= relaxation.lower > self.limit

    @property
    def _budget(self) -> int:
        """Small cores pay where many more are to come, so the budget follows the gap."""
        to_come = (self.limit - self.relaxation.lower) // max(self._level, 1)
        return min(self.effort.conflicts, 30 + 3 * to_come**2)

    def _assumed(self) -> list[int]:
        weights, level = self.relaxation.weights, self._level
        return [v for v, weight in weights.items() if weight >= level and v not in self._hardened]

    def _widen(self, solver: S) -> None:
        """Counts wait until the present literals have no core left, which keeps cores disjoint."""
        weights = self.relaxation.weights
        if self.relaxation.due:
            self.relaxation.charge(solver.at_least)
        elif lighter := [weight for weight in weights.values() if weight < self._level]:
            self._level = min((self._level + 1) // 2, max(lighter))
        else:
            self.done = True

    def _take(self, core: Sequence[int], solver: S) -> None:
        if self.done:
            return
        self.relaxing(solver)
        if not core:
            self.relaxation.lower = self.limit + 1
            return
        self._relaxed.update(core)
        count: Count | None = self.relaxation.relax(core)
        # Exhaustion: more than one of the core's literals may have to be true.
        self._unexhausted += 1
        while count and self._unexhausted <= self.effort.exhaust:
            second = solver.at_least(count.first, count.literals)
            if not solver.refutes([second], self._budget) or self.done:
                break
            self.relaxing(solver)
            count, self._unexhausted = self.relaxation.exhaust(count), 0

    def _shrunk(self, core: Sequence[int], solver: S) -> Sequence[int]:
        """The core without the literals that it can spare.

        Counts are tried first, as cores over counts are hard to build on. Then come the literals
        that are light and have been in few cores.
        """
        if len(core) <= self.effort.shrink_past:
            return core
        weights, counts, relaxed = self.relaxation.weights, self.relaxation.counts, self._relaxed
        needed: list[int] = []
        doubtful = sorted(core, key=lambda v: (v in counts, -weights.get(v, 0) * (1 + relaxed[v])))
        while doubtful and len(needed) + len(doubtful) > 1 and not self.done:
            self._claimed[solver] = [*needed, *doubtful]
            literal = doubtful.pop()
            if solver.refutes([*needed, *doubtful], self._budget):
                kept = set(solver.core())
                doubtful = [other for other in doubtful if other in kept]
            else:
                needed.append(literal)
        return [*needed, *doubtful]


def tighten(bound: Bound, solver: Incremental) -> Bound:
    """A bound with the same solutions and the least limit that cores give."""
    descent: Descent[Incremental] = Descent(Relaxation.of(bound.total), bound.limit, LIGHT)
    while not descent.done:
        descent.step(solver)
    return descent.relaxation.within(bound.limit, solver.at_least)

"""A sum rewritten by its unsatisfiable cores, as in the OLL algorithm for MaxSAT.

A *core* is a set of the sum's literals of which one must be true. Its least weight w is paid in any
case, so w moves from each of those literals into a lower bound. The sum stays the same if w is
charged again for a second true literal of the core, for a third, and so on. Each such charge is a
new literal, called a *count*, and it is made only once the one before it has been in a core.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from logicfit.compiling.program import Bound, Count, Origin, Solution, Sum

AtLeast = Callable[[int, tuple[int, ...]], int]
"""Gives a literal that is true wherever at least so many of these literals are."""


@dataclass
class Relaxation:
    """In every solution, the sum equals `lower`, plus the true `weights`, plus the counts to come.

    Attributes:
        weights: What is left of the weight of each literal, be it the sum's own or a count.
        counts: The literals of counts whose successors have not been made.
        due: The counts that have no literal yet.
        dormant: Counts that few solutions pay. They are due only once a solution does.
    """

    weights: dict[int, int]
    lower: int = 0
    counts: dict[int, Count] = field(default_factory=dict)
    due: list[Count] = field(default_factory=list)
    dormant: list[Count] = field(default_factory=list)

    @staticmethod
    def of(total: Sum, origin: Origin | None = None) -> Relaxation:
        """A sum before any core is known, with the counts that a program's origin sees in it."""
        counts, rest = origin.counts(total) if origin else ((), total.terms)
        plain, constant = Sum.of(rest)
        return Relaxation(
            {literal: weight for weight, literal in plain.terms},
            constant,
            due=[count for count in counts if count.first == 1],
            dormant=[count for count in counts if count.first > 1],
        )

    def copy(self) -> Relaxation:
        return Relaxation(
            dict(self.weights), self.lower, dict(self.counts), list(self.due), list(self.dormant)
        )

    def wake(self, solution: Solution) -> None:
        """Make the dormant counts due that a solution pays. They count plain variables."""
        paid = [c for c in self.dormant if len(solution.intersection(c.literals)) >= c.first]
        self.due += paid
        self.dormant = [count for count in self.dormant if count not in paid]

    def relax(self, core: Sequence[int]) -> Count | None:
        """Move a core's least weight into the lower bound, and give its first count, if any."""
        if not (least := min(self.weights.get(literal, 0) for literal in core)):
            return None
        self.lower += least
        for literal in core:
            self.weights[literal] -= least
            if not self.weights[literal]:
                del self.weights[literal]
            if count := self.counts.pop(literal, None):
                self._owe(count._replace(first=count.first + 1))
        return self._owe(Count(tuple(sorted(core, key=abs)), 2, least))

    def exhaust(self, count: Count) -> Count | None:
        """Pay a due count that is true in every solution, and give its successor, if any."""
        if count not in self.due:
            return None
        self.due.remove(count)
        self.lower += count.weight
        return self._owe(count._replace(first=count.first + 1))

    def charge(self, at_least: AtLeast) -> None:
        """Give each due count its literal."""
        for count in self.due:
            literal = at_least(count.first, count.literals)
            self.weights[literal] = count.weight
            self.counts[literal] = count
        self.due.clear()

    def within(self, limit: int, at_least: AtLeast) -> Bound:
        """A bound that holds exactly where the sum keeps to a limit."""
        self.due, self.dormant = self.due + self.dormant, []
        self.charge(at_least)
        slack = limit - self.lower
        terms = [(weight, literal) for literal, weight in self.weights.items()]
        # The counts to come, as far as the slack can reach. The last one passes it.
        for core, true, weight in self.counts.values():
            further = range(true + 1, len(core) + 1)[: max(slack, 0) // weight]
            terms += [(weight, at_least(more, core)) for more in further]
        return Bound(Sum(tuple(terms)), slack)

    def _owe(self, count: Count) -> Count | None:
        if count.first > len(count.literals):
            return None
        self.due.append(count)
        return count

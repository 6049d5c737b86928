"""A growing set of clauses, with the encodings of counts and bounds that the search adds to it."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from logicfit import Bound, Program, to_cnf
from logicfit.compiling.cnf import without_definitions
from logicfit.compiling.elimination import forbid_unfounded
from logicfit.compiling.program import Builder, Clause, Support

_GROWTH = 4
"""The most that foundedness may multiply the variables by."""

_LEVELS = 64
"""The most values that a bound's totalizer tells apart. Its clauses grow with the square."""


@dataclass
class Formula:
    """Clauses that are only ever added to, so that any number of solvers can follow them.

    Attributes:
        lifted: Each clause that holds for the present question alone has this literal too, and
            solvers assume it false. Making it true lifts them all.
        supports: Those of the program that have not yet been turned into clauses.
    """

    variables: int
    clauses: list[Clause]
    supports: Sequence[Support] = ()
    lifted: int = 0
    _counts: dict[tuple[int, ...], list[int]] = field(default_factory=dict)

    def copy(self) -> Formula:
        counts = {literals: list(outputs) for literals, outputs in self._counts.items()}
        return replace(self, clauses=list(self.clauses), _counts=counts)

    def variable(self) -> int:
        self.variables += 1
        return self.variables

    def add_foundedness(self, check: Callable[[], None]) -> None:
        """Add, once, the clauses against loops that only explain themselves."""
        if self.supports:
            builder = Builder(self.variables)
            forbid_unfounded(builder, self.supports, check, _GROWTH * self.variables)
            self.clauses += without_definitions(builder.build((), ())).clauses
            self.variables, self.supports = builder.variables, ()

    def begin_question(self) -> None:
        """Lift the last question's clauses."""
        if self.lifted:
            self.clauses.append((self.lifted,))
        self.lifted = self.variable()

    def demand(self, clauses: Iterable[Sequence[int]]) -> None:
        """Add clauses for the present question."""
        self.clauses += [(*clause, self.lifted) for clause in clauses]

    def at_least(self, count: int, literals: tuple[int, ...]) -> int:
        """A new literal that is true wherever at least `count` of these are."""
        # Two cores can have the same literals, and their counts are still charged apart.
        own = self.variable()
        if count == len(literals):
            self.clauses.append((own, *(-literal for literal in literals)))
            return own
        shared = self._output(count, literals)
        self.clauses += [(own, -shared), (-own, shared)]
        return own

    def _output(self, count: int, literals: tuple[int, ...]) -> int:
        """An output of the literals' totalizer, which is built only as far as it is asked for."""
        if len(literals) == 1:
            return literals[0]
        outputs = self._counts.setdefault(literals, [])
        left, right = literals[: len(literals) // 2], literals[len(literals) // 2 :]
        while (total := len(outputs) + 1) <= count:
            outputs.append(self.variable())
            for share in range(max(0, total - len(right)), min(total, len(left)) + 1):
                halves = (share, left), (total - share, right)
                self.clauses.append((outputs[-1], *(-self._output(*h) for h in halves if h[0])))
        return outputs[count - 1]

    def require(self, bound: Bound) -> None:
        """Add a bound for the present question."""
        total, limit = bound
        if limit < 0:
            self.demand([()])
            return
        self.demand([(-literal,) for weight, literal in total.terms if weight > limit])
        terms = [term for term in total.terms if term[0] <= limit]
        excess = sum(weight for weight, _ in terms) - limit
        if excess <= 0:
            return
        if all(weight >= excess for weight, _ in terms):
            self.demand([[-literal for _, literal in terms]])
            return
        divisor = limit // _LEVELS + 1
        if coarse := sorted((w // divisor, literal) for w, literal in terms if w >= divisor):
            self._sums(coarse, limit // divisor)
        if divisor > 1:
            # The totalizer rounds weights down, so it only propagates. An adder is exact.
            exact = to_cnf(Program(self.variables, bounds=(bound,)))
            self.variables = exact.variables
            self.demand(exact.clauses)

    def _sums(self, terms: Sequence[tuple[int, int]], limit: int) -> dict[int, int]:
        """A generalized totalizer: for each sum of some terms, a literal that they make true."""
        if len(terms) == 1:
            return dict(terms)
        left = self._sums(terms[: len(terms) // 2], limit)
        right = self._sums(terms[len(terms) // 2 :], limit)
        sums: dict[int, int] = {}
        clauses = []
        for first, one in [(0, 0), *left.items()]:
            for second, other in [(0, 0), *right.items()]:
                unless = [-literal for literal in (one, other) if literal]
                if (total := first + second) > limit:
                    clauses.append(unless)
                elif total:
                    sums[total] = sums.get(total) or self.variable()
                    clauses.append([*unless, sums[total]])
        self.demand(clauses)
        return sums

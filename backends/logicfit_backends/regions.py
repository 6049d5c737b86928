"""Listing solutions with a solver that gives one at a time and starts afresh for each.

Excluding each solution in turn would repeat the whole search every time. But the solutions
agree on nearly all variables. With those fixed, unit propagation leaves a small problem, and the
whole one is needed only to ask whether some solution differs on them.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from logicfit import Program, Solution, Sum
from logicfit.compiling.program import Bound, Clause, holds
from logicfit.solving.checking import within_bounds

Finder = Callable[[Program], Solution | None]
"""Gives a solution of a program that has only clauses and bounds. None means that there is none.

While any variable is shown it may give a *near miss* instead, which breaks a bound.
"""


@dataclass(frozen=True)
class Region:
    """A part of a program's solutions.

    Attributes:
        program: Clauses and bounds that mention no fixed variable. If it has an empty clause,
            that is its only one.
        true: The fixed variables that are true.
    """

    program: Program
    true: Solution = frozenset()

    @property
    def empty(self) -> bool:
        """Whether propagation alone shows that there is no solution."""
        return self.program.clauses == ((),)

    def narrowed(self, literals: Iterable[int] = (), clauses: Iterable[Clause] = ()) -> Region:
        """The part where these literals and clauses on open variables hold, after propagation."""
        program = self.program
        kept, bounds = [*program.clauses, *clauses], list(program.bounds)
        true: set[int] = set()
        fresh = set(literals)
        while True:
            false = {-literal for literal in fresh}
            true |= fresh
            kept = [
                c if false.isdisjoint(c) else tuple([v for v in c if v not in false])
                for c in kept
                if fresh.isdisjoint(c)
            ]
            bounds = [b for bound in bounds if (b := _rest_of(bound, fresh, false))]
            if not (fresh.isdisjoint(false) and all(kept) and all(n >= 0 for _, n in bounds)):
                return Region(Program(program.variables, clauses=((),)))
            fresh = {clause[0] for clause in kept if len(clause) == 1}
            fresh.update(-v for total, n in bounds for weight, v in total.terms if weight > n)
            if not fresh:
                break
        fixed = {abs(literal) for literal in true}
        rest = replace(
            program,
            clauses=tuple(kept),
            bounds=tuple(bounds),
            objectives=tuple(
                Sum(tuple(term for term in objective.terms if abs(term[1]) not in fixed))
                for objective in program.objectives
            ),
            shown=tuple(variable for variable in program.shown if variable not in fixed),
        )
        return Region(rest, self.true | (true & fixed))

    def find(self, finder: Finder, *clauses: Clause) -> Solution | None:
        """The finder's answer on the open variables, with these further clauses."""
        if self.empty or not all(clauses):
            return None
        return finder(replace(self.program, clauses=(*self.program.clauses, *clauses)))

    def settle(self, found: Solution, finder: Finder) -> Iterator[Solution]:
        """A whole solution that shows what a finder's answer shows, if there is one."""
        if within_bounds(self.program, found):
            yield found | self.true
        else:
            alike = self.narrowed(-literal for literal in self.program.nogood(found))
            if (other := alike.find(finder)) is not None:
                yield other | alike.true


def _rest_of(bound: Bound, true: set[int], false: set[int]) -> Bound | None:
    """A bound on the literals that stay open. None if they cannot break it."""
    terms, limit, most = [], bound.limit, 0
    for term in bound.total.terms:
        weight, literal = term
        if literal in true:
            limit -= weight
        elif literal not in false:
            terms.append(term)
            most += weight
    return Bound(Sum(tuple(terms)), limit) if most > limit else None


def solutions(region: Region, finder: Finder, known: Solution | None = None) -> Iterator[Solution]:
    """One solution for each assignment of the shown variables but that of `known`, if given."""
    program = region.program
    weighed = {abs(v) for objective in program.objectives[:1] for _, v in objective.terms}
    # Once the first objective's variables are fixed the hard part is over, so only they are
    # worth a search of the whole program. A stack, because regions can nest very deeply.
    stack = [_walk(region, known, [v for v in program.shown if v in weighed], finder)]
    while stack:
        step = next(stack[-1], None)
        if step is None:
            stack.pop()
        elif isinstance(step, _Part):
            stack.append(_walk(step.region, step.known, step.region.program.shown, finder))
        else:
            yield step


class _Part(NamedTuple):
    """A region that is still to list, and perhaps one assignment in it that is accounted for."""

    region: Region
    known: Solution | None


def _walk(
    region: Region, known: Solution | None, keys: Iterable[int], finder: Finder
) -> Iterator[Solution | _Part]:
    """Solutions of a region, and the parts of it that hold all its others.

    `agreed` holds the literals on `keys` that all answers so far share. Each time round, all
    solutions that have them are accounted for, so one clause excludes them all.
    """
    if known is None:
        if (known := region.find(finder)) is None:
            return
        yield from region.settle(known, finder)
    shown = region.program.shown
    agreed = [variable if variable in known else -variable for variable in keys]
    if len(agreed) < len(shown):
        yield _part(region, region.narrowed(agreed), known)
    while (found := region.find(finder, outside := tuple(-v for v in agreed))) is not None:
        yield from region.settle(found, finder)
        agreed = [literal for literal in agreed if holds(literal, found)]
        if len(agreed) + 1 < len(shown):
            yield _part(region, region.narrowed(agreed, [outside]), found)


def _part(whole: Region, part: Region, known: Solution) -> _Part:
    """Propagating the bounds may have shut a near miss out of the part that was built round it."""
    fixed = set(whole.program.shown).difference(part.program.shown)
    return _Part(part, known if fixed & known == fixed & part.true else None)

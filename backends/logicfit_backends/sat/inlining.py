"""Clauses for a program, without the variables of the ANDs that nothing but clauses reads.

A SAT solver gives every variable a value in every solve. Most of a learning problem's variables are
such ANDs, so each of the search's thousands of solves is quicker without them.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Set
from itertools import chain, product
from math import prod

from logicfit import Program
from logicfit.compiling.program import Clause

_MOST_CLAUSES = 16
"""The most clauses that one is multiplied out into."""


def inlined(program: Program, kept: Set[int]) -> tuple[list[Clause], set[int]]:
    """Clauses for a program's clauses and definitions, and the variables that lose their meaning.

    On all other variables, the solutions stay the same. Those include the decisions and `kept`.
    """
    ands = {v: literals for v, operator, literals in program.definitions if operator == "and"}
    supports = ((literal, *chain(*reasons)) for literal, reasons in program.supports)
    read = set(map(abs, chain(*ands.values(), *supports)))
    lost = {v for v in ands.keys() - read - kept if v > program.decisions}
    bodies = {variable: ands[variable] for variable in lost}
    untouched = lost.union([-variable for variable in lost]).isdisjoint
    defining = (d.clauses() for d in program.definitions if d.variable not in lost)
    clauses: list[Clause] = []
    standing: set[int] = set()
    for clause in chain(program.clauses, *defining):
        if untouched(clause):
            clauses.append(clause)
        else:
            clauses += _rewritten(clause, bodies, standing)
    # A variable that is left only ever satisfies clauses, so half of its definition is enough.
    clauses += [(-variable, literal) for variable in sorted(standing) for literal in ands[variable]]
    clauses += [(-variable,) for variable in sorted(lost - standing)]
    return clauses, lost


def _rewritten(
    clause: Clause, bodies: Mapping[int, Clause], standing: set[int]
) -> Iterable[Clause]:
    """A clause with these ANDs written out. Those that would take too much go into `standing`."""
    rest: list[int] = []
    ands: list[int] = []
    for literal in clause:
        if literal in bodies:
            ands.append(literal)
        elif -literal in bodies:
            rest += [-part for part in bodies[-literal]]
        else:
            rest.append(literal)
    if ands and prod([len(bodies[variable]) for variable in ands]) > _MOST_CLAUSES:
        standing.update(ands)
        return [(*rest, *ands)]
    return [(*rest, *parts) for parts in product(*map(bodies.__getitem__, ands))]

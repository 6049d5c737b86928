"""When the implied constraints are worth their size to a solver that learns clauses."""

from __future__ import annotations

from logicfit import Program, Run

_CLAUSES_A_VARIABLE = 3
"""They pay only where the program has this many clauses for each variable that they add. With
fewer, as with many conditions on a small network, they slow each conflict more than they save."""


def tightened_if_worthwhile(program: Program, run: Run) -> Program:
    """The program with its implied constraints, unless those are large beside it."""
    tightened = program.tightened(run.check)
    clauses = len(program.clauses) + sum(len(d.literals) + 1 for d in program.definitions)
    added = tightened.variables - program.variables
    return tightened if _CLAUSES_A_VARIABLE * added <= clauses else program

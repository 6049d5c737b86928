"""When the implied constraints are worth their size to a solver that learns clauses."""

from __future__ import annotations

from logicfit import Program, Run

_GROWTH = 3
"""Past this many times the variables, they slow each conflict by more than they save conflicts."""


def tightened_if_worthwhile(program: Program, run: Run) -> Program:
    """The program with its implied constraints, unless they would make it several times larger."""
    tightened = program.tightened(run.check)
    return tightened if tightened.variables <= _GROWTH * program.variables else program

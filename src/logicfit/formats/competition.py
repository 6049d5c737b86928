"""A Program as input for a MaxSAT or pseudo-Boolean solver. `solver_output` reads the answer."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import partial

from logicfit.compiling.cnf import to_cnf, without_arcs
from logicfit.compiling.linear import combined, weighted_terms
from logicfit.compiling.program import Program, Sum
from logicfit.formats.lp import streamed_rows
from logicfit.formats.opb import opb_lines
from logicfit.formats.wcnf import old_wcnf_lines, wcnf_lines

COMPETITION_FORMATS = {"wcnf": "WCNF", "wcnf-old": "WCNF as before 2022", "opb": "OPB"}


def competition_lines(
    format: str, program: Program, objectives: Sequence[Sum], comments: Iterable[str] = ()
) -> Iterator[str]:
    """The file in which a solution's cost is the value of `combined(objectives)`."""
    if format == "opb":
        plain = without_arcs(program)
        return opb_lines(
            plain.variables, partial(streamed_rows, plain), combined(objectives), comments
        )
    plain = to_cnf(program)
    variables, clauses = plain.variables, plain.clauses
    if not (clauses and all(clauses)):
        # Not every solver reads an empty clause, or a file with no clause.
        variables += 1
        clauses = ((variables,), *(clause or (-variables,) for clause in clauses))
    if format == "wcnf":
        return wcnf_lines(clauses, weighted_terms(objectives), comments)
    return old_wcnf_lines(variables, clauses, weighted_terms(objectives), comments)

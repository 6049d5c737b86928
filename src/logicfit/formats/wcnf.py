"""Weighted MaxSAT, in the WCNF format that the MaxSAT Evaluation has used since 2022."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from logicfit.compiling.program import Clause

MAX_COST = 2**63 - 1
"""The format's limit on a weight, which also keeps their total within its limit."""


def wcnf_lines(
    clauses: Iterable[Clause], cost: Iterable[tuple[int, int]], comments: Iterable[str]
) -> Iterator[str]:
    """The clauses as hard ones, and a soft one against each (weight, literal) of the cost."""
    yield from (f"c {comment}" for comment in comments)
    yield from (" ".join(map(str, ("h", *clause, 0))) for clause in clauses)
    yield from (f"{weight} {-literal} 0" for weight, literal in cost)

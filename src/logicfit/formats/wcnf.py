"""Weighted MaxSAT, in the two WCNF formats of the MaxSAT Evaluation: since 2022, and before."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from logicfit.compiling.program import Clause

MAX_COST = 2**63 - 2
"""The formats' limit on the total weight, less 1 for the older one's weight of a hard clause."""

Cost = Sequence[tuple[int, int]]
"""Pairs of a weight and the literal that incurs it."""


def wcnf_lines(clauses: Iterable[Clause], cost: Cost, comments: Iterable[str]) -> Iterator[str]:
    """The clauses as hard ones, and a soft one against each literal of the cost."""
    yield from (f"c {comment}" for comment in comments)
    yield from _clause_lines("h", clauses, cost)


def old_wcnf_lines(
    variables: int, clauses: Sequence[Clause], cost: Cost, comments: Iterable[str]
) -> Iterator[str]:
    """The same with a header, and with a weight above the whole cost in place of `h`."""
    top = 1 + sum(weight for weight, _ in cost)
    yield from (f"c {comment}" for comment in comments)
    yield f"p wcnf {variables} {len(clauses) + len(cost)} {top}"
    yield from _clause_lines(top, clauses, cost)


def _clause_lines(hard: str | int, clauses: Iterable[Clause], cost: Cost) -> Iterator[str]:
    yield from (" ".join(map(str, (hard, *clause, 0))) for clause in clauses)
    yield from (f"{weight} {-literal} 0" for weight, literal in cost)

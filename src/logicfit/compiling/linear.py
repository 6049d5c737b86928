"""A Program as a 0-1 linear program, for any ILP solver or file format."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from logicfit.compiling.cnf import without_arcs, without_definitions
from logicfit.compiling.program import Bound, Clause, Program, Sum, by_variable

Terms = tuple[tuple[int, int], ...]
"""Pairs of a non-zero coefficient and a variable. No variable comes twice."""


class Expression(NamedTuple):
    """A linear function of the variables."""

    terms: Terms
    constant: int


class Row(NamedTuple):
    """The constraint `terms >= least`. A row with no terms cannot be satisfied."""

    terms: Terms
    least: int


@dataclass(frozen=True)
class Linear:
    """Rows over binary variables that are numbered from 1. A variable may be in no row."""

    variables: int
    rows: tuple[Row, ...]


def to_linear(program: Program) -> Linear:
    """Rows with the program's solutions. Its variables keep their numbers, and new ones follow."""
    plain = without_definitions(without_arcs(program))
    return Linear(plain.variables, tuple(rows(plain)))


def rows(plain: Program) -> Iterator[Row]:
    """A program's clauses and bounds, each once, except those that always hold."""
    clauses, bounds = dict.fromkeys(plain.clauses), dict.fromkeys(plain.bounds)
    return filter(_can_fail, chain(map(_clause_row, clauses), map(_bound_row, bounds)))


def expression(terms: Iterable[tuple[int, int]]) -> Expression:
    """Any (weight, literal) pairs, such as a Sum's terms, with 1 - v for each literal -v."""
    coefficients, constant = by_variable(terms)
    return Expression(tuple((c, v) for v, c in coefficients.items() if c), constant)


def _clause_row(clause: Clause) -> Row:
    if len(set(map(abs, clause))) < len(clause):
        terms, constant = expression((1, literal) for literal in dict.fromkeys(clause))
        return Row(terms, 1 - constant)
    # The usual case, several times as fast.
    terms = tuple([(1, literal) if literal > 0 else (-1, -literal) for literal in clause])
    return Row(terms, 1 - len([literal for literal in clause if literal < 0]))


def _bound_row(bound: Bound) -> Row:
    terms, constant = expression((-weight, literal) for weight, literal in bound.total.terms)
    return Row(terms, -bound.limit - constant)


def _can_fail(row: Row) -> bool:
    """Whether some assignment of 0 and 1 breaks the row."""
    return sum([c for c, _ in row.terms if c < 0]) < row.least


def combined(objectives: Sequence[Sum]) -> Expression:
    """One function that ranks solutions as the objectives do in turn.

    A unit of each objective outweighs all of the later ones together, so coefficients grow fast.
    """
    return expression(weighted_terms(objectives))


def weighted_terms(objectives: Sequence[Sum]) -> list[tuple[int, int]]:
    """That function as (weight, literal) pairs. With no constant, a variable may recur."""
    terms: list[tuple[int, int]] = []
    scale = 1
    for objective in reversed(objectives):
        terms += [(scale * weight, literal) for weight, literal in objective.terms]
        scale *= objective.most + 1
    return terms

"""Boolean rules as prior knowledge: their literals are edges, and their AND terms are gates."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Literal, TypeAlias

from logicfit.errors import InputError
from logicfit.formats.edges import is_gate
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network

MAX_TERMS = 10_000
MAX_GATES = 200_000


@dataclass(frozen=True, eq=False)
class Operation:
    """An operator and its operands. An empty AND is true, and an empty OR is false."""

    operator: Literal["and", "or", "not"]
    operands: tuple[Formula, ...] = ()


Formula: TypeAlias = str | Operation
Rule: TypeAlias = tuple[str, str, Formula]
"""Where in its file a rule stands, its target, and its formula."""

TRUE, FALSE = Operation("and"), Operation("or")


def negation(formula: Formula) -> Formula:
    return Operation("not", (formula,))


def joined(operator: Literal["and", "or"], operands: Iterable[Formula]) -> Formula:
    """The AND or the OR of some formulas. A chain of one operator stays flat, however long."""
    flat: list[Formula] = []
    for operand in operands:
        if isinstance(operand, Operation) and operand.operator == operator:
            flat += operand.operands
        else:
            flat.append(operand)
    return flat[0] if len(flat) == 1 else Operation(operator, tuple(flat))


def network_of(rules: Iterable[Rule], nodes: Iterable[str] = ()) -> Network:
    """The network that holds these rules."""
    names, edges, gates = set(nodes), set[Edge](), set[Gate]()
    for place, target, formula in rules:
        try:
            terms = _terms(formula)
        except InputError as error:
            raise InputError(f"{place}: the rule for {target} {error}") from None
        names.add(target)
        # `EGF, EGF` is how these formats mark an input. It is no claim of feedback.
        if terms == {frozenset([Input(target, 1)])}:
            continue
        for term in terms:
            edges.update(Edge(source, sign, target) for source, sign in term)
            if is_gate(target, term):
                gates.add(Gate(target, tuple(sorted(term))))
        if len(gates) > MAX_GATES:
            raise InputError(f"{place}: the rules pass the limit of {MAX_GATES:,} AND gates")
    return Network(tuple(edges), tuple(names), tuple(gates))


def _terms(whole: Formula) -> set[frozenset[Input]]:
    """The formula as an OR of ANDs."""

    @cache
    def expand(formula: Formula, sign: int) -> set[frozenset[Input]]:
        if isinstance(formula, str):
            return {frozenset([Input(formula, sign)])}
        if formula.operator == "not":
            return expand(formula.operands[0], -sign)
        is_or = (formula.operator == "or") == (sign > 0)
        terms: set[frozenset[Input]] = set() if is_or else {frozenset()}
        for operand in formula.operands:
            more = expand(operand, sign)
            if (len(terms) + len(more) if is_or else len(terms) * len(more)) > MAX_TERMS:
                raise InputError(f"expands past the limit of {MAX_TERMS:,} AND terms")
            if is_or:
                terms |= more
            else:
                terms = {a | b for a in terms for b in more if not any((n, -s) in a for n, s in b)}
        return terms

    return expand(whole, 1)

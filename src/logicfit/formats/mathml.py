"""The MathML of an SBML-qual transition, as a Boolean formula."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import reduce
from xml.etree.ElementTree import Element

from logicfit.errors import InputError
from logicfit.formats.formulas import FALSE, TRUE, Formula, Operation, joined, negation
from logicfit.messages import quoted

_RELATIONS = {
    "eq": operator.eq,
    "neq": operator.ne,
    "geq": operator.ge,
    "gt": operator.gt,
    "leq": operator.le,
    "lt": operator.lt,
}


def read_math(math: Element, names: Mapping[str, str], thresholds: Mapping[str, str]) -> Formula:
    """The formula of an element, given each species' node and each input's threshold by id."""
    done: dict[Element, Formula] = {}

    def formula(element: Element) -> Formula:
        if element in done:
            return done.pop(element)
        if element.tag in ("true", "false"):
            return TRUE if element.tag == "true" else FALSE
        if element.tag == "ci" and _text(element) in names:
            return names[_text(element)]
        found = f"<{element.tag}> {_text(element)}"
        raise InputError(f"{found} is not a Boolean function of the species")

    # Innermost first, with no recursion, since a long OR is often written as nested pairs.
    for element in reversed(list(math.iter("apply"))):
        if _is_comparison(element):
            off, on, species = _outcomes(element, names, thresholds)
            literal = names[species] if on else negation(names[species])
            done[element] = literal if on != off else TRUE if on else FALSE
        elif len(element):
            done[element] = _applied(element, formula)
    return formula(math)


def above_one(math: Element, names: Mapping[str, str], thresholds: Mapping[str, str]) -> set[str]:
    """The species that a comparison tests for a level above 1, as it does not tell 0 from 1."""
    outcomes = (_outcomes(e, names, thresholds) for e in math.iter("apply") if _is_comparison(e))
    return {species for off, on, species in outcomes if off == on}


def read_level(text: str) -> float:
    """The number of a level."""
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{quoted(text)} is neither a species nor a level") from None


def _applied(element: Element, formula: Callable[[Element], Formula]) -> Formula:
    head, *arguments = element
    operands = tuple(map(formula, arguments))
    match head.tag, operands:
        case "apply", ():
            # CellNOptR wraps a rule of one input in an <apply> with no operator.
            return formula(head)
        case "and", _:
            return joined("and", operands)
        case "or", _:
            return joined("or", operands)
        case "xor", _:
            return reduce(_exclusive, operands, FALSE)
        case "not", (operand,):
            return negation(operand)
        case "implies", (premise, conclusion):
            return Operation("or", (negation(premise), conclusion))
    raise InputError(f"<{head.tag}> with {len(operands)} operands is not a Boolean function")


def _text(element: Element) -> str:
    return (element.text or "").strip()


def _exclusive(a: Formula, b: Formula) -> Operation:
    return Operation("or", (Operation("and", (a, negation(b))), Operation("and", (negation(a), b))))


def _is_comparison(element: Element) -> bool:
    return len(element) == 3 and element[0].tag in _RELATIONS


def _outcomes(
    comparison: Element, names: Mapping[str, str], thresholds: Mapping[str, str]
) -> tuple[bool, bool, str]:
    """Whether a comparison holds where its species is 0 and where it is 1, and that species."""
    relation, sides = comparison[0].tag, list(map(_text, comparison[1:]))
    species = [side for side in sides if side in names]
    if len(species) != 1:
        raise InputError(f"<{relation}> must compare a species with a level: {', '.join(sides)}")
    off, on = (
        _RELATIONS[relation](
            *(v if s in names else read_level(thresholds.get(s, s)) for s in sides)
        )
        for v in (0, 1)
    )
    return off, on, species[0]

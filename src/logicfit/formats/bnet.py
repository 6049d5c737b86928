"""BoolNet's format, with a rule a line: `erk, mek & !ph`."""

from __future__ import annotations

import re
from collections.abc import Iterator

from logicfit.errors import InputError
from logicfit.formats.common.reading import File, read_lines
from logicfit.formats.common.validation import valid_name
from logicfit.formats.formulas import FALSE, TRUE, Formula, Operation, Rule, negation, network_of
from logicfit.messages import quoted
from logicfit.values.network import Network

_NAME = re.compile(r"""[^\s&|!~(),;^=*<>"]+""")
_TOKEN = re.compile(rf"&&?|\|\|?|{_NAME.pattern}|\S")
_HEADER = re.compile(r"targets\s*,\s*(factors|functions)\b.*", re.IGNORECASE)
_OPERATORS = {"&&": "&", "and": "&", "||": "|", "or": "|", "~": "!", "not": "!"}
_CONSTANTS = {"1": TRUE, "true": TRUE, "0": FALSE, "false": FALSE}


def read_bnet(file: File) -> Network:
    """Read the edges and AND gates of a .bnet file's rules."""
    return network_of(_rules(file))


def _rules(file: File) -> Iterator[Rule]:
    for number, line in enumerate(read_lines(file), 1):
        text = line.partition("#")[0].strip()
        if not text or _HEADER.fullmatch(text):
            continue
        place = f"{file.name}, line {number}"
        # A third field is the rule's probability. Each alternative is prior knowledge.
        rule = re.fullmatch(rf"({_NAME.pattern})\s*,([^,]+)(?:,[\s\d.]*)?", text)
        try:
            if rule is None:
                raise InputError(f"expected a target, a comma and a rule, and found {quoted(text)}")
            words = _TOKEN.findall(rule[2])
            tokens = ["", *(_OPERATORS.get(word.lower(), word) for word in reversed(words))]
            formula = _disjunction(tokens)
            if tokens[-1]:
                raise InputError(f"expected & or | before {quoted(tokens[-1])}")
            yield place, valid_name(rule[1]), formula
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _disjunction(tokens: list[str]) -> Formula:
    """Parse from the top of a stack of tokens, whose bottom is an empty one."""
    terms = [[_operand(tokens)]]
    while tokens[-1] in ("&", "|"):
        if tokens.pop() == "|":
            terms.append([])
        terms[-1].append(_operand(tokens))
    return Operation("or", tuple(Operation("and", tuple(term)) for term in terms))


def _operand(tokens: list[str]) -> Formula:
    token = tokens.pop()
    if token == "!":
        return negation(_operand(tokens))
    if token == "(":
        inner = _disjunction(tokens)
        if tokens.pop() != ")":
            raise InputError("a bracket is left open")
        return inner
    if not _NAME.fullmatch(token):
        raise InputError(f"expected a name, and found {quoted(token) if token else 'the end'}")
    return _CONSTANTS.get(token.lower()) or valid_name(token)

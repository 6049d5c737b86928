"""BoolNet's rules, read and written: `erk, mek & !ph`. BooleanNet's are read too."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from logicfit.errors import InputError
from logicfit.formats.common.validation import valid_name
from logicfit.formats.formulas import FALSE, TRUE, Formula, Rule, joined, negation, network_of
from logicfit.messages import quoted
from logicfit.values.model import Gate
from logicfit.values.network import Network

MAX_DEPTH = 10_000

_NAME = re.compile(r"""[^\s&|!~(),;^=*<>"]+""")
_TOKEN = re.compile(rf"&&?|\|\|?|{_NAME.pattern}|\S")
_HEADER = re.compile(r"targets\s*,\s*(factors|functions)\b.*", re.IGNORECASE)
# A third field is the rule's probability. Each alternative is prior knowledge.
_BOOLNET = re.compile(rf"({_NAME.pattern})\s*,([^,]+)(?:,[\s\d.]*)?")
# A number before the target is the rule's rank in the order of updates. The star may be left out.
_BOOLEANNET = re.compile(rf"(?:\d+\s*:\s*)?({_NAME.pattern})\s*\*?\s*=(.+)")
_INITIAL_VALUE = re.compile(r"[^*]+=\s*(true|false|random|0|1)", re.IGNORECASE)
_EXTENDED = re.compile(
    r"\b(?:all|any|maj|sumgt|sumlt|sumis|timeis|timegt|timelt)\s*[(\[]|\[\s*-[^\[\]]{0,20}\]"
)
_OPERATORS = {"&&": "&", "and": "&", "||": "|", "or": "|", "~": "!", "not": "!"}
_CONSTANTS = {"1": TRUE, "true": TRUE, "0": FALSE, "false": FALSE}


def read_bnet(name: str, lines: Iterable[str]) -> Network:
    """Read the edges and AND gates of a file's rules."""
    return network_of(_rules(name, lines))


def _rules(name: str, lines: Iterable[str]) -> Iterator[Rule]:
    for number, line in enumerate(lines, 1):
        text = line.partition("#")[0].strip()
        if not text or _HEADER.fullmatch(text) or _INITIAL_VALUE.fullmatch(text):
            continue
        place = f"{name}, line {number}"
        try:
            if construct := _EXTENDED.search(text):
                raise InputError(
                    f"{quoted(construct[0])} is of BoolNet's extended or temporal syntax, which is"
                    " not read. Write the rule with names, &, | and ! alone"
                )
            if (rule := _BOOLNET.fullmatch(text) or _BOOLEANNET.fullmatch(text)) is None:
                raise InputError(f"expected a target, a comma and a rule, and found {quoted(text)}")
            yield place, valid_name(rule[1]), _parse(rule[2])
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


class _Bracket:
    """An open bracket: the ANDs that it ORs so far, and whether its next operand is negated."""

    def __init__(self) -> None:
        self.terms: list[list[Formula]] = [[]]
        self.negated = False

    def add(self, operand: Formula) -> None:
        self.terms[-1].append(negation(operand) if self.negated else operand)
        self.negated = False

    def close(self) -> Formula:
        return joined("or", (joined("and", term) for term in self.terms))


def _parse(rule: str) -> Formula:
    """Parse with a stack, since programs write a long OR with a bracket for each of its terms."""
    stack, wants_operand = [_Bracket()], True
    for word in _TOKEN.findall(rule):
        token = _OPERATORS.get(word.lower(), word)
        if wants_operand and token == "!":
            stack[-1].negated ^= True
        elif wants_operand and token == "(":
            stack.append(_Bracket())
            if len(stack) > MAX_DEPTH:
                raise InputError(f"the rule is nested too deeply, past {MAX_DEPTH:,} brackets")
        elif wants_operand:
            if not _NAME.fullmatch(token):
                raise InputError(f"expected a name, and found {quoted(token)}")
            stack[-1].add(_CONSTANTS.get(token.lower()) or valid_name(token))
            wants_operand = False
        elif token == ")" and len(stack) > 1:
            inner = stack.pop().close()
            stack[-1].add(inner)
        elif token in ("&", "|"):
            if token == "|":
                stack[-1].terms.append([])
            wants_operand = True
        else:
            raise InputError(f"expected & or | before {quoted(token)}")
    if wants_operand:
        raise InputError("expected a name, and found the end")
    if len(stack) > 1:
        raise InputError("a bracket is left open")
    return stack[0].close()


def bnet_lines(
    rules: Mapping[str, Sequence[Gate] | None], comments: Iterable[str]
) -> Iterator[str]:
    """The file for each node's gates. A node with None is an input, which keeps its own value."""
    yield "targets, factors"
    yield from (f"# {comment}" for comment in comments)
    for node, gates in rules.items():
        yield f"{node}, {node if gates is None else bnet_formula(gates)}"


def bnet_formula(gates: Sequence[Gate]) -> str:
    """The OR of some gates, such as `a | (b & !c)`. With no gates it is `0`."""
    terms = [" & ".join(map(str, gate.inputs)) for gate in gates]
    return " | ".join(f"({t})" if len(terms) > 1 and " " in t else t for t in terms) or "0"

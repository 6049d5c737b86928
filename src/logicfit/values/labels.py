"""Gates as the column names of caspo's files, such as `g<-!c+e`.

A name may itself hold one of the signs, as `Ca2+` does. It is then written as in a URL: `Ca2%2B`.
"""

from __future__ import annotations

import re
from functools import lru_cache

from logicfit.errors import InputError
from logicfit.values.model import Gate, Input

_SIGNS = re.compile(r"[+;]|^!|<(?=-)|%(?=2[15B]|3[BC])")
_ESCAPES = re.compile(r"%(2[15B]|3[BC])")


def label(gate: Gate) -> str:
    """The gate's column name."""
    inputs = tuple(Input(_escaped(source), sign) for source, sign in gate.inputs)
    return str(Gate(_escaped(gate.target), inputs))


def parse_label(text: str) -> Gate:
    """The gate that a column name stands for. A source such as `cJun[-1]` is a memory."""
    target, _, rest = text.partition("<-")
    terms = [term.strip() for term in rest.split("+")]
    inputs = {Input(_plain(t.removeprefix("!")), -1 if t.startswith("!") else 1) for t in terms}
    if not (target.strip() and all(source for source, _ in inputs)) or "<-" in rest:
        raise InputError(f"{text!r} is not a gate such as g<-!c+e")
    return Gate(_plain(target), tuple(sorted(inputs)))


@lru_cache(maxsize=1 << 14)
def _escaped(name: str) -> str:
    return _SIGNS.sub(lambda sign: f"%{ord(sign[0]):02X}", name)


def _plain(name: str) -> str:
    return _ESCAPES.sub(lambda escape: chr(int(escape[1], 16)), name.strip())

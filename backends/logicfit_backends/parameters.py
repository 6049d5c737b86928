"""The `parameters` option, which passes a user's own settings to a solver."""

from __future__ import annotations

import re
from collections.abc import Mapping

from logicfit import InputError

Parameters = str | Mapping[str, object]
"""Words such as `name=value` with spaces between them, or the same as a mapping."""

_NAME = re.compile(r"[A-Za-z][\w-]*")
_VALUE = re.compile(r"[\w.,+\[\]\"'-]+")


def read_parameters(given: Parameters, solver: str, allowed: str) -> dict[str, str]:
    """The parameters by name.

    Args:
        allowed: A regular expression for the names that only steer the search. Any other could
            change the problem, or let the solver call an unfinished search a proof.
    """
    if isinstance(given, Mapping):
        pairs = [(str(name), _text(value)) for name, value in given.items()]
    else:
        pairs = [word.partition("=")[::2] for word in str(given).split()]
    parameters = {name.lstrip("-"): value for name, value in pairs}
    for name, value in parameters.items():
        if not (_NAME.fullmatch(name) and _VALUE.fullmatch(value)):
            raise InputError(
                f"parameters are written NAME=VALUE, with spaces between them, not {given!r}"
            )
        if not re.fullmatch(allowed, name):
            raise InputError(
                f"{name} cannot be passed to {solver}. Only parameters that steer its search can,"
                " by their full names, since others could spoil a proof. Threads, seed and time"
                " limit have options of their own"
            )
    return parameters


def _text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)

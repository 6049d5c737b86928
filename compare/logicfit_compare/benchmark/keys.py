"""The digests under which a journal keeps its runs.

Journals outlive releases. So a run's key stays the same for as long as its problem does, and
changes when the same words in a plan come to mean another problem.
"""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import fields, is_dataclass, replace
from typing import Any

from logicfit.values.dataset import Dataset
from logicfit.values.network import Network
from logicfit_compare.benchmark.plan import Solver, problem_settings

_ALWAYS_SPELLED = ("edges", "nodes", "gates", "paths", "inhibitors", "time")
"""The fields that were part of the first keys even when empty."""

_STRUCTURAL = 2
"""The edition of structural compression. The first one could change the optimum."""


def content(network: Network, dataset: Dataset) -> str:
    """A digest of an instance."""
    return _digest(f"({_spelled(network)}, {_spelled(dataset)})")


def of_run(
    names: tuple[object, ...],
    instance: str,
    solver: Solver,
    keywords: Mapping[str, Any],
    limits: tuple[float, int],
) -> tuple[str, ...]:
    """The key of a run, then any other under which version 0.1 saved the same run."""
    settings = problem_settings(keywords)
    # A solver's presolve is part of `asked`, below.
    stated = replace(solver, presolve=True).applied(keywords) | {"connected": settings.connected}
    if settings.compress == "structural":
        stated["structural"] = _STRUCTURAL
    spellings = [stated]
    if not settings.connected:
        # That was the default, so a plan had no need to say it.
        spellings.append({key: value for key, value in stated.items() if key != "connected"})
    asked = solver.backend, sorted(solver.options.items()), solver.presolve, solver.python
    return tuple(
        _digest(repr((names, instance, asked, sorted(spelling.items()), limits)))
        for spelling in spellings
    )


def _spelled(value: object) -> str:
    """As `repr`, but without a dataclass's empty fields, so that a new field changes no key."""
    if not is_dataclass(value):
        return repr(value)
    parts = {one.name: getattr(value, one.name) for one in fields(value)}
    shown = (f"{k}={_spelled(part)}" for k, part in parts.items() if part or k in _ALWAYS_SPELLED)
    return f"{type(value).__name__}({', '.join(shown)})"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]

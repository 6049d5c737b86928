"""The settings of a result, as the page lists them."""

from __future__ import annotations

from dataclasses import asdict, fields

from logicfit.compiling.formulation import Formulation
from logicfit.problem.problem import Problem


def listed_settings(problem: Problem) -> dict[str, str]:
    """Each setting that could have an effect, under the name of its option."""
    settings = problem.settings
    values = {field.name: getattr(settings, field.name) for field in fields(settings)}
    if settings.discretization in ("binary", "exact"):
        del values["factor"]
    if not problem.dataset.setup.times:
        del values["delay"]
    values["length"] = settings.length or "any"
    usual, chosen = asdict(Formulation()), asdict(Formulation.of(settings.formulation))
    changed = tuple(f"{key}={value}" for key, value in chosen.items() if value != usual[key])
    values["formulation"] = changed or "automatic"
    return {name.replace("_", "-"): _in_words(value) for name, value in values.items()}


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, tuple):
        return "; ".join(map(str, value)) or "none"
    return "none" if value is None else str(value)

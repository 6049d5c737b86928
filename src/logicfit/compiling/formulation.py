"""The ways to put one problem to a solver. They change its speed, and never its answer."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from logicfit.errors import InputError

CHOICES = {
    "rules": ("auto", "covers", "gates"),
    "differences": ("auto", "on", "off"),
    "acyclicity": ("auto", "elimination", "closure"),
    "objective": ("auto", "weighted", "lexicographic"),
}


@dataclass(frozen=True)
class Formulation:
    """One choice for each part of the formulation. `auto` is the quickest that we know.

    Attributes:
        rules: Whether a node's value follows from its truth table (`covers`) or from a variable
            for each gate that can fire (`gates`).
        differences: Whether the implied constraints are added. Under `auto`, a backend may wait
            with them until the problem turns out to be hard.
        acyclicity: Cycles are excluded by vertex `elimination` or by a transitive `closure`.
            Under `auto`, the backend gets the arcs themselves.
        objective: The objectives are minimized as one `weighted` sum, or one after the other.
            This binds the backends that can do both.
    """

    rules: str = "auto"
    differences: str = "auto"
    acyclicity: str = "auto"
    objective: str = "auto"

    def __post_init__(self) -> None:
        for part, given in asdict(self).items():
            if given not in CHOICES[part]:
                raise InputError(f"{part} must be one of {', '.join(CHOICES[part])}, not {given!r}")

    @staticmethod
    def of(given: Formulation | Mapping[str, str] | None) -> Formulation:
        """A formulation from its choices by name, such as `{"differences": "off"}`."""
        if isinstance(given, Formulation):
            return given
        if unknown := set(given or ()) - CHOICES.keys():
            raise InputError(
                f"a formulation has no part {min(unknown)!r}. It has: {', '.join(CHOICES)}"
            )
        return Formulation(**given or {})

"""A page in the making."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from logicfit.drawing.figure import Figure


@dataclass
class Draft:
    """What the sections have gathered so far.

    Attributes:
        caveats: The notes that each figure of the family carries, such as that it is incomplete.
        facts: The templates' variables.
        notices: What is left out of the page, and why.
    """

    caveats: list[str] = field(default_factory=list)
    figures: dict[str, Figure] = field(default_factory=dict)
    facts: dict[str, Any] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)

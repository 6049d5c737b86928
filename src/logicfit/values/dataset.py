"""Perturbation data at one time point."""

from __future__ import annotations

from dataclasses import dataclass
from decimal import Decimal


@dataclass(frozen=True)
class Setup:
    """The nodes that an experiment can stimulate, inhibit and measure."""

    stimuli: tuple[str, ...]
    inhibitors: tuple[str, ...]
    readouts: tuple[str, ...]

    @property
    def cues(self) -> tuple[str, ...]:
        """The stimuli, then the inhibitors: the order of the numbers in a condition."""
        return self.stimuli + self.inhibitors

    @property
    def headers(self) -> list[str]:
        """The cues' columns: `TR:EGF` and `TR:MEKi`, with the role in full where `i` misleads."""
        names = {*self.cues, *self.readouts}
        return [
            *(f"TR:{n}:Stimuli" if n.endswith("i") else f"TR:{n}" for n in self.stimuli),
            *(f"TR:{n}:Inhibitors" if f"{n}i" in names else f"TR:{n}i" for n in self.inhibitors),
        ]


Condition = tuple[int, ...]
"""For each of a setup's cues, 1 if the stimulus or the inhibitor is applied and 0 if not."""


@dataclass(frozen=True)
class Dataset:
    """Rows of observations. Replicates are separate rows.

    Attributes:
        conditions: Each row's condition.
        values: Each row's value for each readout, in [0, 1] and as written. None is missing.
        time: The time point that the rows were taken from, if known.
    """

    setup: Setup
    conditions: tuple[Condition, ...]
    values: tuple[tuple[Decimal | None, ...], ...]
    time: Decimal | None = None

    @property
    def observations(self) -> int:
        """The number of values that are not missing."""
        return sum(value is not None for row in self.values for value in row)

"""Simulating a model under many conditions at once."""

from __future__ import annotations

from collections.abc import Sequence

from logicfit.values.bits import pack
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model


class Plate:
    """Some conditions. A *vector* over them is an int with a bit for each.

    Attributes:
        stimuli: For each stimulus, the vector of the conditions that apply it.
        inhibitors: The same for each inhibitor.
        everywhere: The vector of all the conditions.
    """

    def __init__(self, setup: Setup, conditions: Sequence[Condition]) -> None:
        self.setup = setup
        applied = [pack(column) for column in zip(*conditions, strict=True)]
        self.stimuli = dict(zip(setup.stimuli, applied, strict=False))
        self.inhibitors = dict(zip(setup.inhibitors, applied[len(setup.stimuli) :], strict=False))
        self.everywhere = (1 << len(conditions)) - 1

    def values(self, model: Model) -> dict[str, int]:
        """The vector of each stimulus and each node that has a gate."""
        return model.propagate(self.stimuli, self.inhibitors, 0, self.everywhere)

    def readouts(self, model: Model) -> list[int]:
        """The vector of each readout."""
        values = self.values(model)
        return [values.get(name, 0) for name in self.setup.readouts]

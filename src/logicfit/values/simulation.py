"""Simulating a model under many conditions at once."""

from __future__ import annotations

from collections.abc import Sequence

from logicfit.values.bits import pack
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model


class Plate:
    """Some conditions, each at every time of the setup.

    A *vector* is an int with a bit for each pair of condition and time. The lowest bits are the
    conditions at the first time, the next are the same conditions at the second time, and so on.

    Attributes:
        conditions: The number of conditions.
        width: The number of bits in a vector.
        clamps: The vectors of where nodes are stimulated, inhibited and activated.
        stimuli: The first of those three.
        inhibitors: The second.
        activated: The third.
        everywhere: The vector with every bit set.
    """

    def __init__(self, setup: Setup, conditions: Sequence[Condition]) -> None:
        self.setup, self.conditions = setup, len(conditions)
        self.width = len(conditions) * setup.steps
        applied = [pack(column) for column in zip(*conditions, strict=True)]
        applied = applied or [0] * len(setup.cues)
        self._at_one_time = setup.clamps(applied)
        self.clamps = setup.clamps([self._joined([where] * setup.steps) for where in applied])
        self.stimuli, self.inhibitors, self.activated = self.clamps
        self.everywhere = (1 << self.width) - 1

    def position(self, condition: int, step: int = 0) -> int:
        """The bit of the condition with this number, at the time with this number."""
        return step * self.conditions + condition

    def memory(self, vector: int, delay: int) -> int:
        """Where a node with this vector has been on at least `delay` steps earlier."""
        remembered = 0
        for steps in range(delay, self.setup.steps):
            remembered |= vector << steps * self.conditions
        return remembered & self.everywhere

    def values(self, model: Model) -> dict[str, int]:
        """The vectors of the nodes that can be on, and of the memories that the model reads."""
        if self.setup.steps == 1:
            return model.settle(self.clamps, 0, self.everywhere)
        course = model.course(self._at_one_time, self.setup.steps, 0, (1 << self.conditions) - 1)
        return {name: self._joined([values[name] for values in course]) for name in course[0]}

    def readouts(self, model: Model) -> list[int]:
        """The vector of each readout."""
        values = self.values(model)
        return [values.get(name, 0) for name in self.setup.readouts]

    def _joined(self, by_step: Sequence[int]) -> int:
        return sum(bits << step * self.conditions for step, bits in enumerate(by_step))

"""The observations beside the predictions, with likely outliers and replicates that disagree."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from statistics import fmean, median
from typing import NamedTuple

from logicfit.problem.problem import Problem
from logicfit.workflows.report.wording import applied

FAR = 0.5
"""Two values that differ by more than this disagree."""


class Residual(NamedTuple):
    """One observation and the best model's prediction.

    Attributes:
        condition: The cues that are applied, in words.
        residual: `observed` minus `predicted`.
        part: Where the prediction is wrong, the part of the readout's error that this is in:
            `boolean`, `network`, `other_readouts` or `undecided`. None where it is right.
        reason: For the part `network`, why the network cannot fit it.
    """

    readout: str
    condition: str
    time: float | None
    observed: float
    predicted: int
    residual: float
    part: str | None
    reason: str | None
    outlier: bool


class Misfit(NamedTuple):
    """A condition that the network cannot fit, with the mean of its replicates."""

    readout: str
    condition: str
    time: float | None
    observed: float
    reason: str


class Disagreement(NamedTuple):
    """Replicates of which the lowest and the highest are far apart."""

    readout: str
    condition: str
    time: float | None
    replicates: int
    lowest: float
    highest: float


class Observations:
    """One readout's values, by their position in its vector."""

    def __init__(self, problem: Problem, column: int) -> None:
        self._problem, dataset = problem, problem.dataset
        self.readout = dataset.setup.readouts[column]
        self._numbers = {condition: at for at, condition in enumerate(problem.conditions)}
        self.values: dict[int, list[float]] = {}
        rows = zip(dataset.conditions, dataset.row_steps, dataset.values, strict=True)
        for condition, step, row in rows:
            if (value := row[column]) is not None:
                position = problem.plate.position(self._numbers[condition], step)
                self.values.setdefault(position, []).append(float(value))

    def squared_error(self, vector: int) -> float:
        """That of a vector, on the values as written."""
        return sum((v - (vector >> at & 1)) ** 2 for at, some in self.values.items() for v in some)

    def constant_error(self) -> float:
        """The squared error of the best constant, which is the mean."""
        values = [value for some in self.values.values() for value in some]
        mean = fmean(values or [0])
        return sum((value - mean) ** 2 for value in values)

    def misfit(self, position: int, reason: str) -> Misfit:
        return Misfit(*self._place(position), fmean(self.values[position]), reason)

    def disagreements(self) -> Iterator[Disagreement]:
        for position, some in self.values.items():
            if max(some) - min(some) > FAR:
                yield Disagreement(*self._place(position), len(some), min(some), max(some))

    def residuals(
        self, vector: int, parts: Mapping[int, str], reasons: Mapping[int, str]
    ) -> Iterator[Residual]:
        """`parts` has the positions at which some Boolean model fits better than the vector."""
        for position, some in self.values.items():
            place, predicted = self._place(position), vector >> position & 1
            outliers = self._outliers(position, vector)
            for value in some:
                residual = round(value - predicted, 12)
                part = parts.get(position, "boolean" if abs(residual) > FAR else None)
                reason = reasons.get(position) if part == "network" else None
                yield Residual(*place, value, predicted, residual, part, reason, value in outliers)

    def _outliers(self, position: int, vector: int) -> set[float]:
        """The values here that are far from the prediction and from nearly all values like them.

        Those are the replicates or, with fewer than three, the neighbours with the same prediction.
        """
        predicted, own = vector >> position & 1, self.values[position]
        if not (suspects := {value for value in own if abs(value - predicted) > FAR}):
            return set()
        alike = list(own)
        if len(own) < 3:
            for other in self._neighbours(position):
                if vector >> other & 1 == predicted:
                    alike += self.values.get(other, ())
            if len(alike) < 4:
                return set()
        if sum(abs(value - predicted) > FAR for value in alike) > max(1, len(alike) // 10):
            return set()
        middle = median(alike)
        return {value for value in suspects if abs(value - middle) > FAR}

    def _neighbours(self, position: int) -> Iterator[int]:
        """The positions that differ in one cue, or by one time."""
        plate = self._problem.plate
        step, number = divmod(position, plate.conditions)
        condition = self._problem.conditions[number]
        for cue, on in enumerate(condition):
            other = self._numbers.get((*condition[:cue], 1 - on, *condition[cue + 1 :]))
            if other is not None:
                yield plate.position(other, step)
        for other in step - 1, step + 1:
            if 0 <= other < plate.setup.steps:
                yield plate.position(number, other)

    def _place(self, position: int) -> tuple[str, str, float | None]:
        dataset = self._problem.dataset
        step, number = divmod(position, self._problem.plate.conditions)
        time = dataset.setup.times[step] if dataset.setup.times else dataset.time
        condition = applied(dataset.setup, self._problem.conditions[number])
        return self.readout, condition, None if time is None else float(time)

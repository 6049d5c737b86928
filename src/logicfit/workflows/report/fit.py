"""The data set beside the predictions for it, cell by cell."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import fsum
from typing import NamedTuple

from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.workflows.report.wording import applied, written

_MOST_REPLICATES = 6


class Column(NamedTuple):
    """A condition at one time. `step` is the number of the time, and 0 where there is only one."""

    condition: Condition
    step: int = 0


@dataclass(frozen=True)
class Cell:
    """One readout under one condition at one time: its replicates, and its prediction."""

    values: Sequence[float]
    predicted: float

    @property
    def measured(self) -> float:
        return fsum(self.values) / len(self.values)

    @property
    def misfit(self) -> bool:
        """Whether the replicates' mean is more than half the scale from the prediction."""
        return bool(self.values) and abs(self.measured - self.predicted) > 0.5

    @property
    def error(self) -> float:
        return sum((value - self.predicted) ** 2 for value in self.values)

    @property
    def replicates(self) -> str:
        """The first few values, in words."""
        shown = [f"{value:.2f}" for value in self.values[:_MOST_REPLICATES]]
        return ", ".join(shown + ["…"] * (len(shown) < len(self.values))) or "nothing"


@dataclass(frozen=True)
class Fit:
    """For each readout, its cell in each column.

    Attributes:
        predictor: What made the predictions, such as `the best model`.
    """

    setup: Setup
    columns: Sequence[Column]
    cells: Mapping[str, Mapping[Column, Cell]]
    predictor: str

    @property
    def measured(self) -> int:
        """The number of cells that have a value."""
        return sum(bool(cell.values) for row in self.cells.values() for cell in row.values())

    @cached_property
    def observed(self) -> list[Column]:
        """The columns that have a value, the worst fitted first."""
        rows = self.cells.values()
        some = (column for column in self.columns if any(row[column].values for row in rows))
        return sorted(some, key=lambda column: -sum(row[column].error for row in rows))

    @cached_property
    def misfits(self) -> list[tuple[str, Column, Cell]]:
        """Each misfit with its readout and column, the worst first."""
        found = (
            (readout, column, cell)
            for readout, row in self.cells.items()
            for column, cell in row.items()
            if cell.misfit
        )
        return sorted(found, key=lambda one: -abs(one[2].measured - one[2].predicted))

    def mse(self, readout: str) -> float | None:
        """The mean squared error of one readout, or None if it has no value."""
        values = sum(len(cell.values) for cell in self.cells[readout].values())
        return self._error(readout) / values if values else None

    def worst_readouts(self, most: int) -> list[str]:
        """Those with the most error, in the setup's order."""
        worst = set(sorted(self.cells, key=self._error, reverse=True)[:most])
        return [readout for readout in self.cells if readout in worst]

    def name(self, column: Column) -> str:
        """Such as `EGF + MEK inhibitor` or, in a time course, `EGF, at time 30`."""
        when = f", at time {written(self.setup.times[column.step])}" if self.setup.times else ""
        return applied(self.setup, column.condition) + when

    def describe(self, readout: str, column: Column) -> str:
        """What a reader is told of a cell."""
        cell = self.cells[readout][column]
        return (
            f"{readout}, {self.name(column)}\n"
            f"measured {cell.replicates}\npredicted {cell.predicted:.2f}"
        )

    def _error(self, readout: str) -> float:
        return sum(cell.error for cell in self.cells[readout].values())


def compare(
    dataset: Dataset,
    conditions: Sequence[Condition],
    predicted: Mapping[str, Sequence[float]],
    predictor: str,
) -> Fit:
    """Set the replicates of each distinct condition and time beside its prediction.

    A readout's predictions are for all the conditions at the first time, then at the second, and
    so on.
    """
    setup = dataset.setup
    rows: dict[Column, list[int]] = {
        Column(condition, step): [] for step in range(setup.steps) for condition in conditions
    }
    for row, column in enumerate(map(Column, dataset.conditions, dataset.row_steps)):
        rows[column].append(row)
    cells = {
        readout: {
            column: Cell([float(v) for row in some if (v := values[row]) is not None], share)
            for (column, some), share in zip(rows.items(), predicted[readout], strict=True)
        }
        for readout, values in zip(setup.readouts, zip(*dataset.values, strict=True), strict=True)
    }
    return Fit(setup, list(rows), cells, predictor)

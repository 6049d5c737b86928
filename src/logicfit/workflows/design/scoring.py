"""Scoring designs by simulating the behaviors. It shares nothing with the search that it checks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, compress
from math import comb
from typing import NamedTuple

from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.values.simulation import Plate
from logicfit.workflows.design.designs import Design, Experiment, alike, pairs_within
from logicfit.workflows.design.points import Point, priced_variables


class _Simulated(NamedTuple):
    """An experiment, and for each behavior the first behavior with the same readouts in it."""

    experiment: Experiment
    labels: list[int]


class Scorer:
    """Simulates each point once, however many designs have it."""

    def __init__(self, models: Sequence[Model], setup: Setup) -> None:
        self._models, self._setup, self._priced = models, setup, priced_variables(setup)
        self._pairs = comb(len(models), 2)
        self._seen: dict[Point, _Simulated] = {}

    def design(self, points: Iterable[Point]) -> Design:
        ordered = sorted(points, reverse=True)
        self.simulate(ordered)
        seen = [self._seen[point] for point in ordered]
        confused = alike(zip([0] * len(self._models), *(one.labels for one in seen), strict=True))
        experiments = tuple(one.experiment for one in seen)
        return Design(experiments, self._pairs - pairs_within(confused), confused)

    def simulate(self, points: Iterable[Point]) -> None:
        """Simulate the points that are new. Many at once take little longer than one."""
        if not (new := [point for point in dict.fromkeys(points) if point not in self._seen]):
            return
        cues = len(self._setup.cues)
        plate = Plate(self._setup, [point[:cues] for point in new])
        vectors = chain.from_iterable(map(plate.readouts, self._models))
        table = b"".join(unpack(vector, plate.width) for vector in vectors)
        for at, point in enumerate(new):
            step = sum(point[cues:])
            readouts = table[plate.position(at, step) :: plate.width]
            self._seen[point] = self._describe(point, point[:cues], step, readouts)

    def _describe(self, point: Point, condition: Condition, step: int, cells: bytes) -> _Simulated:
        """`cells` holds each readout of the first behavior, then of the second, and so on."""
        setup, models, width = self._setup, len(self._models), len(self._setup.readouts)
        on = (cells[readout::width].count(1) for readout in range(width))
        first: dict[bytes, int] = {}
        labels = [first.setdefault(cells[n * width : (n + 1) * width], n) for n in range(models)]
        inhibitors, treatments = len(setup.stimuli), len(setup.stimuli) + len(setup.inhibitors)
        experiment = Experiment(
            condition,
            stimuli=tuple(compress(setup.stimuli, condition)),
            inhibitors=tuple(compress(setup.inhibitors, condition[inhibitors:])),
            differences={r: n * (models - n) for r, n in zip(setup.readouts, on, strict=True)},
            pairs=self._pairs - pairs_within(alike(labels)),
            treatments=tuple(t.name for t in compress(setup.treatments, condition[treatments:])),
            time=setup.times[step] if setup.times else None,
            point=point,
            price=tuple(sum(point[at] for at in some) for some in self._priced),
        )
        return _Simulated(experiment, labels)

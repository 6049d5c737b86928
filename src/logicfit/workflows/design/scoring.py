"""Scoring designs by simulating the behaviors. It shares nothing with the search that it checks."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import chain, compress
from math import comb

from logicfit.values.bits import unpack
from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Model
from logicfit.values.simulation import Plate
from logicfit.workflows.design.designs import Design, Experiment, alike, pairs_within


class Scorer:
    """Simulates each condition once, however many designs have it."""

    def __init__(self, models: Sequence[Model], setup: Setup) -> None:
        self._models, self._setup = models, setup
        self._pairs = comb(len(models), 2)
        self._seen: dict[Condition, tuple[Experiment, list[int]]] = {}

    def design(self, conditions: Iterable[Condition]) -> Design:
        ordered = sorted(conditions, reverse=True)
        self.simulate(ordered)
        seen = [self._seen[condition] for condition in ordered]
        confused = alike(zip([0] * len(self._models), *(labels for _, labels in seen), strict=True))
        experiments = tuple(experiment for experiment, _ in seen)
        return Design(experiments, self._pairs - pairs_within(confused), confused)

    def simulate(self, conditions: Iterable[Condition]) -> None:
        """Simulate the conditions that are new. Many at once take little longer than one."""
        if not (new := [c for c in dict.fromkeys(conditions) if c not in self._seen]):
            return
        setup, split = self._setup, len(self._setup.stimuli)
        vectors = chain.from_iterable(map(Plate(setup, new).readouts, self._models))
        table, models = b"".join(unpack(vector, len(new)) for vector in vectors), len(self._models)
        width = len(setup.readouts)
        for at, condition in enumerate(new):
            cells = table[at :: len(new)]
            on = (cells[readout::width].count(1) for readout in range(width))
            first: dict[bytes, int] = {}
            labels = [
                first.setdefault(cells[n * width : (n + 1) * width], n) for n in range(models)
            ]
            experiment = Experiment(
                condition,
                tuple(compress(setup.stimuli, condition)),
                tuple(compress(setup.inhibitors, condition[split:])),
                {r: n * (models - n) for r, n in zip(setup.readouts, on, strict=True)},
                self._pairs - pairs_within(alike(labels)),
            )
            self._seen[condition] = experiment, labels

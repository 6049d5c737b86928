"""A family as it is gathered: group by group, or model by model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from logicfit.compiling.problem import Problem
from logicfit.compiling.wiring import simulate
from logicfit.families.buckets import Bucket, sizer
from logicfit.families.diagram import path_key
from logicfit.families.expansion import Expander, keep_going


class Groups:
    """The groups found so far, each with its number of models of each size up to `most`."""

    def __init__(self, problem: Problem, most: int) -> None:
        self.problem = problem
        self.expander = Expander(problem, most)
        self.models = 0
        self.representatives: dict[tuple[int, ...], int] = {}
        self._counts: dict[tuple[int, ...], dict[int, int]] = {}
        self._listed: dict[tuple[int, ...], list[int]] = {}

    def expand(self, selection: int, check: Callable[[], None] = keep_going) -> None:
        """Add the whole group of a model, unless it is there."""
        trimmed, vectors = self._locate(selection)
        if vectors not in self._counts:
            counts = self.expander.diagram(vectors, check).counts()
            self.representatives[vectors] = trimmed
            self._counts[vectors] = counts
            self.models += sum(counts.values())

    def add(self, selection: int) -> None:
        """Add one model alone."""
        self._listed.setdefault(self._locate(selection)[1], []).append(selection)
        self.models += 1

    def buckets(self) -> list[Bucket]:
        """The models by error, then size, then group: the same order whatever found them."""
        problem, ranked = self.problem, []
        size_of = sizer(problem.candidates)
        for vectors in {*self._counts, *self._listed}:
            error, mse = problem.reported(problem.costs.error(vectors)), problem.mse(vectors)
            source = partial(self.expander.diagram, vectors)
            for size, models in self._counts.get(vectors, {}).items():
                ranked.append(((error, size, vectors), Bucket(error, mse, size, models, source)))
            by_size: dict[int, list[int]] = {}
            key = partial(path_key, self.expander.layout)
            for selection in sorted(self._listed.get(vectors, ()), key=key):
                by_size.setdefault(size_of(selection), []).append(selection)
            for size, some in by_size.items():
                ranked.append(((error, size, vectors), Bucket(error, mse, size, len(some), some)))
        return [bucket for _, bucket in sorted(ranked, key=lambda pair: pair[0])]

    def _locate(self, selection: int) -> tuple[int, tuple[int, ...]]:
        trimmed = self.expander.layout.trim(selection)
        return trimmed, tuple(simulate(self.problem, trimmed))

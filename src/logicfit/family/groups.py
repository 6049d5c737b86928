"""A family as it is gathered: group by group, or model by model."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from logicfit.family.buckets import Bucket, sizer
from logicfit.family.diagram import path_key
from logicfit.family.expansion import Expander, keep_going
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import simulate


class _Expanded(NamedTuple):
    representative: int
    most: int
    counts: dict[int, int]


class Groups:
    """The groups found so far, each with its number of models of each size up to `most`."""

    def __init__(self, problem: Problem, most: int) -> None:
        self.problem, self.most = problem, most
        self.expander = Expander(problem)
        self.models = 0
        self._size = sizer(problem.candidates)
        self._expanded: dict[tuple[int, ...], _Expanded] = {}
        self._listed: dict[tuple[int, ...], list[int]] = {}

    @property
    def representatives(self) -> tuple[int, ...]:
        """A trimmed model of each expanded group."""
        return tuple(group.representative for group in self._expanded.values())

    def expand(
        self, selection: int, check: Callable[[], None] = keep_going, enough: int = 0
    ) -> None:
        """Add the group of a model, unless it is there.

        Where its smaller models alone bring the total past `enough`, the larger are left out.
        """
        trimmed, vectors = self._locate(selection)
        if vectors in self._expanded:
            return
        least = self._size(trimmed)
        most = min(least + 3, self.most) if enough else self.most
        while True:
            counts = self.expander.diagram(vectors, most, check).counts()
            if most == self.most or self.models + sum(counts.values()) > enough:
                break
            most = min(most + max(1, (most - least) // 8), self.most)
        self._expanded[vectors] = _Expanded(trimmed, most, counts)
        self.models += sum(counts.values())

    def add(self, selection: int) -> None:
        """Add one model alone."""
        self._listed.setdefault(self._locate(selection)[1], []).append(selection)
        self.models += 1

    def buckets(self) -> list[Bucket]:
        """The models by error, then size, then group: the same order whatever found them."""
        problem, ranked = self.problem, []
        for vectors in {*self._expanded, *self._listed}:
            error, mse = problem.reported(problem.costs.error(vectors)), problem.mse(vectors)
            if group := self._expanded.get(vectors):
                source = partial(self.expander.diagram, vectors, group.most)
                for size, models in group.counts.items():
                    ranked.append(
                        ((error, size, vectors), Bucket(error, mse, size, models, source))
                    )
            by_size: dict[int, list[int]] = {}
            key = partial(path_key, self.expander.layout)
            for selection in sorted(self._listed.get(vectors, ()), key=key):
                by_size.setdefault(self._size(selection), []).append(selection)
            for size, some in by_size.items():
                ranked.append(((error, size, vectors), Bucket(error, mse, size, len(some), some)))
        return [bucket for _, bucket in sorted(ranked, key=lambda pair: pair[0])]

    def _locate(self, selection: int) -> tuple[int, tuple[int, ...]]:
        trimmed = self.expander.layout.trim(selection)
        return trimmed, simulate(self.problem, trimmed)

"""A family as it is gathered: group by group, or model by model."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from functools import cached_property, partial
from typing import NamedTuple

from logicfit.family.buckets import Bucket
from logicfit.family.diagram import Diagram
from logicfit.family.expansion import Expander, Group, keep_going
from logicfit.problem.checking import simulate
from logicfit.problem.connectedness import trim
from logicfit.problem.problem import Problem


class _Expanded(NamedTuple):
    """A group's trimmed model, the size that it is expanded up to, and its models of each size."""

    representative: int
    most: int
    counts: dict[int, int]


class Groups:
    """The groups found so far, each with its models up to the size `most`. Sizes are in units.

    Attributes:
        models: How many models they hold.
        answers: How many of the solver's answers they were made from.
    """

    def __init__(self, problem: Problem, most: int) -> None:
        self.problem, self.most = problem, most
        self.models = self.answers = 0
        self._expanded: dict[Group, _Expanded] = {}
        self._listed: dict[Group, list[int]] = {}

    @cached_property
    def _expander(self) -> Expander:
        """Made only when needed, as it takes time for every candidate."""
        return Expander(self.problem)

    @property
    def representatives(self) -> dict[int, dict[int, int]]:
        """A trimmed model of each expanded group, with the group's number of models by size."""
        return {group.representative: group.counts for group in self._expanded.values()}

    def expand(
        self, selection: int, check: Callable[[], None] = keep_going, enough: int = 0
    ) -> None:
        """Add the group of a model, unless it is there.

        Where its smaller models alone bring the total past `enough`, the larger are left out.
        """
        trimmed, group = self._locate(selection)
        if group in self._expanded:
            return
        least, step = self.problem.size(trimmed), min(self.problem.sizes, default=1)
        most = min(least + 3 * step, self.most) if enough else self.most
        while True:
            counts = self._expander.diagram(group, most, check).counts()
            if most == self.most or self.models + sum(counts.values()) > enough:
                break
            most = min(most + max(step, (most - least) // 8), self.most)
        self._keep(group, _Expanded(trimmed, most, counts))

    def restore(self, selection: int, counts: Mapping[int, int]) -> None:
        """Add a group whose counts are known. Its diagram is built only when it is needed."""
        trimmed, group = self._locate(selection)
        self._keep(group, _Expanded(trimmed, self.most, dict(counts)))

    def add(self, selection: int) -> None:
        """Add one model alone."""
        self._listed.setdefault(self._locate(selection)[1], []).append(selection)
        self.models += 1
        self.answers += 1

    def buckets(self) -> list[Bucket]:
        """The models from the optimum down, then by group: the same order whatever found them."""
        problem, ranked = self.problem, []
        for group in {*self._expanded, *self._listed}:
            error = problem.costs.error(group.vectors)
            scores = problem.reported(error), problem.mse(group.vectors)
            like = self._expanded[group].representative if group in self._expanded else None
            for size, models, source in self._parts(group):
                units = None if problem.size_unit == 1 else size
                bucket = Bucket(
                    *scores, problem.reported_size(size), models, source, units=units, like=like
                )
                ranked.append(((problem.rank(error, size), group), bucket))
        return [bucket for _, bucket in sorted(ranked, key=lambda pair: pair[0])]

    def _parts(self, group: Group) -> Iterator[tuple[int, int, list[int] | partial[Diagram]]]:
        """For each size in a group, the number of models and the source of a bucket."""
        if expanded := self._expanded.get(group):
            build = partial(self._expander.diagram, group, expanded.most)
            yield from ((size, models, build) for size, models in expanded.counts.items())
        by_size: dict[int, list[int]] = {}
        listed = self._listed.get(group, [])
        for selection in sorted(listed, key=self._path_key) if len(listed) > 1 else listed:
            by_size.setdefault(self.problem.size(selection), []).append(selection)
        yield from ((size, len(some), some) for size, some in by_size.items())

    def _path_key(self, selection: int) -> list[tuple[bool, int]]:
        """The key that sorts models as their diagram would list them."""
        idle = selection ^ self._trimmed(selection)
        return [(bool(idle & owned), selection & owned) for owned in self._expander.layout.owned]

    def _keep(self, group: Group, expanded: _Expanded) -> None:
        self._expanded[group] = expanded
        self.models += sum(expanded.counts.values())
        self.answers += 1

    def _trimmed(self, selection: int) -> int:
        return selection if self.problem.settings.connected else trim(self.problem, selection)

    def _locate(self, selection: int) -> tuple[int, Group]:
        """A model once it is trimmed, and its group."""
        trimmed = self._trimmed(selection)
        vectors = simulate(self.problem, trimmed)
        facts = tuple(fact.holds(trimmed, vectors) for fact in self.problem.knowledge.facts)
        return trimmed, Group(vectors, facts)

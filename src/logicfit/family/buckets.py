"""The parts that a family is held in."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, islice
from typing import NamedTuple

from logicfit.family.diagram import Diagram, diagram_of
from logicfit.family.layout import Layout
from logicfit.values.bits import pack
from logicfit.values.model import Gate


class Bucket(NamedTuple):
    """Models of one error and one size.

    Attributes:
        source: Their selections, or a function that gives a diagram which holds them.
        weight: How many models each stands for: more than 1 in a file of behaviors.
        units: The size in the whole units that the diagram counts in, where that is not `size`.
        like: The selection of a model that predicts the data as the diagram's models do. It saves
            building the diagram to find one.
    """

    error: int | Decimal | None
    mse: float | None
    size: int | Decimal
    models: int
    source: Sequence[int] | Callable[[], Diagram]
    weight: int = 1
    units: int | None = None
    like: int | None = None

    @property
    def diagram_size(self) -> int:
        """The size under which the diagram holds these models."""
        return int(self.size) if self.units is None else self.units

    def batches(self, skip: int = 0) -> Iterator[Sequence[int]]:
        """The selections after the first `skip`, in order, a few thousand at a time."""
        if callable(self.source):
            return self.source().selections(self.diagram_size, skip)
        return (self.source[at : at + 4096] for at in range(skip, self.models, 4096))

    def first(self, models: int) -> Bucket:
        """The bucket cut down to its first models."""
        kept = list(islice(chain.from_iterable(self.batches()), models))
        return self._replace(models=models, source=kept)


def sizer(candidates: Sequence[Gate]) -> Callable[[int], int]:
    """A function that gives the size of a selection of these candidates, at a cost of 1."""
    sizes = [gate.size for gate in candidates]
    having = [(size, pack([size == other for other in sizes])) for size in set(sizes)]
    return lambda selection: sum([size * (selection & some).bit_count() for size, some in having])


class Part(NamedTuple):
    """A diagram, and the bucket of each of its sizes that belongs to the family."""

    diagram: Diagram
    buckets: dict[int, Bucket]


def parts(layout: Layout, buckets: Iterable[Bucket]) -> Iterator[Part]:
    """The buckets as few diagrams, each made only when its turn comes."""
    compact: dict[Callable[[], Diagram], dict[int, Bucket]] = {}
    listed: dict[Bucket, list[int]] = {}
    for bucket in buckets:
        if callable(bucket.source):
            compact.setdefault(bucket.source, {})[bucket.diagram_size] = bucket
        else:
            scores = bucket._replace(models=0, source=(), like=None)
            listed.setdefault(scores, []).extend(bucket.source)
    for build, by_size in compact.items():
        yield Part(build(), by_size)
    for scores, selections in listed.items():
        if not layout.owned:
            # With no layer there is one path, however often the empty model is listed.
            scores = scores._replace(weight=scores.weight * len(selections))
        size = scores.diagram_size
        yield Part(diagram_of(layout, selections, size), {size: scores})

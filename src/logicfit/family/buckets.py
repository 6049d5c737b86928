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
    """

    error: int | Decimal | None
    mse: float | None
    size: int | Decimal
    models: int
    source: Sequence[int] | Callable[[], Diagram]
    weight: int = 1
    units: int | None = None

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
    """The models of some sizes in one diagram. They share the error, mse and weight of `like`."""

    diagram: Diagram
    sizes: set[int]
    like: Bucket


def parts(layout: Layout, buckets: Iterable[Bucket]) -> Iterator[Part]:
    """The buckets as few diagrams, each made only when its turn comes."""
    compact: dict[Callable[[], Diagram], tuple[Bucket, set[int]]] = {}
    listed: dict[tuple[object, ...], tuple[Bucket, list[int]]] = {}
    for bucket in buckets:
        if callable(bucket.source):
            compact.setdefault(bucket.source, (bucket, set()))[1].add(bucket.diagram_size)
        else:
            key = bucket.error, bucket.mse, bucket.size, bucket.weight
            listed.setdefault(key, (bucket, []))[1].extend(bucket.source)
    for build, (like, sizes) in compact.items():
        yield Part(build(), sizes, like)
    for like, selections in listed.values():
        if not layout.owned:
            # With no layer there is one path, however often the empty model is listed.
            like = like._replace(weight=like.weight * len(selections))
        yield Part(diagram_of(layout, selections, like.diagram_size), {like.diagram_size}, like)

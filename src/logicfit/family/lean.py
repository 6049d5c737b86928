"""The lean models: those for which no smaller model of the family predicts the observations alike.

The other models are padded with inputs that change no prediction for the data. There can be far
more of them, so they would decide every share.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from decimal import Decimal
from itertools import chain, groupby

from logicfit.family.buckets import Bucket
from logicfit.values.dataset import Dataset
from logicfit.values.model import Model
from logicfit.values.simulation import Plate


def observed_predictions(dataset: Dataset) -> Callable[[Model], tuple[int, ...]]:
    """A function that gives a model's readouts wherever the data has a value, and 0 elsewhere."""
    numbers = {condition: at for at, condition in enumerate(dict.fromkeys(dataset.conditions))}
    plate = Plate(dataset.setup, list(numbers))
    observed = [0] * len(dataset.setup.readouts)
    for condition, step, row in zip(
        dataset.conditions, dataset.row_steps, dataset.values, strict=True
    ):
        bit = 1 << plate.position(numbers[condition], step)
        for readout, value in enumerate(row):
            if value is not None:
                observed[readout] |= bit
    return lambda model: tuple(map(int.__and__, plate.readouts(model), observed))


def lean_buckets(
    buckets: Sequence[Bucket], dataset: Dataset, model_of: Callable[[int], Model]
) -> list[Bucket]:
    """The lean models, in the family's order. A bucket with a diagram is never listed."""
    sizes: dict[object, set[int | Decimal]] = {}
    for bucket in buckets:
        sizes.setdefault(bucket.error, set()).add(bucket.size)
    scored = None not in sizes
    predict = observed_predictions(dataset)
    of_diagram: dict[object, Hashable] = {}

    def by_predictions(bucket: Bucket) -> Iterator[tuple[Hashable, Bucket]]:
        if scored and len(sizes[bucket.error]) == 1:
            # Equal predictions have equal errors, and no smaller model has this error.
            yield bucket.error, bucket
        elif callable(bucket.source):
            # The models of one diagram all make the same predictions.
            if bucket.source not in of_diagram:
                one = next(bucket.batches())[0] if bucket.like is None else bucket.like
                of_diagram[bucket.source] = predict(model_of(one))
            yield of_diagram[bucket.source], bucket
        else:
            for predictions, run in groupby(bucket.source, lambda one: predict(model_of(one))):
                selections = list(run)
                yield predictions, bucket._replace(models=len(selections), source=selections)

    keyed = list(chain.from_iterable(map(by_predictions, buckets)))
    least: dict[Hashable, int | Decimal] = {}
    for predictions, bucket in keyed:
        least[predictions] = min(least.get(predictions, bucket.size), bucket.size)
    return [bucket for predictions, bucket in keyed if bucket.size == least[predictions]]

"""The Family: a sequence of models that need never be listed to be understood."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, chain
from typing import TYPE_CHECKING, Any, overload

from logicfit.family.buckets import Bucket, parts
from logicfit.family.diagram import Options
from logicfit.family.expansion import keep_going
from logicfit.family.layout import Layout, lay_out
from logicfit.values.bits import members, unpack
from logicfit.values.dataset import Setup
from logicfit.values.digests import digest
from logicfit.values.model import Gate, Model, nodes_of

if TYPE_CHECKING:
    from logicfit.family.behaviors import Behavior


class Family(Sequence[Model]):
    """Models over one list of candidates. A learned family runs from best to worst.

    Attributes:
        candidates: The gates that the models choose from.
        setup: The stimuli, inhibitors and readouts.
        complete: Whether the family is proved whole. None where its files do not say.
        total: The number of models. Unlike `len`, it has no upper limit.
    """

    def __init__(
        self,
        candidates: Sequence[Gate],
        setup: Setup,
        buckets: Iterable[Bucket],
        complete: bool | None = None,
    ) -> None:
        self.candidates = tuple(candidates)
        self.setup = setup
        self.buckets = tuple(buckets)
        self.complete = complete
        self._starts = list(accumulate((bucket.models for bucket in self.buckets), initial=0))
        self.total = self._starts[-1]
        self._behaviors: tuple[Behavior, ...] | None = None

    @classmethod
    def of(cls, models: Iterable[Model], setup: Setup) -> Family:
        """The family of these models, in this order."""
        models = list(models)
        candidates = sorted({gate for model in models for gate in model.gates})
        bit = {gate: 1 << number for number, gate in enumerate(candidates)}
        buckets = [
            Bucket(m.error, m.mse, m.size, 1, [sum(map(bit.__getitem__, m))]) for m in models
        ]
        return cls(candidates, setup, buckets)

    def __len__(self) -> int:
        return self.total

    def __bool__(self) -> bool:
        return self.total > 0

    def __iter__(self) -> Iterator[Model]:
        for bucket in self.buckets:
            for selection in chain.from_iterable(bucket.batches()):
                yield self._model(bucket, selection)

    @overload
    def __getitem__(self, index: int) -> Model: ...
    @overload
    def __getitem__(self, index: slice) -> list[Model]: ...
    def __getitem__(self, index: int | slice) -> Model | list[Model]:
        if not isinstance(index, slice):
            if not -self.total <= operator.index(index) < self.total:
                raise IndexError(f"there is no model {index} in a family of {self.total}")
            return self._models(range(self.total)[index:][:1])[0]
        return self._models(range(self.total)[index])

    def _models(self, positions: range) -> list[Model]:
        models = []
        start = 0
        batch: Sequence[int] = ()
        for position in positions:
            at = bisect_right(self._starts, position) - 1
            if not 0 <= position - start < len(batch):
                start, batch = position, next(self.buckets[at].batches(position - self._starts[at]))
            models.append(self._model(self.buckets[at], batch[position - start]))
        return models

    def _model(self, bucket: Bucket, selection: int) -> Model:
        gates = frozenset(self.candidates[number] for number in members(selection))
        return Model(gates, bucket.error, bucket.mse, bucket.size, self.setup, self._nodes)

    def selections(self) -> Iterator[int]:
        """Each model as an int whose bit i says whether it has candidate i: the quick way."""
        return chain.from_iterable(chain.from_iterable(map(Bucket.batches, self.buckets)))

    def distribution(self) -> dict[tuple[int | Decimal | None, int | Decimal], int]:
        """The number of models with each error and size."""
        counts: Counter[tuple[int | Decimal | None, int | Decimal]] = Counter()
        for bucket in self.buckets:
            counts[bucket.error, bucket.size] += bucket.models * bucket.weight
        return dict(counts)

    def occurrences(self) -> dict[Gate, int]:
        """For each candidate, the number of models that have it."""
        return dict(zip(self.candidates, self._occurrences, strict=True))

    def frequencies(self) -> dict[Gate, float]:
        """For each candidate, the share of the models that have it."""
        total = sum(self.distribution().values()) or 1
        return {gate: models / total for gate, models in self.occurrences().items()}

    @property
    def always(self) -> list[Gate]:
        """The candidates that every model has."""
        total = sum(self.distribution().values())
        return [gate for gate, models in self.occurrences().items() if 0 < models == total]

    @property
    def sometimes(self) -> list[Gate]:
        """The candidates that some models have and others lack."""
        total = sum(self.distribution().values())
        return [gate for gate, models in self.occurrences().items() if 0 < models < total]

    @property
    def never(self) -> list[Gate]:
        """The candidates that no model has."""
        return [gate for gate, models in self.occurrences().items() if not models]

    @property
    def fingerprint(self) -> str:
        """A hash of the gates' counts: the same for the same models, however they are held."""
        used = sorted((str(gate), models) for gate, models in self.occurrences().items() if models)
        return digest(sum(self.distribution().values()), used)

    def behaviors(self, check: Callable[[], None] = keep_going) -> tuple[Behavior, ...]:
        """The distinct behaviors, best first. `check` is called often, and may raise to stop."""
        from logicfit.family.behaviors import find_behaviors

        if self._behaviors is None:
            pieces = parts(self._layout, self.buckets)
            found = find_behaviors(self.candidates, self.setup, self._layout, pieces, check)
            self._behaviors = tuple(found)
        return self._behaviors

    def to_frame(self) -> Any:
        """A pandas frame with a row for each model: 0 or 1 for each candidate, then its scores."""
        import numpy
        import pandas

        width = len(self.candidates)
        cells = bytearray().join(unpack(selection, width) for selection in self.selections())
        table = numpy.frombuffer(cells, numpy.int8).reshape(self.total, width)
        frame = pandas.DataFrame(table, columns=list(map(str, self.candidates)))
        repeats = [bucket.models for bucket in self.buckets]
        scores = {
            name: pandas.Series([getattr(b, name) for b in self.buckets]).repeat(repeats).to_numpy()
            for name in ("error", "mse", "size")
        }
        return frame.assign(**scores)

    def __repr__(self) -> str:
        state = {True: ", complete", False: ", incomplete", None: ""}[self.complete]
        return f"<Family of {self.total:,} models over {len(self.candidates):,} candidates{state}>"

    def _repr_html_(self) -> str:
        from html import escape

        shares = sorted(self.frequencies().items(), key=lambda pair: -pair[1])
        rows = "".join(
            f'<tr><td style="text-align:left"><code>{escape(str(gate))}</code></td>'
            f'<td><meter value="{share}"></meter></td><td>{share:.1%}</td></tr>'
            for gate, share in shares
            if share
        )
        return (
            f"<p><b>{escape(repr(self)[1:-1])}</b></p>"
            '<div style="max-height:24em;overflow:auto"><table><tr>'
            f'<th style="text-align:left">gate</th><th colspan="2">share of models</th></tr>{rows}'
            "</table></div>"
        )

    @cached_property
    def _nodes(self) -> frozenset[str]:
        return frozenset(nodes_of(self.candidates))

    @cached_property
    def _layout(self) -> Layout:
        return lay_out(self.candidates, self.setup.readouts)

    @cached_property
    def _occurrences(self) -> list[int]:
        tally: Counter[Options] = Counter()
        for diagram, sizes, like in parts(self._layout, self.buckets):
            diagram.tally(sizes, tally, like.weight)
        counts = [0] * len(self.candidates)
        for options, models in tally.items():
            for number in chain.from_iterable(map(members, options.rules)):
                counts[number] += models
        return counts

"""The Family: a sequence of models that need never be listed to be understood."""

from __future__ import annotations

import operator
from bisect import bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import accumulate, chain
from typing import Any, overload

from logicfit.errors import InputError
from logicfit.family.behaviors import Behavior, Behaviors
from logicfit.family.buckets import Bucket, Part, parts
from logicfit.family.counting import count_edges, count_gates, count_rules
from logicfit.family.expansion import keep_going
from logicfit.family.layout import Layout, lay_out
from logicfit.family.lean import lean_buckets
from logicfit.solving.backend import Stopped
from logicfit.values.bits import members
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.digests import ReadFiles, digest
from logicfit.values.model import Gate, Model, nodes_of
from logicfit.values.network import Edge, Network
from logicfit.values.shares import share


class Family(Sequence[Model]):
    """Models over one list of candidates. A learned family runs from best to worst.

    Attributes:
        candidates: The gates that the models choose from.
        setup: The cues, the readouts and the times.
        complete: Whether the family is proved whole. None where its files do not say.
        dataset: The data that the models were learned from, if known. `lean` needs it.
        network: The network of the candidates, if `structural` compression made it. It tells
            `control` which nodes the edges bypass.
        files: The files that the models were learned from, if known.
        total: The number of models. Unlike `len`, it has no upper limit.
    """

    def __init__(
        self,
        candidates: Sequence[Gate],
        setup: Setup,
        buckets: Iterable[Bucket],
        complete: bool | None = None,
        dataset: Dataset | None = None,
        network: Network | None = None,
        files: ReadFiles | None = None,
    ) -> None:
        self.candidates = tuple(candidates)
        self.setup = setup
        self.buckets = tuple(buckets)
        self.complete = complete
        self.dataset = dataset
        self.network = network
        self.files = files
        self._starts = list(accumulate((bucket.models for bucket in self.buckets), initial=0))
        self.total = self._starts[-1]
        self._behaviors: Behaviors | None = None

    @classmethod
    def of(cls, models: Iterable[Model], setup: Setup, dataset: Dataset | None = None) -> Family:
        """The family of these models, in this order."""
        models = list(models) if isinstance(models, Iterable) else [models]
        if others := [one for one in models if not isinstance(one, Model)]:
            raise InputError(f"a family is made of Model objects, not {type(others[0]).__name__}")
        candidates = sorted({gate for model in models for gate in model.gates})
        bit = {gate: 1 << number for number, gate in enumerate(candidates)}
        buckets = [
            Bucket(m.error, m.mse, m.size, 1, [sum(map(bit.__getitem__, m))]) for m in models
        ]
        return cls(candidates, setup, buckets, dataset=dataset)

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
        gates = self._gates(selection)
        scores = bucket.error, bucket.mse, bucket.size
        return Model(gates, *scores, self.setup, self._nodes, self.files)

    def _gates(self, selection: int) -> frozenset[Gate]:
        return frozenset(self.candidates[number] for number in members(selection))

    def selections(self) -> Iterator[int]:
        """Each model as an int whose bit i says whether it has candidate i: the quick way."""
        return chain.from_iterable(chain.from_iterable(map(Bucket.batches, self.buckets)))

    def distribution(self) -> dict[tuple[int | Decimal | None, int | Decimal], int]:
        """The number of models with each error and size."""
        counts: Counter[tuple[int | Decimal | None, int | Decimal]] = Counter()
        for bucket in self.buckets:
            counts[bucket.error, bucket.size] += bucket.models * bucket.weight
        return dict(counts)

    @cached_property
    def lean(self) -> Family:
        """The models for which no smaller one makes the same predictions for the observations.

        Raises:
            InputError: The family came without its data, as from a networks.csv alone.
        """
        if self.dataset is None:
            raise InputError(
                "which models are lean depends on the data: read the folder that `learn` wrote"
            )
        buckets = lean_buckets(self.buckets, self.dataset, lambda one: Model(self._gates(one)))
        if tuple(buckets) == self.buckets:
            return self
        return Family(
            self.candidates,
            self.setup,
            buckets,
            self.complete,
            self.dataset,
            self.network,
            self.files,
        )

    def occurrences(self) -> dict[Gate, int]:
        """For each candidate, the number of models that have it."""
        return dict(self._occurrences)

    def frequencies(self) -> dict[Gate, float]:
        """For each candidate, the share of the models that have it."""
        return {gate: share(models, self._weight) for gate, models in self.occurrences().items()}

    def edge_occurrences(self, slow: bool | None = None) -> dict[Edge, int]:
        """For each edge of some candidate, the number of models with at least one gate that has it.

        With `slow=True` only delayed inputs count, and with `slow=False` only the others.
        """
        return count_edges(self.candidates, self._rules, slow)

    def edge_frequencies(self, slow: bool | None = None) -> dict[Edge, float]:
        """The same as shares of the models."""
        return {edge: share(n, self._weight) for edge, n in self.edge_occurrences(slow).items()}

    @property
    def always(self) -> list[Gate]:
        """The candidates that every model has."""
        return [gate for gate, models in self.occurrences().items() if 0 < models == self._weight]

    @property
    def sometimes(self) -> list[Gate]:
        """The candidates that some models have and others lack."""
        return [gate for gate, models in self.occurrences().items() if 0 < models < self._weight]

    @property
    def never(self) -> list[Gate]:
        """The candidates that no model has."""
        return [gate for gate, models in self.occurrences().items() if not models]

    @cached_property
    def fingerprint(self) -> str:
        """A hash that two families share only if they have the same models, however they are held.

        It begins with a hash of the gates' counts, which is all that older files hold. So compare
        it with a saved one by `fingerprint.startswith(saved)`.
        """
        from logicfit.family.fingerprint import hash_of_models

        used = sorted((str(gate), models) for gate, models in self.occurrences().items() if models)
        return digest(self._weight, used) + hash_of_models(self.candidates, self._parts())

    def behaviors(self, check: Callable[[], None] = keep_going, partial: bool = False) -> Behaviors:
        """The distinct behaviors, best first.

        Args:
            check: Called often. It may raise `Stopped`.
            partial: After a time limit, give the behaviors of the models sorted so far.

        Raises:
            Stopped: `check` raised it, or the behaviors are too many or too large to hold.
        """
        from logicfit.family.functions import within_memory
        from logicfit.family.walk import Walk

        if self._behaviors is not None:
            return self._behaviors
        walk, stopped = Walk(self.candidates, self.setup, self._layout, check), None
        try:
            with within_memory():
                for part in self._parts():
                    walk.add(part)
        except Stopped as stop:
            if not (partial and stop.reason == "time-limit"):
                raise
            stopped = stop.reason
        ranked = sorted(walk.tallies.values(), key=lambda tally: tally.rank)
        if self.dataset:
            # A learned family is in order already, and under a penalty that is not by error alone.
            places = {scores: at for at, scores in enumerate(self.distribution())}
            ranked.sort(key=lambda tally: places[tally.bucket.error, tally.bucket.size])
        found = (Behavior(self._model(one.bucket, one.selection), one.models) for one in ranked)
        behaviors = Behaviors(found, self.complete, stopped)
        self._behaviors = None if stopped else behaviors
        return behaviors

    def to_frame(self, readable: bool = False) -> Any:
        """A pandas frame with a row for each model: 0 or 1 for each candidate, then its scores.

        The gates' columns are named as in caspo, `e<-c+!g`, or if `readable`, `e <- c AND NOT g`.
        """
        from logicfit.family.tables import model_frame

        return model_frame(self, readable)

    def gate_frame(self) -> Any:
        """A pandas frame with a row for each candidate: its share of the lean and of all models."""
        from logicfit.family.tables import gate_frame

        return gate_frame(self)

    def edge_frame(self) -> Any:
        """The same for each edge."""
        from logicfit.family.tables import edge_frame

        return edge_frame(self)

    def __repr__(self) -> str:
        state = {True: ", complete", False: ", incomplete", None: ""}[self.complete]
        return f"<Family of {self.total:,} models over {len(self.candidates):,} candidates{state}>"

    def _repr_html_(self) -> str:
        from logicfit.family.tables import gate_table

        return f"<p><b>{repr(self)[1:-1]}</b></p>{gate_table(self)}"

    def _parts(self) -> Iterator[Part]:
        return parts(self._layout, self.buckets)

    @cached_property
    def _weight(self) -> int:
        """The number of models, counting all those that a row of a behaviors.csv stands for."""
        return sum(bucket.models * bucket.weight for bucket in self.buckets)

    @cached_property
    def _nodes(self) -> frozenset[str]:
        return frozenset(nodes_of(self.candidates))

    @cached_property
    def _layout(self) -> Layout:
        return lay_out(self.candidates)

    @cached_property
    def _rules(self) -> Counter[int]:
        return count_rules(self._parts())

    @cached_property
    def _occurrences(self) -> dict[Gate, int]:
        return count_gates(self.candidates, self._rules)

"""Answers to a learning problem, and the models in which two of them differ."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from decimal import Decimal
from itertools import chain
from operator import countOf
from time import perf_counter
from typing import Any

from logicfit import Family, Model, Result
from logicfit.family.buckets import Bucket
from logicfit.problem.candidates import candidates
from logicfit.problem.checking import simulate
from logicfit.testing.definitions import as_number, longest_delay
from logicfit.testing.instances import Instance
from logicfit.values.bits import members
from logicfit.workflows.learn.result import plain

_Cell = tuple[int | Decimal | None, int | Decimal]
"""An error and a size."""


@dataclass(frozen=True)
class Answer:
    """What a backend, or the oracle, claims.

    Attributes:
        proved: Whether it claims that its first model is optimal, or that there is no model.
        groups: Where the family is made of whole groups, one model of each, by what they share.
        behaviors: The number of models with each behavior, sorted, if asked for.
        lean: The number of lean models, if the family is complete.
        conflicts: If there is no model, the sets of demands that it gives as smallest conflicts.
    """

    family: Family
    proved: bool
    bound: int | Decimal
    groups: Mapping[Hashable, int]
    behaviors: list[int] | None
    stopped: str | None
    seconds: Mapping[str, float]
    lean: int | None
    conflicts: set[frozenset[str]]

    def figures(self) -> dict[str, Any]:
        best = self.family.buckets[0] if self.family else None
        figures = {
            "error": best and plain(best.error),
            "size": best and plain(best.size),
            "models": self.family.total,
        }
        return figures if self.behaviors is None else figures | {"behaviors": len(self.behaviors)}

    def same_as(self, other: Answer) -> bool:
        """Whether the two make the same claims, with the same models."""
        mine, theirs = (
            (a.proved, a.bound, a.family.complete, [b[:4] for b in a.family.buckets], a.behaviors)
            for a in (self, other)
        )
        return (
            mine == theirs
            and (self.lean, self.conflicts) == (other.lean, other.conflicts)
            and self.beyond(other) is None
        )

    def beyond(self, other: Answer) -> Model | None:
        """A model that this answer has more often than the other, which has the same optimum.

        Only the models of one error and size are held at a time, and of one family only.
        """
        if self.groups and other.groups:
            # logicfit expands equal groups alike, so there is no need to list them.
            lone = (model for key, model in self.groups.items() if key not in other.groups)
            return next((self._model(selection) for selection in lone), None)
        theirs = _cells(other.family)
        for cell, buckets in _cells(self.family).items():
            if (selection := _beyond(buckets, theirs.get(cell, []))) is not None:
                return self._model(selection, *cell)
        return None

    def repeats(self, model: Model) -> bool:
        """Whether a model that `beyond` gave is listed twice. One of a whole group cannot be."""
        listed = (b for b in self.family.buckets if not callable(b.source))
        selection = sum(1 << self.family.candidates.index(gate) for gate in model.gates)
        return countOf(_selections(listed), selection) > 1

    def _model(
        self, selection: int, error: int | Decimal | None = None, size: int | Decimal | None = None
    ) -> Model:
        gates = frozenset(self.family.candidates[at] for at in members(selection))
        return Model(gates, error, scored_size=size)


def answer_of(result: Result) -> Answer:
    def group(selection: int) -> Hashable:
        """A group's models share the nodes' values, and what the demands ask about."""
        vectors = simulate(result.problem, selection)
        return vectors, *(fact.holds(selection, vectors) for fact in result.problem.knowledge.facts)

    return Answer(
        family=result.family,
        proved=result.status in ("optimal", "infeasible"),
        bound=result.bound,
        groups={group(selection): selection for selection in result.representatives},
        behaviors=None if result.behaviors is None else sorted(b.models for b in result.behaviors),
        stopped=result.stopped,
        seconds=result.seconds,
        lean=result.family.lean.total if result.complete else None,
        conflicts={frozenset(result.conflict)} if result.conflict else set(),
    )


def oracle_answer(instance: Instance, with_behaviors: bool) -> Answer:
    started, truth, setup = perf_counter(), instance.oracle(), instance.dataset.setup
    judge, delay = truth.judge, longest_delay(instance.dataset, instance.settings)
    # logicfit's numbering, so that models compare as ints, and then any gate that it overlooked.
    known = candidates(judge.network, setup, instance.settings.length, delay)
    gates = [*known, *sorted(set(chain.from_iterable(truth.family)).difference(known))]
    bit = {gate: 1 << number for number, gate in enumerate(gates)}
    buckets = [
        Bucket(as_number(error), None, as_number(size), 1, [sum(bit[gate] for gate in model)])
        for model, (error, size) in sorted(truth.family.items(), key=lambda p: judge.rank(p[1]))
    ]
    return Answer(
        family=Family(gates, setup, buckets, complete=True),
        proved=True,
        bound=as_number(judge.rank(truth.optimum)[0]) if truth.optimum else 0,
        groups={},
        behaviors=sorted(map(len, truth.behaviors().values())) if with_behaviors else None,
        stopped=None,
        lean=len(truth.lean()),
        conflicts=set(truth.conflicts()),
        seconds={"search": perf_counter() - started},
    )


def _cells(family: Family) -> dict[_Cell, list[Bucket]]:
    cells: dict[_Cell, list[Bucket]] = {}
    for bucket in family.buckets:
        cells.setdefault((bucket.error, bucket.size), []).append(bucket)
    return cells


def _selections(buckets: Iterable[Bucket]) -> Iterator[int]:
    return chain.from_iterable(chain.from_iterable(map(Bucket.batches, buckets)))


def _beyond(mine: list[Bucket], theirs: list[Bucket]) -> int | None:
    """Hold the shorter list, since the longer may be one that was only counted."""
    if sum(bucket.models for bucket in mine) < sum(bucket.models for bucket in theirs):
        held: set[int] = set()
        for selection in _selections(mine):
            if selection in held:
                return selection
            held.add(selection)
        for selection in _selections(theirs):
            if not held:
                break
            held.discard(selection)
        return min(held, default=None)
    held = set(_selections(theirs))
    for selection in _selections(mine):
        if selection not in held:
            return selection
        held.remove(selection)
    return None

"""The user's demands on the models, in the problem's own numbers.

`forbid` rules out candidates. `require` and each of the user's own constraints become a *limit* on
the total weight of some *facts*, each of which is true or false of a model.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

from logicfit.problem.constraints import Constraint, Statement
from logicfit.problem.demands import MAX_SIZE, Demand, Named, Reading
from logicfit.problem.settings import Settings
from logicfit.values.model import Gate
from logicfit.values.network import Edge, edges_of


@dataclass(frozen=True)
class Has:
    """The fact that a model has at least one of a selection of candidates, all on one node."""

    node: int
    gates: int

    def holds(self, selection: int, vectors: Sequence[int]) -> bool:
        return bool(selection & self.gates)


@dataclass(frozen=True)
class IsOn:
    """The fact that one bit of a node's vector is set."""

    node: int
    position: int

    def holds(self, selection: int, vectors: Sequence[int]) -> bool:
        return bool(vectors[self.node] >> self.position & 1)


Fact = Has | IsOn


@dataclass(frozen=True)
class Limit:
    """The weights of the true facts add up to at most `most`. A weight may be negative."""

    terms: tuple[tuple[int, Fact], ...]
    most: int

    def holds(self, selection: int, vectors: Sequence[int]) -> bool:
        return sum(w for w, fact in self.terms if fact.holds(selection, vectors)) <= self.most

    @cached_property
    def is_clause(self) -> bool:
        """Whether it rules out just one assignment of its facts: that with the greatest total."""
        greatest = sum(weight for weight, _ in self.terms if weight > 0)
        return self.most < greatest and all(greatest - abs(w) <= self.most for w, _ in self.terms)


@dataclass(frozen=True)
class Knowledge:
    """What every model must meet, beyond being a model.

    Attributes:
        bans: For each forbidden edge or gate, the selection of the candidates that it rules out.
        limits: For each required edge or gate and each constraint, its limit.
        max_size: The greatest size, in the problem's units. None sets no limit.
    """

    bans: dict[str, int]
    limits: dict[str | Constraint, Limit]
    max_size: int | None

    @cached_property
    def forbidden(self) -> int:
        """The selection of the candidates that no model may have."""
        forbidden = 0
        for gates in self.bans.values():
            forbidden |= gates
        return forbidden

    @cached_property
    def facts(self) -> tuple[Fact, ...]:
        """The facts that the limits speak of, each once."""
        return tuple(dict.fromkeys(f for limit in self.limits.values() for _, f in limit.terms))

    def unmet(self, selection: int, vectors: Sequence[int], size: int) -> list[Demand]:
        """The demands that a model with these vectors and this size fails to meet."""
        unmet = [
            Demand("require" if isinstance(given, str) else "constraints", given)
            for given, limit in self.limits.items()
            if not limit.holds(selection, vectors)
        ]
        unmet += [Demand("forbid", text) for text, gates in self.bans.items() if selection & gates]
        if self.max_size is not None and size > self.max_size:
            unmet.append(MAX_SIZE)
        return unmet

    def is_clausal(self, demand: Demand) -> bool:
        """Whether a program holds a demand as clauses. It holds any other as a bound."""
        if demand.setting == "forbid":
            return True
        return demand.item is not None and self.limits[demand.item].is_clause


def compile_knowledge(
    named: Named,
    settings: Settings,
    candidates: Sequence[Gate],
    nodes: Sequence[str],
    position: Callable[[Reading], int],
    max_size: int | None,
) -> Knowledge:
    """The settings' demands over these candidates. `position` gives the bit of a reading."""
    numbers = {name: number for number, name in enumerate(nodes)}

    @cache
    def on_target() -> dict[str, dict[Gate, int]]:
        by_target: dict[str, dict[Gate, int]] = {name: {} for name in nodes}
        for number, gate in enumerate(candidates):
            by_target[gate.target][gate] = number
        return by_target

    def has(part: Edge | Gate) -> Has:
        own = on_target()[part.target]
        if isinstance(part, Gate):
            chosen = [own[part]] if part in own else []
        else:
            chosen = [number for gate, number in own.items() if part in edges_of(gate)]
        return Has(numbers[part.target], sum(1 << number for number in chosen))

    def fact(statement: Statement) -> Fact:
        part = named.parts[statement]
        return IsOn(numbers[part.node], position(part)) if isinstance(part, Reading) else has(part)

    def limit(terms: Iterable[tuple[int, Statement]], most: int) -> Limit:
        weights: Counter[Fact] = Counter()
        for weight, statement in terms:
            weights[fact(statement)] += weight
        return Limit(tuple((weight, one) for one, weight in weights.items() if weight), most)

    bans = {text: one.gates for text in settings.forbid if isinstance(one := fact(text), Has)}
    limits: dict[str | Constraint, Limit] = {
        text: limit(*Constraint.clause([text])) for text in settings.require
    }
    limits |= {constraint: limit(*constraint) for constraint in settings.constraints}
    return Knowledge(bans, limits, max_size)

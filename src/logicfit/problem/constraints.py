"""A user's own constraints on the models, in the names of the user's network."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral
from typing import Any, NamedTuple, TypeAlias

from logicfit.arguments import Number
from logicfit.errors import InputError
from logicfit.values.labels import label
from logicfit.values.model import Gate


class On(NamedTuple):
    """The statement that a node is on under some cues. The data need not have that condition.

    Attributes:
        stimuli: The stimuli that are applied. All other cues are left off.
        inhibitors: The nodes whose inhibitors are applied.
        treatments: The named treatments that are applied.
        time: One of the times of a time course. None is the last.
    """

    node: str
    stimuli: Sequence[str] = ()
    inhibitors: Sequence[str] = ()
    treatments: Sequence[str] = ()
    time: Number | None = None

    def __hash__(self) -> int:
        # The cues may be given as lists, which have no hash.
        return hash((self.node, *self.stimuli, *self.inhibitors, *self.treatments))

    def __str__(self) -> str:
        cues = [*self.stimuli, *(f"{node}i" for node in self.inhibitors), *self.treatments]
        when = "" if self.time is None else f" at {self.time}"
        return f"[{self.node} on under {'+'.join(cues) or 'no cue'}{when}]"


Statement: TypeAlias = "str | On"
"""True or false of each model: that it has a gate (`B<-A+!C`) or an edge (`A->B`), or an `On`."""

_Weighted: TypeAlias = "Mapping[Statement, int] | Iterable[Statement]"


class Constraint(NamedTuple):
    """A limit on the total weight of the statements that are true of a model.

    Make one with `clause`, `at_most` or `at_least`.
    """

    terms: tuple[tuple[int, Statement], ...]
    limit: int

    @staticmethod
    def clause(true: Iterable[Statement] = (), false: Iterable[Statement] = ()) -> Constraint:
        """At least one of `true` is true, or at least one of `false` is false."""
        negated = _terms(false)
        terms = (*((-weight, one) for weight, one in _terms(true)), *negated)
        return Constraint(terms, sum(weight for weight, _ in negated) - 1)

    @staticmethod
    def at_most(limit: int, statements: _Weighted) -> Constraint:
        """At most so many of the statements are true. A mapping gives each a whole weight."""
        return Constraint(_terms(statements), _integer(limit))

    @staticmethod
    def at_least(limit: int, statements: _Weighted) -> Constraint:
        """At least so many of the statements are true. A mapping gives each a whole weight."""
        return Constraint(tuple((-w, one) for w, one in _terms(statements)), -_integer(limit))

    @staticmethod
    def of(given: Any) -> Constraint:
        """A constraint from itself, or from the nested lists that JSON makes of it."""
        try:
            terms, limit = given
            weighted = tuple((_integer(weight), _statement(one)) for weight, one in terms)
        except InputError:
            raise
        except (TypeError, ValueError):
            raise InputError(
                f"constraints must be a list of Constraint, not of {given!r}"
            ) from None
        return Constraint(weighted, _integer(limit))

    def __str__(self) -> str:
        terms = " ".join(f"{weight:+} {statement}" for weight, statement in self.terms)
        return f"{terms or 0} <= {self.limit}"


def _terms(given: _Weighted) -> tuple[tuple[int, Statement], ...]:
    if isinstance(given, str | On):
        given = [given]
    pairs = given.items() if isinstance(given, Mapping) else ((one, 1) for one in given)
    return tuple((_integer(weight), _statement(one)) for one, weight in pairs)


def _statement(given: Any) -> Statement:
    if not isinstance(given, On) and type(given) not in (list, tuple):
        return spelled(given)
    node, stimuli, inhibitors, treatments, time = given
    cues = (
        (names,) if isinstance(names, str) else tuple(names)
        for names in (stimuli, inhibitors, treatments)
    )
    return On(node, next(cues), next(cues), next(cues), None if time is None else str(time))


def spelled(given: object) -> str:
    """An edge or a gate as text."""
    return label(given) if isinstance(given, Gate) else str(given)


def _integer(given: object) -> int:
    if not isinstance(given, Integral):
        raise InputError(f"a constraint's weights and limit must be whole numbers, not {given!r}")
    return int(given)

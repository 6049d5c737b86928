"""Gates and the Boolean logic models made of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple, Protocol, Self, TypeVar

from logicfit.errors import InputError


class Boolean(Protocol):
    """Anything with the Boolean operators: 0 or 1, an int with a bit per condition, a BDD."""

    def __and__(self, other: Self, /) -> Self: ...
    def __or__(self, other: Self, /) -> Self: ...
    def __invert__(self) -> Self: ...


B = TypeVar("B", bound=Boolean)


class Input(NamedTuple):
    """A node as the input of a gate: sign 1 as it is, sign -1 negated."""

    source: str
    sign: int

    def __str__(self) -> str:
        return self.source if self.sign > 0 else f"!{self.source}"


class Gate(NamedTuple):
    """The AND of some inputs, sorted by source, that switches a target on."""

    target: str
    inputs: tuple[Input, ...]

    @property
    def rank(self) -> tuple[str, int, tuple[Input, ...]]:
        """The key that candidates are sorted by: target, then size, then inputs."""
        return self.target, len(self.inputs), self.inputs

    def __str__(self) -> str:
        """The gate as caspo's files spell it, such as `g<-!c+e`."""
        return f"{self.target}<-{'+'.join(map(str, self.inputs))}"


@dataclass(frozen=True)
class Model:
    """A set of gates with no cycle. A node is the OR of its gates, and 0 if it has none.

    `error` and `mse` are None where the model has not been scored. Equality ignores them.
    """

    gates: frozenset[Gate]
    error: int | Decimal | None = field(default=None, compare=False)
    mse: float | None = field(default=None, compare=False)

    @property
    def size(self) -> int:
        """The number of inputs, summed over the gates."""
        return sum(len(gate.inputs) for gate in self.gates)

    @cached_property
    def rules(self) -> Mapping[str, tuple[Gate, ...]]:
        """The gates of each node that has any. A node comes after all of its inputs."""
        rules: dict[str, list[Gate]] = {}
        for gate in self:
            rules.setdefault(gate.target, []).append(gate)
        sources = {t: [i.source for g in gates for i in g.inputs] for t, gates in rules.items()}
        try:
            order = list(TopologicalSorter(sources).static_order())
        except CycleError as error:
            raise InputError(f"the model has a cycle: {' -> '.join(error.args[1])}") from None
        return {node: tuple(rules[node]) for node in order if node in rules}

    def propagate(
        self, stimuli: Mapping[str, B], inhibitors: Mapping[str, B], false: B, true: B
    ) -> dict[str, B]:
        """The value of each stimulus and each node with a gate. All other nodes are `false`.

        With an int that has one bit per condition, this simulates them all at once.
        """
        values = {node: on & ~inhibitors.get(node, false) for node, on in stimuli.items()}
        for target, gates in self.rules.items():
            if target not in stimuli:
                values[target] = any_fires(gates, values, false, true) & ~inhibitors.get(
                    target, false
                )
        return values

    def simulate(
        self, stimuli: Iterable[str] = (), inhibitors: Iterable[str] = ()
    ) -> dict[str, int]:
        """The value, 0 or 1, of the model's nodes when these stimuli and inhibitors are applied."""
        values = self.propagate(_applied(stimuli), _applied(inhibitors), 0, 1)
        nodes = {*values, *(source for gate in self.gates for source, _ in gate.inputs)}
        return {node: values.get(node, 0) for node in sorted(nodes)}

    def __iter__(self) -> Iterator[Gate]:
        return iter(sorted(self.gates))

    def __str__(self) -> str:
        """One rule a line, such as `e = b OR (c AND NOT g)`."""
        width = max(map(len, self.rules), default=0)
        lines = [f"{node:<{width}} = {_formula(gates)}" for node, gates in self.rules.items()]
        return "\n".join(lines) or "(no gates: every node but the stimuli stays 0)"

    def __repr__(self) -> str:
        return f"Model({', '.join(map(str, self))})"


def nodes_of(gates: Iterable[Gate]) -> set[str]:
    """The gates' targets and sources."""
    return {name for gate in gates for name in (gate.target, *dict(gate.inputs))}


def any_fires(gates: Iterable[Gate], values: Mapping[str, B], false: B, true: B) -> B:
    """The OR of these gates, where a node that `values` lacks is `false`."""
    value = false
    for gate in gates:
        fires = true
        for source, sign in gate.inputs:
            seen = values.get(source, false)
            fires &= seen if sign > 0 else ~seen
        value |= fires
    return value


def _applied(names: Iterable[str]) -> dict[str, int]:
    if isinstance(names, Mapping):
        return {name: int(bool(on)) for name, on in names.items()}
    return dict.fromkeys([names] if isinstance(names, str) else names, 1)


def _formula(gates: tuple[Gate, ...]) -> str:
    terms = []
    for gate in gates:
        term = " AND ".join(name if sign > 0 else f"NOT {name}" for name, sign in gate.inputs)
        terms.append(f"({term})" if len(gates) > 1 and len(gate.inputs) > 1 else term)
    return " OR ".join(terms)

"""Sorting a family's models by behavior, without listing them.

The walk goes through each diagram layer by layer, carrying the functions of the readouts and of
the nodes that later layers use. Paths that reach a vertex with the same functions go on as one.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence, Sized
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

from logicfit.errors import InputError
from logicfit.family.buckets import Part
from logicfit.family.diagram import Options
from logicfit.family.layout import Layout
from logicfit.solving.backend import Stopped
from logicfit.values.bits import members
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Model, any_fires

if TYPE_CHECKING:
    from oxidd.bdd import BDDFunction

MAX_BEHAVIORS = 1_000_000


@dataclass(frozen=True)
class Behavior:
    """Models that give the same readouts under every combination of cues.

    Attributes:
        model: One of the smallest of them.
        models: How many they are.
    """

    model: Model
    models: int

    @property
    def error(self) -> int | Decimal | None:
        return self.model.error

    @property
    def mse(self) -> float | None:
        return self.model.mse

    @property
    def size(self) -> int | Decimal:
        return self.model.size


# For each node, the number of its function. 0 is the constant 0, and also stands in for a function
# that no longer matters. A node whose inputs are not all known yet holds minus its rule.
_Values = tuple[int, ...]


def find_behaviors(
    candidates: Sequence[Gate],
    setup: Setup,
    layout: Layout,
    parts: Iterable[Part],
    check: Callable[[], None],
) -> list[Behavior]:
    """The behaviors of these models, best first."""
    walker = _Walker(candidates, setup, layout)
    counts: dict[_Values, int] = {}
    smallest: dict[_Values, tuple[int, int, int | Decimal | None, float | None]] = {}
    for diagram, sizes, like in parts:
        _refuse_too_many(counts)
        for (vertex, values), (models, selection) in walker.walk(diagram.layers, check).items():
            if (size := diagram.sizes[vertex]) in sizes:
                if min(values, default=0) < 0:
                    raise InputError(f"a model has a cycle: {walker.model(selection)!r}")
                counts[values] = counts.get(values, 0) + models * like.weight
                if values not in smallest or (size, selection) < smallest[values][:2]:
                    smallest[values] = size, selection, like.error, like.mse
    ranked = sorted(smallest.items(), key=lambda p: (p[1][2] or p[1][3] or 0, *p[1][:2]))
    return [
        Behavior(Model(walker.model(selection).gates, error, mse), counts[values])
        for values, (_, selection, error, mse) in ranked
    ]


def _refuse_too_many(found: Sized) -> None:
    if len(found) > MAX_BEHAVIORS:
        raise Stopped("max-behaviors")


class _Walker:
    def __init__(self, candidates: Sequence[Gate], setup: Setup, layout: Layout) -> None:
        from logicfit.family.functions import Functions, neighbourly

        self.candidates, self.layout = candidates, layout
        ordered = (candidates[number] for owned in layout.owned for number in members(owned))
        self.space = space = Functions(setup, neighbourly(ordered))
        self.functions = [space.false]
        self.numbers = {space.false: 0}
        stimuli = Model(frozenset()).propagate(
            space.stimuli, space.inhibitors, space.false, space.true
        )
        self.start = tuple(self._number(stimuli.get(name, space.false)) for name in layout.names)
        layers = range(len(layout.owned))
        last = {u: at for at in layers for u in members(layout.support(layout.owned[at]) | 1 << at)}
        self.expiring: list[list[int]] = [[] for _ in layers]
        for node, at in last.items():
            if not layout.readouts >> node & 1:
                self.expiring[at].append(node)
        self._sources: dict[Options, list[int]] = {}
        self._outcomes: dict[tuple[object, ...], list[tuple[int, int, int]]] = {}
        self._applied: dict[tuple[int, ...], int] = {}

    def model(self, selection: int) -> Model:
        return Model(frozenset(self.candidates[number] for number in members(selection)))

    def walk(
        self, layers: Sequence[Sequence[Sequence[tuple[Options, int]]]], check: Callable[[], None]
    ) -> dict[tuple[int, _Values], tuple[int, int]]:
        """For each last vertex and behavior: the number of paths, and the least selection."""
        paths = {(0, self.start): (1, 0)}
        for at, layer in enumerate(layers):
            following: dict[tuple[int, _Values], tuple[int, int]] = {}
            for step, ((vertex, values), (models, selection)) in enumerate(paths.items()):
                if not step % 256:
                    check()
                    _refuse_too_many(following)
                waiting = min(values) < 0
                for options, to in layer[vertex]:
                    for value, times, rule in self._choices(at, options, values):
                        updated = list(values)
                        updated[at] = value
                        if waiting or value < 0:
                            self._settle(at, updated)
                        else:
                            for node in self.expiring[at]:
                                updated[node] = 0
                        key = to, tuple(updated)
                        before, least = following.get(key, (0, selection | rule))
                        following[key] = before + models * times, min(least, selection | rule)
            paths = following
        return paths

    def _choices(self, at: int, options: Options, values: _Values) -> list[tuple[int, int, int]]:
        """Each value that these rules give the node, how many give it, and the least."""
        if options.idle or self.start[at]:
            return [(values[at], len(options.rules), min(options.rules))]
        if options not in self._sources:
            used = {node for rule in options.rules for node in members(self.layout.support(rule))}
            self._sources[options] = sorted(used)
        key = (options, *[values[node] for node in self._sources[options]])
        if key not in self._outcomes:
            rules: dict[int, list[int]] = {}
            for rule in options.rules:
                rules.setdefault(self._apply(at, rule, values, at), []).append(rule)
            self._outcomes[key] = [(value, len(some), min(some)) for value, some in rules.items()]
        return self._outcomes[key]

    def _apply(self, node: int, rule: int, values: Sequence[int], at: int) -> int:
        """The node's value under a rule, where the layers up to `at` have been chosen."""
        sources = list(members(self.layout.support(rule)))
        layers, names, space = len(self.expiring), self.layout.names, self.space
        if any(values[u] < 0 or at < u < layers or u == node for u in sources):
            return -rule
        key = (rule, *[values[source] for source in sources])
        if key not in self._applied:
            known = {names[source]: self.functions[values[source]] for source in sources}
            gates = (self.candidates[number] for number in members(rule))
            function = any_fires(gates, known, space.false, space.true)
            self._applied[key] = self._number(
                function & ~space.inhibitors.get(names[node], space.false)
            )
        return self._applied[key]

    def _settle(self, at: int, values: list[int]) -> None:
        """Apply the rules that waited for a later input, and forget what none still needs."""
        waiting = [node for node, value in enumerate(values) if value < 0]
        while True:
            for node in waiting:
                values[node] = self._apply(node, -values[node], values, at)
            if (left := [node for node in waiting if values[node] < 0]) == waiting:
                break
            waiting = left
        needed = self.layout.support(sum(-values[node] for node in waiting))
        for nodes in self.expiring[: at + 1]:
            for node in nodes:
                if values[node] > 0 and not needed >> node & 1:
                    values[node] = 0

    def _number(self, function: BDDFunction) -> int:
        if function not in self.numbers:
            self.numbers[function] = len(self.functions)
            self.functions.append(function)
        return self.numbers[function]

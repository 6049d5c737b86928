"""A set of models as a layered graph: one layer for each node, and one path for each model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

from logicfit.family.layout import Layout

_BATCH = 4096
"""The most selections to hold for one vertex while listing."""


@dataclass(frozen=True, eq=False, slots=True)
class Options:
    """Rules of one node, as selections, any of which leads on in the same way.

    `idle` rules are those with gates that have no path to a readout.
    """

    rules: tuple[int, ...]
    idle: bool = False


Layer = Sequence[Sequence[tuple[Options, int]]]
"""For each vertex, its arcs, each with the vertex of the next layer that it leads to."""


@dataclass(frozen=True, eq=False)
class Diagram:
    """Paths start at vertex 0. Those that end at vertex i have the size `sizes[i]`."""

    layers: Sequence[Layer]
    sizes: Sequence[int]

    def counts(self) -> dict[int, int]:
        """The number of models of each size."""
        return dict(zip(self.sizes, self._heads()[-1], strict=True))

    def tally(self, sizes: Container[int], into: Counter[Options], weight: int = 1) -> None:
        """Add, for each Options, how many models of these sizes have any one rule of it."""
        passes = zip(self.layers, self._heads(), self._tails(sizes)[1:], strict=False)
        for layer, heads, tails in passes:
            for arcs, head in zip(layer, heads, strict=True):
                for options, vertex in arcs:
                    into[options] += weight * head * tails[vertex]

    def selections(self, size: int, skip: int = 0) -> Iterator[list[int]]:
        """The models of one size after the first `skip`, in batches.

        They are ordered by the rule of each layer in turn, with the idle rules last.
        """
        tails = self._tails([size])
        endings: dict[tuple[int, int], list[int]] = {}

        def steps(depth: int, vertex: int) -> list[tuple[bool, int, int]]:
            return sorted(
                (options.idle, rule, to)
                for options, to in self.layers[depth][vertex]
                if tails[depth + 1][to]
                for rule in options.rules
            )

        def ending(start: tuple[int, int]) -> list[int]:
            pending = [start]
            while start not in endings:
                depth, vertex = here = pending[-1]
                onward = steps(depth, vertex) if depth < len(self.layers) else []
                if missing := {(depth + 1, to) for _, _, to in onward} - endings.keys():
                    pending += missing
                    continue
                pending.pop()
                endings[here] = [
                    rule | rest for _, rule, to in onward for rest in endings[depth + 1, to]
                ] or [0]
            return endings[start]

        stack = [(0, 0, 0)]
        while stack:
            depth, vertex, chosen = stack.pop()
            if (count := tails[depth][vertex]) <= skip:
                skip -= count
            elif count <= _BATCH:
                yield [chosen | rest for rest in ending((depth, vertex))[skip:]]
                skip = 0
            else:
                stack += [(depth + 1, to, chosen | r) for _, r, to in steps(depth, vertex)[::-1]]

    def _heads(self) -> list[list[int]]:
        """For each vertex, the number of ways to reach it."""
        heads = [[1]]
        for layer, following in zip(self.layers, [*self.layers, self.sizes][1:], strict=True):
            reached = [0] * len(following)
            for arcs, head in zip(layer, heads[-1], strict=True):
                for options, vertex in arcs:
                    reached[vertex] += head * len(options.rules)
            heads.append(reached)
        return heads

    def _tails(self, sizes: Container[int]) -> list[list[int]]:
        """For each vertex, the number of ways from it to an end with one of these sizes."""
        tails = [[int(size in sizes) for size in self.sizes]]
        for layer in reversed(self.layers):
            after = tails[-1]
            tails.append([sum([len(o.rules) * after[to] for o, to in arcs]) for arcs in layer])
        return tails[::-1]


def diagram_of(layout: Layout, selections: Iterable[int], size: int) -> Diagram:
    """The diagram of a list of models of one size. Paths join where the same endings remain."""
    vertices: dict[tuple[int, ...], int] = {tuple(sorted(selections)): 0}
    layers = []
    for depth, owned in enumerate(layout.owned, 1):
        following: dict[tuple[int, ...], int] = {}
        layer = []
        for endings in vertices:
            rests: dict[int, list[int]] = {}
            for ending in endings:
                rests.setdefault(rule := ending & owned, []).append(ending ^ rule)
            rules: dict[int, list[int]] = {}
            for rule, rest in rests.items():
                # A model that is listed twice takes its last step twice.
                times = len(rest) if depth == len(layout.owned) else 1
                vertex = following.setdefault(tuple(rest[::times]), len(following))
                rules.setdefault(vertex, []).extend([rule] * times)
            layer.append([(Options(tuple(some)), vertex) for vertex, some in rules.items()])
        layers.append(layer)
        vertices = following
    return Diagram(layers, [size])

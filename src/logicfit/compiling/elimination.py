"""Vertex elimination, which says with plain clauses what the paths of a chosen graph may be.

Vertices are taken out one by one, least connected first, and each path through one becomes an arc.
Every new variable is defined, so no solution is doubled.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heapify, heappop, heappush
from itertools import product

from logicfit.compiling.program import Arc, Builder, Support
from logicfit.values.graphs import strong_components

_OUTSIDE = 0
"""The vertex that stands for all the causes outside a loop. No literal has its number."""


class _Graph:
    """Arcs, each of which is present where one of its literals is true."""

    def __init__(self, builder: Builder) -> None:
        self._builder = builder
        self._into: dict[int, dict[int, list[int]]] = defaultdict(dict)
        self._out: dict[int, dict[int, list[int]]] = defaultdict(dict)

    def join(self, tail: int, head: int, *literals: int) -> None:
        """Add an arc that is present where all these literals are true."""
        self._into[head][tail] = self._out[tail].setdefault(head, [])
        self._into[head][tail].append(self._builder.all_of(literals))

    def take(self, vertices: Iterable[int]) -> Iterator[tuple[int, dict[int, int], dict[int, int]]]:
        """Take each vertex out, with the literals of its arcs by their tails and by their heads."""
        into, out, any_of = self._into, self._out, self._builder.any_of

        def paths(vertex: int) -> int:
            return len(into[vertex]) * len(out[vertex])

        left = set(vertices)
        queue = [(paths(vertex), vertex) for vertex in left]
        heapify(queue)
        while queue:
            count, vertex = heappop(queue)
            if vertex not in left or count != paths(vertex):
                continue
            left.remove(vertex)
            entering = {tail: any_of(ways) for tail, ways in into.pop(vertex).items()}
            leaving = {head: any_of(ways) for head, ways in out.pop(vertex).items()}
            for tail in entering:
                del out[tail][vertex]
            for head in leaving:
                del into[head][vertex]
            yield vertex, entering, leaving
            for neighbour in left & {*entering, *leaving}:
                heappush(queue, (paths(neighbour), neighbour))


def forbid_cycles(builder: Builder, arcs: Sequence[Arc]) -> None:
    """Add clauses against cycles. Each ends as an arc from a vertex to itself."""
    graph = _Graph(builder)

    def join(tail: int, head: int, *literals: int) -> None:
        if tail == head:
            builder.clauses.append(tuple(-literal for literal in literals))
        else:
            graph.join(tail, head, *literals)

    for literal, tail, head in arcs:
        join(tail, head, literal)
    for _, entering, leaving in graph.take(vertex for arc in arcs for vertex in arc[1:]):
        for tail, head in product(entering, leaving):
            join(tail, head, entering[tail], leaving[head])


def forbid_unfounded(
    builder: Builder, supports: Sequence[Support], check: Callable[[], None], most: int
) -> None:
    """Add clauses by which propagation rejects a loop of literals that only explains itself.

    They remove no solution, so they simply end once the builder has `most` variables.
    """
    numbers = {support.literal: number for number, support in enumerate(supports)}
    causes = [[numbers[r.cause] for r in s.reasons if r.cause in numbers] for s in supports]
    for component in strong_components(causes):
        if len(component) == 1:
            continue
        inside = {supports[number].literal for number in component}
        graph = _Graph(builder)
        for literal, reasons in map(supports.__getitem__, component):
            for guard, cause in reasons:
                if cause in inside:
                    graph.join(cause, literal, guard)
                else:
                    graph.join(_OUTSIDE, literal, *filter(None, (guard, cause)))
        # These have lost a path back to themselves. For any other, the support says as much.
        narrowed: set[int] = set()
        for literal, entering, leaving in graph.take(inside):
            check()
            if builder.variables + len(entering) * len(leaving) > most:
                return
            if literal in narrowed:
                ways = (builder.all_of([*filter(None, pair)]) for pair in entering.items())
                builder.clauses.append((-literal, *ways))
            for head, arc in leaving.items():
                onward = builder.all_of([literal, arc])
                if literal in narrowed or head in entering:
                    narrowed.add(head)
                for tail in entering.keys() - {head}:
                    graph.join(tail, head, entering[tail], onward)

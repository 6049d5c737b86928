"""How many of a family's models have each rule, gate and edge, counted on the diagrams."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from logicfit.family.buckets import Part
from logicfit.family.diagram import Options
from logicfit.values.bits import members
from logicfit.values.model import Gate
from logicfit.values.network import Edge, edges_of


def count_rules(parts: Iterable[Part]) -> Counter[int]:
    """For each rule, as a selection of one node's candidates, the models that have it."""
    tally: Counter[Options] = Counter()
    for diagram, buckets in parts:
        diagram.tally(buckets, tally, next(iter(buckets.values())).weight)
    rules: Counter[int] = Counter()
    for options, models in tally.items():
        for rule in options.rules:
            rules[rule] += models
    return rules


def count_gates(candidates: Sequence[Gate], rules: Mapping[int, int]) -> dict[Gate, int]:
    """For each candidate, the models that have it."""
    counts = [0] * len(candidates)
    for rule, models in rules.items():
        for number in members(rule):
            counts[number] += models
    return dict(zip(candidates, counts, strict=True))


def count_edges(
    candidates: Sequence[Gate], rules: Mapping[int, int], slow: bool | None
) -> dict[Edge, int]:
    """For each edge, the models that have it in some gate: see `Family.edge_occurrences`."""

    def counted(gate: Gate) -> set[Edge]:
        inputs = zip(edges_of(gate), gate.inputs, strict=True)
        return {edge for edge, one in inputs if slow in (None, one.delay > 0)}

    edges = list(map(counted, candidates))
    counts = dict.fromkeys(sorted(set().union(*edges)), 0)
    # All the gates with one edge have one target, so they belong to one rule of a model.
    for rule, models in rules.items():
        for edge in set().union(*(edges[number] for number in members(rule))):
            counts[edge] += models
    return counts

"""The order in which a family's diagrams take the nodes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from logicfit.values.graphs import strong_components
from logicfit.values.memories import split_source
from logicfit.values.model import Gate


@dataclass(frozen=True)
class Layout:
    """Nodes numbered so that most come soon after their inputs. It depends on the candidates only.

    Attributes:
        names: The targets of the candidates, one for each *layer*, then the other inputs.
        owned: For each layer, the selection of its node's candidates.
    """

    names: tuple[str, ...]
    owned: tuple[int, ...]


def lay_out(candidates: Sequence[Gate]) -> Layout:
    """Order the nodes so that few are ever waiting for a target, which keeps diagrams narrow."""
    targets = list(dict.fromkeys(gate.target for gate in candidates))
    numbers = {name: number for number, name in enumerate(targets)}
    inputs: list[set[str]] = [set() for _ in targets]
    owned = [0] * len(targets)
    start = 0
    for target, run in groupby(candidates, key=lambda gate: gate.target):
        gates = list(run)
        inputs[numbers[target]].update(source for gate in gates for source, _ in gate.inputs)
        owned[numbers[target]] |= (1 << len(gates)) - 1 << start
        start += len(gates)
    node_of = {source: split_source(source)[0] for source in set().union(*inputs)}
    feeding = [
        sorted({numbers.get(node_of[source], target) for source in sources} - {target})
        for target, sources in enumerate(inputs)
    ]
    components = strong_components(feeding)
    order = _order(feeding, components)
    names = (*(targets[node] for node in order), *sorted(node_of.values() - numbers.keys()))
    return Layout(names, tuple(owned[node] for node in order))


def _order(feeding: Sequence[Sequence[int]], components: Sequence[Sequence[int]]) -> list[int]:
    """Topological where it can be. Of the nodes that are ready, the one with the oldest input."""
    fed: list[list[int]] = [[] for _ in feeding]
    for node, sources in enumerate(feeding):
        for source in sources:
            fed[source].append(node)
    missing = [len(sources) for sources in feeding]
    oldest = [len(feeding)] * len(feeding)
    ready = {node for node, count in enumerate(missing) if not count}
    waiting = [node for component in components for node in component]
    rank = {node: rank for rank, component in enumerate(components) for node in component}
    placed: dict[int, None] = {}
    while len(placed) < len(feeding):
        if not ready:
            waiting = [node for node in waiting if node not in placed]
            ready = {min(waiting, key=lambda n: (rank[n], missing[n], oldest[n]))}
        node = min(ready, key=lambda n: (oldest[n], n))
        ready.remove(node)
        placed[node] = None
        for target in fed[node]:
            missing[target] -= 1
            oldest[target] = min(oldest[target], len(placed))
            if not missing[target] and target not in placed:
                ready.add(target)
    return list(placed)

"""The gates that a network allows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import prod

from logicfit.errors import InputError
from logicfit.values.dataset import Setup
from logicfit.values.memories import memory, spelled_as_memory
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network, edges_of

MAX_CANDIDATES = 1_000_000
MAX_WITHOUT_LENGTH = 100_000
"""The limit where no `length` is given. So many then come from nodes too wide for any solver."""


def candidates(network: Network, setup: Setup, length: int = 0, delay: int = 0) -> tuple[Gate, ...]:
    """Every gate over a node's inputs with no source twice and at most `length` inputs.

    Each edge gives an input for each delay from 0 to `delay`, and a self-loop only delayed ones.
    An edge into a stimulus gives none. Gates come by target, then by their number of inputs.

    Raises:
        InputError: There would be too many.
    """
    if delay and (ambiguous := next(filter(spelled_as_memory, network.nodes), None)):
        raise InputError(f"the node {ambiguous} is spelled like a delayed input. Rename it")
    stimuli = set(setup.stimulated)
    along: dict[Edge, list[Input]] = {}
    inputs: dict[str, list[Input]] = {}
    for edge in network.edges:
        source, sign, target = edge
        delays = () if target in stimuli else range(source == target, delay + 1)
        if delays:
            along[edge] = [Input(memory(source, one), sign) for one in delays]
            inputs.setdefault(target, []).extend(along[edge])
    declared = [
        (gate.target, [along.get(edge, []) for edge in edges_of(gate)])
        for gate in network.gates
        if len(dict(gate.inputs)) == len(gate.inputs)
    ]
    _refuse_too_many(inputs, length)
    if delay and sum(prod(map(len, choices)) for _, choices in declared) > MAX_CANDIDATES:
        raise InputError(
            f"with delays, the network's declared gates give more than the limit of"
            f" {MAX_CANDIDATES:,} candidate gates. Use a smaller --delay"
        )
    found = {
        Gate(target, chosen)
        for target, offered in inputs.items()
        for chosen in _sets(offered, length)
    }
    for target, choices in declared:
        found.update(Gate(target, tuple(sorted(chosen))) for chosen in product(*choices))
    return tuple(sorted(found, key=lambda gate: gate.rank))


def advice_on_length(length: int) -> str:
    """The one command that works on a large network. Its length is 2, unless this is 1."""
    options = f"--length {1 if length == 1 else 2} --one --time-limit 60"
    return f"For a good model and a bound on its error, run `learn` with {options}"


def _sets(offered: Sequence[Input], length: int) -> Iterator[tuple[Input, ...]]:
    """Each sorted set of at most `length` of these inputs that reads no node twice."""
    by_node: dict[str, list[Input]] = {}
    for one in offered:
        by_node.setdefault(one.node, []).append(one)
    for count in range(1, min(length or len(by_node), len(by_node)) + 1):
        if len(by_node) == len(offered):
            yield from combinations(sorted(offered), count)
        else:
            for choices in combinations(by_node.values(), count):
                yield from (tuple(sorted(chosen)) for chosen in product(*choices))


def _refuse_too_many(inputs: dict[str, list[Input]], length: int) -> None:
    counts = {target: _count(offered, length) for target, offered in inputs.items()}
    limit = MAX_CANDIDATES if length else MAX_WITHOUT_LENGTH
    if sum(counts.values()) <= limit:
        return
    worst = max(counts, key=lambda target: (counts[target], len(inputs[target])))
    fitting = (n for n in (2, 1) if sum(_count(o, n) for o in inputs.values()) <= MAX_CANDIDATES)
    advice = "Use a smaller network"
    if short := next(fitting, 0):
        advice = f"--length limits the inputs of a gate. {advice_on_length(short)}"
    raise InputError(
        f"the network gives more than the limit of {limit:,} candidate gates. The most are on"
        f" {worst}, which has {len(inputs[worst])} inputs. {advice}"
    )


def _count(offered: Sequence[Input], length: int) -> int:
    """How many gates these inputs give, or some number past the limit."""
    by_size = [1]
    for ways in Counter(one.node for one in offered).values():
        by_size = [a + ways * b for a, b in zip([*by_size, 0], [0, *by_size], strict=True)]
        by_size = by_size[: length + 1] if length else by_size
        if sum(by_size) - 1 > MAX_CANDIDATES:
            break
    return sum(by_size) - 1

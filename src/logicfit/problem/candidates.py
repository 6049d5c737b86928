"""The gates that a network allows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import combinations

from logicfit.errors import InputError
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Network

MAX_CANDIDATES = 100_000


def candidates(network: Network, setup: Setup, length: int = 0) -> tuple[Gate, ...]:
    """Every gate over a node's inputs with no source twice and at most `length` inputs.

    Gates come by target, then by size. Self-loops and edges into a stimulus give none.

    Raises:
        InputError: There would be more than `MAX_CANDIDATES`.
    """
    stimuli = set(setup.stimuli)
    inputs: dict[str, list[Input]] = {}
    for source, sign, target in network.edges:
        if source != target and target not in stimuli:
            inputs.setdefault(target, []).append(Input(source, sign))
    _refuse_too_many(inputs, length)
    found: set[Gate] = set()
    for target, offered in inputs.items():
        sources = len({source for source, _ in offered})
        for size in range(1, min(length or sources, sources) + 1):
            found.update(
                Gate(target, chosen)
                for chosen in combinations(offered, size)
                if sources == len(offered) or _no_source_twice(chosen)
            )
    found.update(
        gate
        for gate in network.gates
        if set(gate.inputs) <= set(inputs.get(gate.target, ())) and _no_source_twice(gate.inputs)
    )
    return tuple(sorted(found, key=lambda gate: gate.rank))


def _no_source_twice(inputs: Sequence[Input]) -> bool:
    return len(dict(inputs)) == len(inputs)


def _refuse_too_many(inputs: dict[str, list[Input]], length: int) -> None:
    counts = {target: _count(offered, length) for target, offered in inputs.items()}
    if sum(counts.values()) <= MAX_CANDIDATES:
        return
    worst = max(counts, key=lambda target: (counts[target], len(inputs[target])))
    fitting = 0
    while sum(_count(offered, fitting + 1) for offered in inputs.values()) <= MAX_CANDIDATES:
        fitting += 1
    advice = f"--length {fitting} or less" if fitting else "--length and a smaller network"
    raise InputError(
        f"the network gives more than the limit of {MAX_CANDIDATES:,} candidate gates, most of "
        f"them on {worst}, which has {len(inputs[worst])} inputs. Bound each gate with {advice}."
        " If compression gave it those inputs, --compress none may do too"
    )


def _count(offered: Sequence[Input], length: int) -> int:
    """How many gates these inputs give, or some number past the limit."""
    by_size = [1]
    for signs in Counter(source for source, _ in offered).values():
        by_size = [a + signs * b for a, b in zip([*by_size, 0], [0, *by_size], strict=True)]
        by_size = by_size[: length + 1] if length else by_size
        if sum(by_size) - 1 > MAX_CANDIDATES:
            break
    return sum(by_size) - 1

"""The rule that no gate stands beside another whose inputs are all among its own.

The larger gate would be redundant, as the smaller fires wherever it does. Here a gate is an int
with a bit for each of its node's inputs.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import lru_cache

from logicfit.compiling.program import Clause
from logicfit.values.bits import members


def inside(small: int, large: int) -> bool:
    """Whether one gate makes another redundant."""
    return small & large == small != large


def irredundant(gates: Collection[int]) -> set[int]:
    """Those of a node's gates that none of the others makes redundant."""
    return {large for large in gates if not any(inside(small, large) for small in gates)}


def clashing(gate: int, having: Sequence[int], every: int) -> int:
    """The gates that are `inside` this one, equal to it or around it, all found at once.

    Args:
        having: For each input, the set of the gates that have it, as bits.
        every: The set of all the node's gates.
    """
    around = within = every
    for at, gates in enumerate(having):
        if gate >> at & 1:
            around &= gates
        else:
            within &= ~gates
    return around | within


@lru_cache(maxsize=4096)
def one_fewer(inputs: int) -> tuple[int, ...]:
    """Each set with one input fewer, but for the empty one. All nodes ask for the same few."""
    return tuple([fewer for at in members(inputs) if (fewer := inputs ^ 1 << at)])


def just_below(gates: Collection[int], inputs: int) -> Sequence[int]:
    """Enough of the gates inside `inputs` that each other such gate is inside one of them."""
    if all(map(gates.__contains__, smaller := one_fewer(inputs))):
        return smaller
    return [gate for gate in gates if inside(gate, inputs)]


def pairs(gates: Collection[int]) -> Iterator[tuple[int, int]]:
    """Each pair of a node's gates in which the first is inside the second."""
    for large in gates:
        pending = list(just_below(gates, large))
        seen = set(pending)
        for small in pending:
            yield small, large
            pending += (fresh := set(just_below(gates, small)) - seen)
            seen |= fresh


def clauses(gates: Mapping[int, int], cover: Callable[[int], int]) -> list[Clause]:
    """The rule as clauses. Through the covers it takes one for each input of a gate.

    Args:
        gates: A node's gates, each with the number of its candidate.
        cover: Gives the literal that is true where a chosen gate lies within some inputs.
    """
    return [
        (-number - 1, -cover(smaller))
        for inputs, number in gates.items()
        for smaller in just_below(gates, inputs)
    ]

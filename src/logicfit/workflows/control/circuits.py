"""The gates that `control` reasons about in place of a candidate: its *circuit*.

A circuit has no delays, and may have more nodes than the candidate:

- the nodes that compression bypassed (see `bypassed.py`);
- in a time course, a *copy* of each node for each time but the last, which keeps the node's name;
- *helpers*, which stand for no node and cannot be forced.
"""

from __future__ import annotations

from collections.abc import Iterator

from logicfit.values.model import Gate, Input

Circuit = tuple[Gate, ...]

_MARK = "\0"
"""No node's name has this, as names are printable."""


def helper(*description: object) -> str:
    """The name of the helper with this description."""
    return f"{_MARK}{description!r}"


def real_node(name: str) -> str:
    """The node that a name in a circuit stands for. It is empty for a helper."""
    return name.partition(_MARK)[0]


def unrolled(gate: Gate, steps: int) -> Circuit:
    """A copy of the gate for each time, with helpers for the memories that it reads."""

    def copy(node: str, step: int) -> str:
        return node if step == steps - 1 else f"{node}{_MARK}{step}"

    def has_been_on(node: str, step: int) -> str:
        return helper("has been on", node, step)

    def read(one: Input, step: int) -> Input:
        if one.delay > step:
            return Input(always_on, -one.sign)
        source = has_been_on(one.node, step - one.delay) if one.delay else copy(one.node, step)
        return Input(source, one.sign)

    def memory_gates(node: str) -> Iterator[Gate]:
        yield Gate(always_on, ())
        for step in range(steps - 1):
            yield Gate(has_been_on(node, step), (Input(copy(node, step), 1),))
            if step:
                yield Gate(has_been_on(node, step), (Input(has_been_on(node, step - 1), 1),))

    always_on = helper("always on")
    copies = (
        Gate(copy(gate.target, step), tuple(read(one, step) for one in gate.inputs))
        for step in range(steps)
    )
    return *copies, *(some for one in gate.inputs if one.delay for some in memory_gates(one.node))

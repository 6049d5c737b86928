"""The nodes of a problem with their candidates, and the links between them, in integers."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from logicfit.values.memories import split_source
from logicfit.values.model import Gate
from logicfit.values.simulation import Plate


class Memory(NamedTuple):
    """What a memory is of: it is on once `node` has been on at least `delay` times earlier."""

    node: int
    delay: int


class Node(NamedTuple):
    """A node with its candidates and its clamps, or the memory that a delayed input reads.

    Attributes:
        inputs: The (source, sign) pairs that its candidates draw on.
        gates: For each of its candidates, shortest first: the candidate's inputs, as bits over
            `inputs`, mapped to the candidate's number.
        forced: The vector of a stimulus, or of its memory. None for any other node.
        allowed: The vector of where it is not inhibited.
        activated: The vector of where a treatment sets it to 1.
        is_source: Whether a cue can switch it on, so that it can be in use without a gate.
        is_sink: Whether its rule matters even if no other node uses it.
        memory: None unless it is a memory, which has no inputs and no candidates.
    """

    name: str
    inputs: tuple[tuple[int, int], ...]
    gates: dict[int, int]
    forced: int | None
    allowed: int
    readout: bool
    activated: int = 0
    is_source: bool = False
    is_sink: bool = False
    memory: Memory | None = None

    @property
    def surely_on(self) -> int:
        """The vector of where it is on in every model."""
        return self.activated if self.forced is None else self.forced

    @property
    def reads(self) -> list[int]:
        """The nodes and memories that its value depends on."""
        return [self.memory.node] if self.memory else [source for source, _ in self.inputs]


class Link(NamedTuple):
    """All the inputs through which one node can read another, of either sign and any delay.

    Attributes:
        source: A node of the network, never a memory.
        inputs: Those inputs, as bits over the target's.
        delayed: The ones among them that are delayed.
        on_loop: Whether the network also has a path from the target to the source.
    """

    source: int
    target: int
    inputs: int
    delayed: int
    on_loop: bool


def build_nodes(
    names: Sequence[str], candidates: Sequence[Gate], plate: Plate, sinks: Container[str]
) -> tuple[Node, ...]:
    """The nodes with these names, then the memories that the candidates read."""
    sources = {gate.inputs[0].source for gate in candidates if len(gate.inputs) == 1}
    memories = sorted(sources.difference(names))
    numbers = {name: number for number, name in enumerate((*names, *memories))}
    own = {
        target: list(group)
        for target, group in groupby(enumerate(candidates), key=lambda pair: pair[1].target)
    }
    readouts = set(plate.setup.readouts)
    nodes = []
    for name in names:
        inputs = [gate.inputs[0] for _, gate in own.get(name, ()) if len(gate.inputs) == 1]
        bit = {one: 1 << position for position, one in enumerate(inputs)}
        clamped = plate.clamps.value(name, 0)
        nodes.append(
            Node(
                name,
                tuple((numbers[source], sign) for source, sign in inputs),
                {sum(map(bit.__getitem__, g.inputs)): number for number, g in own.get(name, ())},
                forced=clamped if name in plate.stimuli else None,
                allowed=plate.everywhere & ~plate.inhibitors.get(name, 0),
                readout=name in readouts,
                activated=0 if name in plate.stimuli else clamped,
                is_source=name in plate.stimuli or name in plate.activated,
                is_sink=name in sinks,
            )
        )
    for name in memories:
        remembered, delay = split_source(name)
        node = nodes[numbers[remembered]]
        nodes.append(
            Node(
                name,
                (),
                {},
                forced=None if node.forced is None else plate.memory(node.forced, delay),
                allowed=plate.memory(node.allowed, delay),
                readout=False,
                activated=plate.memory(node.activated, delay),
                memory=Memory(numbers[remembered], delay),
            )
        )
    return tuple(nodes)


def links_of(nodes: Sequence[Node], components: Sequence[Sequence[int]]) -> Iterator[Link]:
    """The links between these nodes, by target."""
    component = {node: number for number, some in enumerate(components) for node in some}
    for target, node in enumerate(nodes):
        inputs: dict[int, int] = {}
        delayed = 0
        for at, (source, _) in enumerate(node.inputs):
            if memory := nodes[source].memory:
                source, delayed = memory.node, delayed | 1 << at
            inputs[source] = inputs.get(source, 0) | 1 << at
        for source, bits in inputs.items():
            yield Link(source, target, bits, bits & delayed, component[source] == component[target])

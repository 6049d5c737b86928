"""Simulating gates, written straight from the definitions. It shares no code with the engine."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.model import Gate

Gates = frozenset[Gate]
Table = tuple[frozenset[int], ...]
"""For each readout, the numbers of the conditions in which it is 1.

A time course has such a set for each readout at the first time, then at the second, and so on.
"""

_NOWHERE = frozenset[int]()


def in_order(gates: Iterable[Gate]) -> list[Gate] | None:
    """The gates, each after all that feed it with no delay. None if there is no such order."""
    waiting, ordered = list(gates), []
    while waiting:
        # The source of a delayed input is a memory, which is never a target.
        unsettled = {gate.target for gate in waiting}
        ready = [gate for gate in waiting if unsettled.isdisjoint(dict(gate.inputs))]
        if not ready:
            return None
        ordered += ready
        waiting = [gate for gate in waiting if gate not in ready]
    return ordered


class Experiments:
    """Simulation in numbered conditions. A node's value is the set of those in which it is 1.

    Attributes:
        stimulated: For each stimulus, the conditions that apply it.
        inhibited: The same for each node that a cue inhibits.
        activated: The same for each node that a treatment activates.
    """

    def __init__(self, setup: Setup, conditions: Sequence[Condition]) -> None:
        self.readouts, self.times = setup.readouts, len(setup.times) or 1
        self.everywhere = frozenset(range(len(conditions)))
        self.stimulated: dict[str, frozenset[int]] = {}
        self.inhibited: dict[str, frozenset[int]] = {}
        self.activated: dict[str, frozenset[int]] = {}
        cues: list[tuple[Sequence[str], ...]] = [
            *(([name], [], []) for name in setup.stimuli),
            *(([], [name], []) for name in setup.inhibitors),
            *((one.stimulates, one.inhibits, one.activates) for one in setup.treatments),
        ]
        effects = self.stimulated, self.inhibited, self.activated
        for cue, targets in enumerate(cues):
            applied = {number for number, condition in enumerate(conditions) if condition[cue]}
            for effect, nodes in zip(effects, targets, strict=True):
                effect.update({node: effect.get(node, _NOWHERE) | applied for node in nodes})
        self._without_gates = {
            node: (self.stimulated.get(node, _NOWHERE) | self.activated.get(node, _NOWHERE))
            - self.inhibited.get(node, _NOWHERE)
            for node in (*self.stimulated, *self.activated)
        }

    def simulate(self, gates: Gates) -> Table:
        """What the gates predict for the readouts."""
        return tuple(on[readout] for on in self.course(gates) for readout in self.readouts)

    def course(self, gates: Gates) -> list[dict[str, frozenset[int]]]:
        """The value of each node at each time."""
        if (ordered := in_order(gates)) is None:
            raise ValueError("gates with a cycle predict nothing")
        course: list[dict[str, frozenset[int]]] = []
        for time in range(self.times):
            on = defaultdict(frozenset, self._without_gates)
            for target, inputs in ordered:
                fires = self.everywhere - self.inhibited.get(target, _NOWHERE)
                for one in inputs:
                    if one.delay:
                        earlier = (course[t] for t in range(time) if time - t >= one.delay)
                        seen = _NOWHERE.union(*(values[one.node] for values in earlier))
                    else:
                        seen = on[one.source]
                    fires = fires & seen if one.sign > 0 else fires - seen
                on[target] |= fires
            course.append(on)
        return course


def with_resting_state(
    dataset: Dataset, resting: Sequence[tuple[Decimal | None, ...]], rest: str = "auto"
) -> Dataset:
    """The data that is scored, given the values of the rows at time 0.

    Such a row observes the untreated condition at the first time, whatever its cues say. `auto`
    uses these rows only where the first time has no untreated row.
    """
    rows = zip(dataset.conditions, dataset.row_steps, strict=True)
    untreated = (0,) * len(dataset.setup.cues)
    if rest == "never" or (rest == "auto" and (untreated, 0) in rows):
        return dataset
    return replace(
        dataset,
        conditions=dataset.conditions + (untreated,) * len(resting),
        values=(*dataset.values, *resting),
        steps=dataset.steps and dataset.steps + (0,) * len(resting),
    )

"""Why the network cannot fit an observation.

Each reason is a proof. Raising a node can raise a readout only along a path whose signs multiply
to 1, and can lower it only along one whose signs multiply to -1. So where no cue that differs
between two conditions has a path of the right sign, no model follows the data in both.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from logicfit.problem.presolve import OFF
from logicfit.values.bits import members, pack
from logicfit.workflows.diagnose.floors import Floors
from logicfit.workflows.diagnose.paths import Paths
from logicfit.workflows.report.wording import applied, cue_names

_COMPARED = 256
"""The most conditions among which the nearest is sought. Any of them would be a proof."""


class Reasons:
    """The reasons for one readout, given by its node's number."""

    def __init__(self, floors: Floors, paths: Paths, readout: int) -> None:
        self._floors, self._readout, self._problem = floors, readout, floors.problem
        self._setup = setup = floors.problem.dataset.setup
        name = floors.problem.nodes[readout].name

        def signs(nodes: Iterable[str], effect: int) -> set[int]:
            return {effect * s for node in nodes for end, s in paths.signed(node) if end == name}

        self._names = cue_names(setup)
        self._starts = [bool(cue.stimulates or cue.activates) for cue in setup.effects]
        # For each cue, the directions in which applying it can move the readout.
        self._moves = [
            signs((*cue.stimulates, *cue.activates), 1) | signs(cue.inhibits, -1)
            for cue in setup.effects
        ]
        self._where = [pack(column) for column in zip(*floors.problem.conditions, strict=True)]
        self._ideal = floors.ideal(readout)
        self._observed = pack(map(bool, floors.problem.costs.weights[readout]))

    def at(self, position: int) -> str | None:
        """The reason for a position of the readout's vector, if the network's paths give one."""
        step, number = divmod(position, len(self._problem.conditions))
        condition, up = self._problem.conditions[number], bool(self._ideal >> position & 1)
        cues = [cue for cue, on in enumerate(condition) if on]
        starts = [cue for cue in cues if self._starts[cue]]
        reached = any(moves for moves, s in zip(self._moves, self._starts, strict=True) if s)
        never_on = self._floors.states[self._readout][position] == OFF
        if up and (never_on or (self._problem.settings.connected and not reached)):
            return self._never_on(cues, starts)
        if (other := self._rival(number, step, up)) is None:
            return None
        rival = self._problem.conditions[other]
        differing = [cue for cue, on in enumerate(condition) if on != rival[cue]]
        lacks = [self._lack(cue, up == bool(condition[cue])) for cue in differing]
        return (
            f"{', and '.join(lacks)}, so it cannot be {'higher' if up else 'lower'} than"
            f" {'with ' * any(rival)}{applied(self._setup, rival)}"
        )

    def _never_on(self, cues: list[int], starts: list[int]) -> str:
        if not starts:
            return "no stimulus is applied, and nothing else can switch it on"
        sources = " or ".join(self._names[cue] for cue in starts)
        if not any(self._moves[cue] for cue in starts):
            return f"no path from {sources}"
        if not any(1 in self._moves[cue] for cue in starts):
            return f"no activating path from {sources}"
        cutting = [self._names[cue] for cue in cues if -1 in self._moves[cue]]
        return f"each activating path from {sources} is cut by {' or '.join(cutting) or 'a cue'}"

    def _rival(self, number: int, step: int, up: bool) -> int | None:
        """The nearest condition with opposite data, from which no cue can make the difference."""
        conditions = self._problem.conditions
        opposite = self._observed & (~self._ideal if up else self._ideal)
        rivals = opposite >> step * len(conditions) & (1 << len(conditions)) - 1
        for on, moves, where in zip(conditions[number], self._moves, self._where, strict=True):
            if (1 if up == bool(on) else -1) in moves:
                rivals &= where if on else ~where

        def distance(other: int) -> int:
            return sum(map(int.__ne__, conditions[number], conditions[other]))

        return min(islice(members(rivals), _COMPARED), key=distance, default=None)

    def _lack(self, cue: int, raising: bool) -> str:
        if not self._moves[cue]:
            return f"no path from {self._names[cue]}"
        return f"no path by which {self._names[cue]} {'raises' if raising else 'lowers'} it"

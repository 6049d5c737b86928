"""Boolean functions of the cues, as BDDs: 40 cues would need a truth table of 10^12 rows."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from oxidd.bdd import BDDFunction, BDDManager

from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Model

MAX_NODES = 1 << 24


class Functions:
    """The functions of one setup's cues. Equal functions are equal objects."""

    def __init__(self, setup: Setup, nearby: Sequence[str] = ()) -> None:
        """`nearby` lists nodes with neighbours close together, which keeps the BDDs small."""
        self.setup = setup
        self._manager = manager = BDDManager(MAX_NODES, 1 << 16, 1)
        self.false, self.true = manager.false(), manager.true()
        rank = {name: at for at, name in reversed(list(enumerate(nearby)))}
        order = sorted(range(len(setup.cues)), key=lambda cue: -rank.get(setup.cues[cue], -1))
        variables = dict(zip(order, map(manager.var, manager.add_vars(len(order))), strict=True))
        self.stimuli = {name: variables[at] for at, name in enumerate(setup.stimuli)}
        self.inhibitors = {
            name: variables[at] for at, name in enumerate(setup.inhibitors, len(setup.stimuli))
        }

    def readouts(self, model: Model) -> list[BDDFunction]:
        """Each readout's function under a model."""
        values = model.propagate(self.stimuli, self.inhibitors, self.false, self.true)
        return [values.get(name, self.false) for name in self.setup.readouts]

    def share(self, function: BDDFunction) -> float:
        """The share of all conditions in which a function is true."""
        cues = len(self.setup.cues)
        return function.sat_count(cues) / (1 << cues)


def neighbourly(gates: Iterable[Gate]) -> list[str]:
    """The nodes of gates that come in topological order, each input just before its first use."""
    return [name for gate in gates for name in (*dict(gate.inputs), gate.target)]

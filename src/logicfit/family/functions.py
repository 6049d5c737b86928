"""Boolean functions of the cues and the time, as binary decision diagrams (BDDs).

A truth table over 40 cues would have 10^12 rows. Two BDDs are equal exactly when their functions
are, so models can be compared under every condition without listing any.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import reduce
from itertools import accumulate
from operator import and_, or_

from oxidd.bdd import BDDFunction, BDDManager

from logicfit.solving.backend import Stopped
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Model
from logicfit.values.shares import share

MAX_NODES = 1 << 24


class Functions:
    """The functions of one setup's cues and time.

    The time is held in one variable for each step after the first. Step k has the first k of them
    true and the others false.

    Attributes:
        cues: For each of the setup's cues, the function "it is applied".
        later: The variables of the time.
        at_step: For each step, the function "it is that time".
        any_step: The function "the variables of the time stand for a step".
        clamps: What the cues do to the nodes.
    """

    def __init__(self, setup: Setup, nearby: Sequence[str] = ()) -> None:
        """`nearby` lists nodes as `neighbourly` does, and decides the order of the variables."""
        self.setup = setup
        manager = _new_manager()
        self.false, self.true = manager.false(), manager.true()
        self.later = list(map(manager.var, manager.add_vars(setup.steps - 1)))
        rank = {name: at for at, name in enumerate(nearby)}
        last = [max((rank.get(n, -1) for n in cue.targets), default=-1) for cue in setup.effects]
        order = sorted(range(len(last)), key=lambda cue: -last[cue])
        variables = dict(zip(order, map(manager.var, manager.add_vars(len(order))), strict=True))
        self.cues = [variables[cue] for cue in range(len(order))]
        self.clamps = setup.clamps(self.cues)
        self._reached = list(accumulate(self.later, and_, initial=self.true))
        self.at_step = [
            reduce(and_, (~variable for variable in self.later[step:]), reached)
            for step, reached in enumerate(self._reached)
        ]
        self.any_step = reduce(or_, self.at_step)

    def readouts(self, model: Model) -> list[BDDFunction]:
        """Each readout's function under a model."""
        course = model.course(self.clamps, self.setup.steps, self.false, self.true)
        return [
            self._over_time([values.get(name, self.false) for values in course])
            for name in self.setup.readouts
        ]

    def memory(self, function: BDDFunction, delay: int) -> BDDFunction:
        """Where a node with this function has been on at least `delay` steps earlier."""
        remembered, every_variable = self.false, self._reached[-1]
        for at_step, reached in zip(self.at_step, self._reached[delay:], strict=False):
            remembered |= reached & (function & at_step).exists(every_variable)
        return remembered

    def share(self, function: BDDFunction) -> float:
        """The share of all pairs of condition and time in which a function is true."""
        true = (function & self.any_step).sat_count(len(self.cues) + len(self.later))
        return share(true, self.setup.steps << len(self.cues))

    def _over_time(self, by_step: Sequence[BDDFunction]) -> BDDFunction:
        function = by_step[-1]
        for step in reversed(range(len(self.later))):
            function = self.later[step].ite(function, by_step[step])
        return function


def gates_in_order(models: Iterable[Model]) -> Iterator[Gate]:
    """The gates of each model in turn, in topological order."""
    return (gate for model in models for rule in model.rules.values() for gate in rule)


@contextmanager
def within_memory() -> Iterator[None]:
    """Turn the BDD library's error at its fixed capacity into a stop with a reason."""
    try:
        yield
    except MemoryError:
        raise Stopped("memory") from None


def neighbourly(gates: Iterable[Gate]) -> list[str]:
    """The nodes of gates that come in topological order, with those that meet in a rule close.

    BDDs stay small when the variables that they combine are close in the order.
    """
    sources: dict[str, dict[str, None]] = {}
    for gate in dict.fromkeys(gates):
        sources.setdefault(gate.target, {}).update(dict.fromkeys(one.node for one in gate.inputs))
    # A node with one source combines nothing, so it takes its place where its value is first used.
    chains: dict[str, list[str]] = {}
    nodes: list[str] = []
    for target, names in sources.items():
        upstream = [node for name in names for node in chains.get(name, [name])]
        if len(names) == 1:
            chains[target] = [*upstream, target]
        else:
            nodes += [*upstream, target]
    nodes += (node for chain in chains.values() for node in chain)
    return list(dict.fromkeys(nodes))


def _new_manager() -> BDDManager:
    # oxidd reserves 1 GB of stack and all of its nodes at once, and aborts the process if it
    # cannot. Its recursion is only as deep as there are cues.
    os.environ.setdefault("OXIDD_STACK_SIZE", str(32 << 20))
    nodes = MAX_NODES
    if sys.platform != "win32":
        import resource

        if (limit := resource.getrlimit(resource.RLIMIT_AS)[0]) != resource.RLIM_INFINITY:
            nodes = min(nodes, limit // 256)
    return BDDManager(nodes, 1 << 16, 1)

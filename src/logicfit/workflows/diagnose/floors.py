"""Lower bounds on each readout's error that take no search."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property

from logicfit.problem import presolve
from logicfit.problem.costs import Costs
from logicfit.problem.discretization import discretize
from logicfit.problem.problem import Problem
from logicfit.values.bits import members, pack


@dataclass(frozen=True, eq=False)
class Floors:
    """The error of a problem, readout by readout. A readout is given by its node's number."""

    problem: Problem

    @cached_property
    def readouts(self) -> list[int]:
        """In the order of the setup."""
        return list(map(self.problem.network.nodes.index, self.problem.dataset.setup.readouts))

    @cached_property
    def states(self) -> list[list[int]]:
        """As `presolve.states` gives them."""
        return presolve.states(self.problem)

    def error(self, readout: int, vector: int) -> int:
        """The error of a readout with this vector."""
        costs = self.problem.costs
        own = Costs(costs.factor, self._constants[readout], {0: costs.weights[readout]})
        return own.error([vector])

    def ideal(self, readout: int) -> int:
        """The vector that fits best, if only the cues that act on the readout itself bind it."""
        node = self.problem.nodes[readout]
        if node.forced is not None:
            return node.forced
        better_on = pack(weight < 0 for weight in self.problem.costs.weights[readout])
        return better_on & node.allowed | node.surely_on

    def of_any_network(self, readout: int) -> int:
        """The least error that a Boolean model can have."""
        return self.error(readout, self.ideal(readout))

    def of_this_network(self, readout: int) -> int:
        """An error that no model is below, as each state has one value in all its conditions."""
        surely_on = self.problem.nodes[readout].surely_on
        totals = self.weights_by(readout, self.states[readout])
        saved = sum(min(0, totals[state]) for state in set(self.states[readout]) - {0, 1})
        return self.error(readout, surely_on) + self.problem.costs.factor * saved

    def weights_by(self, readout: int, keys: Iterable[Hashable]) -> Counter[Hashable]:
        """The total of a readout's weights for each key, where each bit of its vector has one."""
        totals: Counter[Hashable] = Counter()
        for key, weight in zip(keys, self.problem.costs.weights[readout], strict=True):
            totals[key] += weight
        return totals

    def wrong(self, readout: int, vector: int) -> list[int]:
        """The positions at which a vector fits worse than the ideal one."""
        weights = self.problem.costs.weights[readout]
        return [at for at in members(vector ^ self.ideal(readout)) if weights[at]]

    @cached_property
    def total(self) -> int:
        """An error that no model is below."""
        return sum(map(self.of_this_network, self.readouts))

    @cached_property
    def _constants(self) -> dict[int, int]:
        problem = self.problem
        method, factor = problem.settings.discretization, problem.costs.factor
        constants = dict.fromkeys(self.readouts, 0)
        columns = zip(*problem.dataset.values, strict=True)
        for readout, column in zip(self.readouts, columns, strict=False):
            constants[readout] = sum(v * v for v in discretize(column, method, factor) if v)
        return constants

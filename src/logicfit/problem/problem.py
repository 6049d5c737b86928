"""The shared problem representation: all that a backend needs, in integers.

Nodes, candidates and distinct conditions are numbered from 0. A *vector* is an int with one bit
per condition, and a *selection* is an int with one bit per candidate.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import compress, groupby
from typing import NamedTuple

from logicfit.problem.candidates import candidates
from logicfit.problem.discretization import EXACT, Column, discretize, scale
from logicfit.problem.settings import Settings
from logicfit.values.bits import members, pack, unpack
from logicfit.values.dataset import Condition, Dataset
from logicfit.values.graphs import strong_components
from logicfit.values.model import Gate
from logicfit.values.network import Network
from logicfit.values.simulation import Plate


class Node(NamedTuple):
    """A node with its candidates and its clamps.

    Attributes:
        inputs: The (source node, sign) pairs that its candidates draw on.
        gates: For each of its candidates, smallest first: the candidate's inputs, as bits over
            `inputs`, mapped to the candidate's number.
        forced: The vector of a stimulus. None for any other node.
        allowed: The conditions in which it is not inhibited.
    """

    name: str
    inputs: tuple[tuple[int, int], ...]
    gates: dict[int, int]
    forced: int | None
    allowed: int
    readout: bool


@dataclass(frozen=True)
class Costs:
    """The error, which is linear in the predictions p: (d - F p)^2 = d^2 + F p (F - 2d).

    Attributes:
        factor: F.
        constant: The sum of d^2, which is the error where every prediction is 0.
        weights: For each readout's node and each condition, F - 2d summed over the replicates.
    """

    factor: int
    constant: int
    weights: dict[int, list[int]]

    def error(self, vectors: Sequence[int]) -> int:
        """The error of a model whose nodes have these vectors."""
        return self.constant + self.factor * sum(
            sum(compress(weights, unpack(vectors[node], len(weights))))
            for node, weights in self.weights.items()
        )


@dataclass(frozen=True, eq=False)
class Problem:
    """One learning problem, the same for every backend.

    Attributes:
        network: The network after compression.
        dataset: The data as read.
        candidates: Every gate that a model may use.
        nodes: In the order of `network.nodes`.
        conditions: The distinct conditions, sorted.
        components: The strongly connected sets of nodes, each after those that feed it. Only
            inside one of several nodes can a model have a cycle.
    """

    network: Network
    dataset: Dataset
    settings: Settings
    candidates: tuple[Gate, ...]
    nodes: tuple[Node, ...]
    conditions: tuple[Condition, ...]
    components: tuple[tuple[int, ...], ...]
    costs: Costs

    @cached_property
    def exact_costs(self) -> Costs:
        """The costs on the values as written."""
        return _costs(self.network, self.dataset, self.conditions, "exact", 1)

    @cached_property
    def plate(self) -> Plate:
        """The conditions, ready for simulation."""
        return Plate(self.dataset.setup, self.conditions)

    @property
    def least_error(self) -> int:
        """A bound below any model's error: the best value for each readout and condition."""
        best = [0] * len(self.nodes)
        for number, weights in self.costs.weights.items():
            node = self.nodes[number]
            free = pack(weight < 0 for weight in weights) & node.allowed
            best[number] = free if node.forced is None else node.forced
        return self.costs.error(best)

    def mse(self, vectors: Sequence[int]) -> float:
        """The mean squared error, on the values as written, of a model with these vectors."""
        return self.exact_costs.error(vectors) / self._mse_divisor

    @cached_property
    def _mse_divisor(self) -> int:
        return self.exact_costs.factor**2 * max(self.dataset.observations, 1)

    def reported(self, error: int) -> int | Decimal:
        """An error in the user's units: under `exact`, those of the values as written."""
        if self.settings.discretization != "exact":
            return error
        return EXACT.divide(Decimal(error), Decimal(self.costs.factor**2))

    def redundancies(self) -> Iterator[tuple[int, int]]:
        """The pairs (a, b) of candidates on one target where a's inputs are among b's."""
        for node in self.nodes:
            for inputs, number in node.gates.items():
                pending = list(just_below(node, inputs))
                seen = set(pending)
                for smaller in pending:
                    yield node.gates[smaller], number
                    pending += (fresh := set(just_below(node, smaller)) - seen)
                    seen |= fresh


def just_below(node: Node, inputs: int) -> list[int]:
    """Enough candidates of a node inside `inputs` that each other one is inside one of them."""
    smaller = [inputs ^ 1 << position for position in members(inputs)]
    if all(subset in node.gates for subset in smaller):
        return smaller
    if len(smaller) == 1:
        return []
    return [gate for gate in node.gates if gate & inputs == gate != inputs]


def compile_problem(network: Network, dataset: Dataset, settings: Settings) -> Problem:
    """Compress the network, generate its candidates and turn the data into integer costs."""
    setup = dataset.setup
    if settings.compress != "none":
        from logicfit.problem.compression import compress as compress_network

        network = compress_network(network, setup, settings.compress)
    gates = candidates(network, setup, settings.length)
    conditions = tuple(sorted(set(dataset.conditions)))
    plate = Plate(setup, conditions)
    numbers = {name: number for number, name in enumerate(network.nodes)}
    own = {
        target: list(group)
        for target, group in groupby(enumerate(gates), key=lambda pair: pair[1].target)
    }
    readouts = set(setup.readouts)
    nodes = []
    for name in network.nodes:
        inputs = [gate.inputs[0] for _, gate in own.get(name, ()) if len(gate.inputs) == 1]
        bit = {one: 1 << position for position, one in enumerate(inputs)}
        allowed = plate.everywhere & ~plate.inhibitors.get(name, 0)
        nodes.append(
            Node(
                name,
                tuple((numbers[source], sign) for source, sign in inputs),
                {sum(map(bit.__getitem__, g.inputs)): number for number, g in own.get(name, ())},
                plate.stimuli[name] & allowed if name in plate.stimuli else None,
                allowed,
                name in readouts,
            )
        )
    components = strong_components([[source for source, _ in node.inputs] for node in nodes])
    costs = _costs(network, dataset, conditions, settings.discretization, settings.factor)
    return Problem(network, dataset, settings, gates, tuple(nodes), conditions, components, costs)


def _costs(
    network: Network, dataset: Dataset, conditions: Sequence[Condition], method: str, factor: int
) -> Costs:
    columns: list[Column] = list(zip(*dataset.values, strict=True))
    factor = scale(columns, method, factor)
    numbers = {condition: number for number, condition in enumerate(conditions)}
    rows = [numbers[condition] for condition in dataset.conditions]
    constant = 0
    weights = {}
    for name, column in zip(dataset.setup.readouts, columns, strict=False):
        sums = weights[network.nodes.index(name)] = [0] * len(conditions)
        for condition, value in zip(rows, discretize(column, method, factor), strict=True):
            if value is not None:
                constant += value * value
                sums[condition] += factor - 2 * value
    return Costs(factor, constant, weights)

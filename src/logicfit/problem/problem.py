"""The shared problem representation: all that a backend needs, in integers.

Nodes, candidates and distinct conditions are numbered from 0. A *vector* is an int with one bit
for each condition at each time, and a *selection* is an int with one bit for each candidate.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import NamedTuple

from logicfit.problem import acyclicity, redundancy
from logicfit.problem.candidates import candidates
from logicfit.problem.costs import Costs, costs_of
from logicfit.problem.demands import Named, read_statements, refuse_absent_edges
from logicfit.problem.discretization import written
from logicfit.problem.knowledge import Knowledge, compile_knowledge
from logicfit.problem.nodes import Link, build_nodes, links_of
from logicfit.problem.nodes import Node as Node
from logicfit.problem.settings import Settings
from logicfit.problem.sizes import candidate_sizes
from logicfit.values.bits import members, pack
from logicfit.values.dataset import Condition, Dataset, Setup
from logicfit.values.graphs import strong_components
from logicfit.values.model import Gate
from logicfit.values.network import Network
from logicfit.values.simulation import Plate


class Place(NamedTuple):
    """Where a candidate stands: its target, and its inputs as bits over the target's."""

    node: int
    inputs: int


@dataclass(frozen=True, eq=False)
class Problem:
    """One learning problem, the same for every backend.

    Attributes:
        network: The network after compression.
        dataset: The data as read.
        candidates: Every gate that the network allows.
        nodes: Those of `network.nodes`, in that order, and then the memories of a time course.
        conditions: The distinct conditions, sorted.
        plate: The conditions at each time, ready for simulation.
        components: The strongly connected sets of nodes, each after those that feed it. Only
            inside one of several nodes can a model have a cycle.
        costs: The error on the discretized values.
        sizes: The size of each candidate, in units of `size_unit`.
        knowledge: What the user demands of the models.
    """

    network: Network
    dataset: Dataset
    settings: Settings
    candidates: tuple[Gate, ...]
    nodes: tuple[Node, ...]
    conditions: tuple[Condition, ...]
    plate: Plate
    components: tuple[tuple[int, ...], ...]
    costs: Costs
    sizes: tuple[int, ...]
    size_unit: Fraction
    knowledge: Knowledge

    @cached_property
    def exact_costs(self) -> Costs:
        """The error on the values as written."""
        return costs_of(self.dataset, self.network.nodes, self.conditions, self.plate, "exact", 1)

    @cached_property
    def links(self) -> tuple[Link, ...]:
        """Each pair of nodes of which one can read the other."""
        return tuple(links_of(self.nodes, self.components))

    @cached_property
    def arcs(self) -> tuple[Link, ...]:
        """The links that may form no cycle."""
        return acyclicity.arcs(self.links)

    @cached_property
    def places(self) -> dict[int, Place]:
        """The place of each candidate, by its number."""
        return {
            candidate: Place(number, inputs)
            for number, node in enumerate(self.nodes)
            for inputs, candidate in node.gates.items()
        }

    def inputs_used(self, selection: int) -> dict[int, int]:
        """For each node with a selected gate, the inputs that its gates have, as bits."""
        used: dict[int, int] = {}
        for node, inputs in map(self.places.__getitem__, members(selection)):
            used[node] = used.get(node, 0) | inputs
        return used

    def redundancies(self) -> Iterator[tuple[int, int]]:
        """The pairs (a, b) of candidates on one target where a's inputs are among b's."""
        for node in self.nodes:
            for small, large in redundancy.pairs(node.gates):
                yield node.gates[small], node.gates[large]

    @property
    def least_error(self) -> int:
        """A bound below any model's error: the best value for each readout and condition."""
        best = [node.surely_on for node in self.nodes]
        for number, weights in self.costs.weights.items():
            if (node := self.nodes[number]).forced is None:
                best[number] |= pack(weight < 0 for weight in weights) & node.allowed
        return self.costs.error(best)

    def mse(self, vectors: Sequence[int]) -> float:
        """The mean squared error, on the values as written, of a model with these vectors."""
        return self.exact_costs.error(vectors) / self._mse_divisor

    @cached_property
    def _mse_divisor(self) -> int:
        return self.exact_costs.factor**2 * max(self.dataset.observations, 1)

    def size(self, selection: int) -> int:
        """The size of a selection of candidates, in units."""
        return sum(map(self.sizes.__getitem__, members(selection)))

    @cached_property
    def price(self) -> int | Fraction:
        """The error that one unit of size must save under the penalty. 0 without one."""
        price = Fraction(self.settings.penalty) * self.costs.factor**2 * self.size_unit
        return price if price.denominator > 1 else price.numerator

    def rank(self, error: int, size: int) -> tuple[int | Fraction, int]:
        """The optimum is the model for which this is least: its objective, then its size."""
        return error + self.price * size, size

    @cached_property
    def error_unit(self) -> Fraction:
        """What an error of 1 here is to the user: 1 / F^2 under `exact`, and otherwise 1."""
        return Fraction(1, self.costs.factor**2 if self.settings.discretization == "exact" else 1)

    def reported(self, error: int | Fraction) -> int | Decimal:
        """An error or an objective in the user's units: under `exact`, those of the values."""
        if self.settings.discretization != "exact":
            return written(error)
        return Decimal(written(error * self.error_unit))

    def reported_size(self, size: int) -> int | Decimal:
        """A size in units as the user's number."""
        return size if self.size_unit == 1 else written(size * self.size_unit)


def compile_problem(network: Network, dataset: Dataset, settings: Settings) -> Problem:
    """Compress the network, generate its candidates, and number all that the problem speaks of.

    Raises:
        InputError: The settings name something that does not exist, or there are too many
            candidates.
    """
    setup = dataset.setup
    delay = min(settings.delay, setup.steps - 1)
    named = read_statements(network, setup, settings)
    if settings.compress != "none":
        network = _compressed(network, setup, settings, delay, named)
    refuse_absent_edges(named, network)
    gates = candidates(network, setup, settings.length, delay)
    conditions = tuple(sorted({*dataset.conditions, *(r.condition for r in named.readings)}))
    plate = Plate(setup, conditions)
    sizes, unit = candidate_sizes(network, gates)
    knowledge = compile_knowledge(
        named,
        settings,
        gates,
        network.nodes,
        lambda reading: plate.position(conditions.index(reading.condition), reading.step),
        None if settings.max_size is None else floor(Fraction(settings.max_size) / unit),
    )
    # Where loose ends are allowed, a limit can call for gates that have no path to a readout.
    # Taking its nodes for sinks makes sure that trimming a model leaves each fact as it was.
    limited = () if settings.connected else (network.nodes[fact.node] for fact in knowledge.facts)
    nodes = build_nodes(network.nodes, gates, plate, {*setup.readouts, *limited})
    return Problem(
        network=network,
        dataset=dataset,
        settings=settings,
        candidates=gates,
        nodes=nodes,
        conditions=conditions,
        plate=plate,
        components=strong_components([node.reads for node in nodes]),
        costs=costs_of(
            dataset, network.nodes, conditions, plate, settings.discretization, settings.factor
        ),
        sizes=sizes,
        size_unit=unit,
        knowledge=knowledge,
    )


def _compressed(
    network: Network, setup: Setup, settings: Settings, delay: int, named: Named
) -> Network:
    from logicfit.problem.compression import compress

    smaller = compress(
        network,
        setup,
        settings.compress,
        connected=settings.connected,
        delay=delay,
        keep=named.nodes,
        wanted=named.wanted(settings),
    )
    # Compression drops edges that no model can use, such as those into a stimulus. One that a
    # demand names stays, so that the demand is not taken for a mistake.
    if lost := set(named.edges).intersection(network.edges).difference(smaller.edges):
        return replace(smaller, edges=(*smaller.edges, *lost))
    return smaller

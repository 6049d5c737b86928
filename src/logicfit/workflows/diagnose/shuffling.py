"""Data and networks with some of their structure destroyed, to show what chance alone gives."""

from __future__ import annotations

from dataclasses import replace
from decimal import Decimal
from random import Random

from logicfit.problem.checking import simulate
from logicfit.problem.problem import Problem
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.network import Network
from logicfit.workflows.diagnose.changes import rewired

_SWAPS = 10
"""How many swaps are tried for each edge."""


def shuffled_data(dataset: Dataset, random: Random) -> Dataset:
    """The data with the treated conditions exchanged at random.

    A condition's replicates and times move together. Untreated rows stay, as normalization makes
    them 0, which any network would fit.
    """
    treated = sorted(set(filter(any, dataset.conditions)))
    others = dict(zip(treated, random.sample(treated, len(treated)), strict=True))
    return replace(dataset, conditions=tuple(others.get(one, one) for one in dataset.conditions))


def shuffled_network(network: Network, setup: Setup, random: Random) -> Network:
    """The network with the sources of its edges swapped at random.

    Each node keeps its number of targets, and the number, signs and costs of its inputs. Self-loops
    and edges into stimuli stay as they are.
    """
    stimuli = set(setup.stimulated)
    edges = [e for e in network.edges if e.target not in stimuli and e.source != e.target]
    # Two edges of opposite signs between the same nodes move as one.
    pairs = sorted({(edge.source, edge.target) for edge in edges})
    sources, taken = {pair: pair[0] for pair in pairs}, set(pairs)
    for _ in range(_SWAPS * len(pairs)):
        one, other = random.choices(pairs, k=2)
        new = {(sources[other], one[1]), (sources[one], other[1])}
        if taken.isdisjoint(new) and all(source != target for source, target in new):
            taken -= {(sources[one], one[1]), (sources[other], other[1])}
            taken |= new
            sources[one], sources[other] = sources[other], sources[one]
    return rewired(network, {e: e._replace(source=sources[e.source, e.target]) for e in edges})


def shuffled_residuals(problem: Problem, selection: int, random: Random) -> Dataset:
    """The data with each readout's values exchanged among the rows that a model predicts alike.

    Where their mean is nearer to the other prediction, the values are also mirrored. So the model
    is right about this data, up to noise like the real one. Missing values and untreated rows stay.
    """
    dataset, vectors = problem.dataset, simulate(problem, selection)
    numbers = {condition: number for number, condition in enumerate(problem.conditions)}
    places = zip(dataset.conditions, dataset.row_steps, strict=True)
    positions = [problem.plate.position(numbers[condition], step) for condition, step in places]
    table = [list(row) for row in dataset.values]
    for column, readout in enumerate(dataset.setup.readouts):
        vector = vectors[problem.network.nodes.index(readout)]
        alike: tuple[dict[int, Decimal], dict[int, Decimal]] = {}, {}
        for row, position in enumerate(positions):
            if (value := table[row][column]) is not None and any(dataset.conditions[row]):
                alike[vector >> position & 1][row] = value
        for predicted, own in enumerate(alike):
            values = random.sample(list(own.values()), len(own))
            mirrored = 2 * sum(abs(value - predicted) for value in values) > len(values)
            for row, value in zip(own, values, strict=True):
                table[row][column] = 1 - value if mirrored else value
    return replace(dataset, values=tuple(map(tuple, table)))

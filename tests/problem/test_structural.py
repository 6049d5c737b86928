"""Structural compression against none, on random networks with many hidden nodes."""

from dataclasses import replace
from decimal import Decimal
from itertools import product
from random import Random

import pytest

from logicfit import Dataset, Edge, Gate, Input, Model, Network, Settings, Setup, learn
from logicfit.problem.compression import compress, decompress
from logicfit.testing import Instance, Judge
from logicfit.testing.brute_force import all_rules
from logicfit.values.treatments import Treatment


def random_problem(seed, models=400):
    """Mostly relays, forks and junctions. Every condition is measured, with random values."""
    random = Random(seed)
    names = list("abcdefghi"[: random.randint(4, 9)])
    stimuli, inner = names[: (first := random.choice((1, 2, 2)))], names[first:]
    setup = Setup(
        tuple(stimuli),
        tuple(random.sample(inner, random.random() < 0.2)),
        tuple({names[-1]: 0, random.choice([*inner, *names[-1:] * 9]): 0}),
        treatments=(Treatment("X", activates=(random.choice(inner),)),) * (random.random() < 0.15),
        times=(Decimal(1), Decimal(2)) * (random.random() < 0.15),
    )
    rows = list(product(range(setup.steps), product((0, 1), repeat=len(setup.cues))))
    values = tuple(tuple(Decimal(random.randint(0, 1)) for _ in setup.readouts) for _ in rows)
    steps, conditions = zip(*rows, strict=True)
    dataset = Dataset(setup, conditions, values, steps=steps if setup.times else ())
    settings = Settings(length=random.choice((0, 0, 1, 2)), connected=seed % 2 == 0)
    pairs = [(random.choice(names[: names.index(node)][-3:]), node) for node in inner]
    pairs = [pair for pair in pairs if random.random() < 0.9]
    for _ in range(random.randint(1, 5)):
        pair = sorted(random.choices(names, k=2), reverse=random.random() < 0.2)
        pairs.append(random.choice(pairs) if pairs and random.random() < 0.15 else pair)
    network = Network((), tuple(names))
    for source, target in pairs:
        edges = (*network.edges, Edge(source, random.choice((1, 1, -1)), target))
        grown = replace(network, edges=edges)
        signs = {u: sign for u, sign, v in grown.edges if v == target != u}
        if len(signs) > 1 and random.random() < 0.2:
            declared = Gate(target, tuple(Input(*one) for one in signs.items()))
            grown = replace(grown, gates=(*grown.gates, declared))
        if all_rules(Judge(grown, dataset, settings), models):
            network = grown
    return Instance(network, dataset, settings)


def uncompressed(instance):
    return replace(instance, settings=replace(instance.settings, compress="none"))


def check_nothing_is_lost_or_invented(instance):
    """Gives whether any node was removed."""
    small, whole = instance.oracle(), uncompressed(instance).oracle()
    behaviors = {gates: whole.judge.behavior(gates) for gates in whole.models}
    assert set(map(small.judge.behavior, small.models)) == set(behaviors.values())
    for gates in small.models:
        restored = decompress(Model(gates), small.judge.network).gates
        assert behaviors[restored] == small.judge.behavior(gates)
    return small.judge.network.nodes != instance.network.nodes


@pytest.mark.parametrize("first", range(0, 400, 100))
def test_both_networks_have_the_same_behaviors_and_each_model_maps_back(first):
    problems = map(random_problem, range(first, first + 100))
    assert sum(map(check_nothing_is_lost_or_invented, problems)) > 70


@pytest.mark.parametrize("demand", ["forbid", "require"])
def test_a_demand_on_one_of_the_users_edges_loses_no_model(demand):
    for seed in range(150):
        instance = random_problem(seed)
        if instance.network.edges:
            edge = str(Random(seed).choice(instance.network.edges))
            settings = replace(instance.settings, **{demand: (edge,)})
            check_nothing_is_lost_or_invented(replace(instance, settings=settings))


@pytest.mark.parametrize(
    ("edges", "require", "connected", "values"),
    [
        ("ax ay xr yr br", "b->r", True, (0, 0, 1, 1)),
        ("ax ay xr yr bh hr", "h<-b", True, (0, 0, 1, 1)),
        ("ax xr br", "b->r", False, (0, 0, 0, 0)),
        ("xr br ar", "b->r", False, (0, 0, 1, 1)),
    ],
)
def test_a_requirement_can_be_met_by_a_gate_with_no_effect(edges, require, connected, values):
    network = [(source, 1, target) for source, target in edges.split()]
    conditions = tuple(product((0, 1), repeat=2))
    data = Dataset(Setup(("a", "b"), (), ("r",)), conditions, tuple(zip(values)))
    assert learn(network, data, require=[require], connected=connected).error == 0


def test_learning_reaches_the_same_least_error():
    for seed in range(60):
        instance = random_problem(seed, 10**6)
        assert instance.learn(one=True).error == uncompressed(instance).learn(one=True).error, seed


def test_naming_the_nodes_that_stay_changes_nothing_and_no_node_gets_wider():
    def widest(network):
        return max(
            len({u for u, _, v in network.edges if u != v == node}) for node in network.nodes
        )

    for seed in range(200):
        instance = random_problem(seed, 10**6)
        given = instance.network, instance.dataset.setup, "structural"
        small = compress(*given, connected=True)
        assert compress(*given, connected=True, keep=small.nodes[1::2]) == small
        assert widest(small) <= widest(instance.network)

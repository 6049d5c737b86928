"""Learning on seeded random problems, against brute force."""

from itertools import product
from random import Random

import pytest

from logicfit import Dataset, Gate, Input, Network, Settings, Setup
from logicfit.testing import Instance, assert_matches_oracle, random_instance
from logicfit.testing.features import FEATURES


@pytest.mark.parametrize("seed", range(1000, 1100))
def test_every_route_gives_the_oracles_family(seed):
    instance = random_instance(seed, 1000)
    truth = instance.oracle()
    assert_matches_oracle(instance.learn(presolve=True, behaviors=True), truth)
    assert_matches_oracle(instance.learn(presolve=False), truth)
    assert_matches_oracle(instance.learn(backend="reference"), truth)


def renamed(gate, name):
    inputs = sorted(Input(name[source], sign) for source, sign in gate.inputs)
    return Gate(name[gate.target], tuple(inputs))


def disguised(instance, name, random):
    """The instance with its nodes renamed, and its edges, rows and columns shuffled."""
    network, dataset, setup = instance.network, instance.dataset, instance.dataset.setup

    def shuffled(items):
        return random.sample(list(items), len(items))

    roles = [shuffled(names) for names in (setup.stimuli, setup.inhibitors, setup.readouts)]
    cues = [setup.stimuli.index(n) for n in roles[0]]
    cues += [len(cues) + setup.inhibitors.index(n) for n in roles[1]]
    rows = shuffled(range(len(dataset.values)))
    return Instance(
        Network(
            [
                (name[source], sign, name[target])
                for source, sign, target in shuffled(network.edges)
            ],
            tuple(name.values()),
            tuple(renamed(gate, name) for gate in network.gates),
        ),
        Dataset(
            Setup(*(tuple(name[n] for n in names) for names in roles)),
            tuple(tuple(dataset.conditions[row][cue] for cue in cues) for row in rows),
            tuple(
                tuple(dataset.values[r][setup.readouts.index(n)] for n in roles[2]) for r in rows
            ),
        ),
        instance.settings,
    )


@pytest.mark.parametrize("seed", range(2000, 2030))
def test_renaming_and_shuffling_change_nothing_but_names(seed):
    instance, random = random_instance(seed, 20_000), Random(seed)
    nodes = instance.network.nodes
    name = dict(zip(nodes, random.sample("ZYXWVUTS", len(nodes)), strict=True))
    other = disguised(instance, name, random)
    before, after = (problem.learn(compress="none").family for problem in (instance, other))
    assert {(m.gates, m.error, m.mse) for m in after} == {
        (frozenset(renamed(gate, name) for gate in m), m.error, m.mse) for m in before
    }
    # Of two hidden nodes that play the same part, compression may keep either.
    before, after = (problem.learn(compress="structural").family for problem in (instance, other))
    assert before.distribution() == after.distribution()


@pytest.mark.parametrize("table", list(product((0, 1), repeat=4)))
def test_two_inputs_of_both_signs_give_every_function_of_them(table):
    edges = [("a", 1, "x"), ("b", 1, "y"), *((s, sign, "z") for s in "xy" for sign in (1, -1))]
    conditions = tuple(product((0, 1), repeat=2))
    values = tuple((*condition, z) for condition, z in zip(conditions, table, strict=True))
    dataset = Dataset(Setup(("a", "b"), (), ("x", "y", "z")), conditions, values)
    instance = Instance(Network(edges), dataset, Settings(size=2, presolve=False))
    result = instance.learn()
    assert result.error == 0
    assert_matches_oracle(result, instance.oracle())


_ALONE = [(feature, seed) for feature in FEATURES for seed in range(6)]


@pytest.mark.parametrize(("feature", "seed"), _ALONE)
def test_each_feature_alone_gives_the_oracles_family(feature, seed):
    instance = random_instance(3000 + seed, 400, [feature])
    assert_matches_oracle(instance.learn(), instance.oracle())


@pytest.mark.parametrize("seed", range(4000, 4040))
def test_features_together_give_the_oracles_family(seed):
    instance = random_instance(seed, 400, Random(seed).sample(FEATURES, 5))
    assert_matches_oracle(instance.learn(), instance.oracle())

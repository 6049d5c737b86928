"""The expansion, which every backend but `reference` shares, against `reference` and by hand."""

from decimal import Decimal
from itertools import permutations
from random import Random

import pytest

from logicfit import Dataset, Network, Setup, learn
from logicfit.family import moves
from logicfit_compare import generate


def assert_same_as_reference(network, dataset, **settings):
    ours, theirs = (
        learn(network, dataset, backend=backend, compress="none", **settings).family
        for backend in ("asp", "reference")
    )
    assert list(ours.selections()) == list(theirs.selections())
    assert ours.distribution() == theirs.distribution()
    return ours


@pytest.mark.parametrize("connected", [False, True])
@pytest.mark.parametrize("nodes", [20, 24, 27, 30])
def test_cascades_with_feedback_give_the_references_family(nodes, connected):
    made = generate(kind="cascade", nodes=nodes, conditions=10, noise=0.2, seed=nodes)
    family = assert_same_as_reference(
        made.network, made.dataset, length=2, size=1, connected=connected
    )
    assert len(family) > 1


@pytest.mark.parametrize("connected", [False, True])
@pytest.mark.parametrize("seed", range(8))
def test_slow_loops_that_no_stimulus_reaches_or_no_readout_sees_are_told_apart(seed, connected):
    """The data says nothing, so the family is every model up to a size, on a tangle of loops."""
    random, hidden = Random(seed), "abcd"
    pairs = random.sample(list(permutations(hidden + "r", 2)), 8)
    pairs += [
        ("s", random.choice(hidden)),
        (random.choice(hidden), "r"),
        (random.choice(hidden),) * 2,
    ]
    network = Network([(source, 1, target) for source, target in pairs])
    setup = Setup(("s",), (), ("r",), times=(Decimal(1), Decimal(2)))
    dataset = Dataset(setup, ((0,), (0,)), ((None,), (None,)), steps=(0, 1))
    size = 9 if connected else 4
    assert_same_as_reference(network, dataset, length=1, size=size, connected=connected)


def test_the_worked_example_of_the_manual():
    edges = [("s", 1, "a"), ("s", 1, "b"), ("a", 1, "b"), ("b", 1, "a"), ("a", 1, "r")]
    data = Dataset(Setup(("s",), (), ("r",)), ((0,), (1,)), ((0,), (1,)))
    result = learn(edges, data, length=1, size=2, compress="none")
    assert [sorted(map(str, model)) for model in result.family] == [
        ["a<-s", "r<-a"],
        ["a<-b", "b<-s", "r<-a"],
        ["a<-b", "a<-s", "b<-s", "r<-a"],
    ]
    assert sorted(result.representatives.values(), key=len) == [{2: 1}, {3: 1, 4: 1}]


def wide_node(inputs):
    stimuli = tuple(f"s{number}" for number in range(inputs))
    data = Dataset(Setup(stimuli, (), ("r",)), ((0,) * inputs,), ((0,),))
    return [(stimulus, 1, "r") for stimulus in stimuli], data


def test_the_rules_of_a_node_are_counted_as_dedekind_did():
    assert learn(*wide_node(5), size=1000).models == 7581 - 1


def test_max_models_ends_a_size_tolerance_that_admits_trillions():
    result = learn(*wide_node(7), size=1000, max_models=5000)
    assert (result.stopped, result.models, result.size) == ("max-models", 5000, 0)


def test_a_group_too_large_to_count_stops_the_search(monkeypatch):
    monkeypatch.setattr(moves, "MAX_CHOICES", 1000)
    result = learn(*wide_node(7), size=1000, count=True)
    assert (result.status, result.stopped, result.complete) == ("optimal", "max-choices", False)

import pickle
from collections import Counter

import pytest
from families import family_of

import logicfit
from logicfit import Dataset, Family, Network, Setup, Stopped
from logicfit.family import diagram, expansion, walk
from logicfit.testing import random_instance


@pytest.fixture(scope="module")
def family():
    example = logicfit.example()
    return logicfit.learn(example.network, example.data, fit=0.1, size=3, connected=False).family


def chain_of_choices(links):
    """Data that says nothing, so that with a size tolerance every choice of gates fits."""
    edges = [(f"s{n}", 1, f"r{n}") for n in range(links)]
    setup = Setup(tuple(s for s, _, _ in edges), (), tuple(r for _, _, r in edges))
    return Network(edges), Dataset(setup, ((0,) * links,), ((0,) * links,))


@pytest.mark.parametrize("seed", range(3000, 3060))
def test_counts_and_frequencies_equal_brute_force(seed):
    instance = random_instance(seed, 1000)
    models, family = instance.oracle().family, instance.learn(count=True).family
    assert family.distribution() == Counter((s.error, s.size) for s in models.values())
    assert +Counter(family.occurrences()) == Counter(gate for gates in models for gate in gates)


def test_models_come_best_first_and_each_once(family):
    models = list(family)
    assert len(set(models)) == len(models) == len(family) > 800
    assert [(m.error, m.size) for m in models] == sorted((m.error, m.size) for m in models)


def test_indexing_agrees_with_iteration_whatever_is_held_in_memory(family, monkeypatch):
    models = list(family)
    monkeypatch.setattr(diagram, "_BATCH", 3)
    monkeypatch.setattr(expansion, "_MOST_KEPT", 0)
    example = logicfit.example()
    uncached = logicfit.learn(
        example.network, example.data, fit=0.1, size=3, connected=False
    ).family
    assert list(uncached) == models
    assert (uncached[0], uncached[777], uncached[-1]) == (models[0], models[777], models[-1])
    assert uncached[5:900:97] == models[5:900:97]
    assert uncached[:-40:-1] == models[:-40:-1]
    with pytest.raises(IndexError):
        uncached[len(models)]


def test_gates_are_always_sometimes_or_never_there(family):
    shares = family.frequencies()
    assert {shares[gate] for gate in family.always} == {1}
    assert {shares[gate] for gate in family.never} == {0}
    assert sorted(family.always + family.sometimes + family.never) == sorted(family.candidates)


def test_a_frame_has_a_row_for_each_model(family):
    frame, model = family.to_frame(), family[500]
    row = frame.iloc[500]
    assert len(frame) == len(family)
    assert [name for name in frame.columns[:-3] if row[name]] == sorted(
        map(str, model), key=list(frame.columns).index
    )
    assert (row["error"], row["mse"], row["size"]) == (model.error, model.mse, model.size)


def test_a_family_survives_pickling(family):
    assert list(pickle.loads(pickle.dumps(family))) == list(family)


def test_a_list_of_models_is_a_family_with_its_repeats(family):
    first, last = family[0], family[-1]
    listed = Family.of([last, first, last], family.setup)
    assert list(listed) == [last, first, last]
    assert [(b.error, b.models) for b in listed.behaviors()] == [(first.error, 1), (last.error, 2)]


def test_a_fingerprint_depends_on_the_models_alone(family):
    assert Family.of(family[::-1], family.setup).fingerprint == family.fingerprint
    one = family_of(family.setup, ["r<-a", "s<-b"], ["r<-c", "s<-d"])
    other = family_of(family.setup, ["r<-a", "s<-d"], ["r<-c", "s<-b"])
    assert one.occurrences() == other.occurrences()
    assert one.fingerprint != other.fingerprint


def test_names_stay_text_in_a_notebook():
    data = Dataset(Setup(("<b>",), (), ("r",)), ((1,),), ((1,),))
    page = logicfit.learn([("<b>", 1, "r")], data).family._repr_html_()
    assert "<code>r &lt;- &lt;b&gt;</code>" in page


def test_a_family_too_large_for_len_is_counted_and_indexed():
    family = logicfit.learn(*chain_of_choices(70), size=70, count=True).family
    assert family.total == 2**70
    assert set(family.frequencies().values()) == {0.5}
    assert (family[2**69].size, family[-1].size) == (35, 70)


def test_behaviors_are_found_at_forty_cues():
    family = logicfit.learn(*chain_of_choices(40), size=2).family
    assert [behavior.models for behavior in family.behaviors()] == [1] * (1 + 40 + 780)


def test_too_many_behaviors_stop_the_walk_and_keep_the_family(monkeypatch):
    monkeypatch.setattr(walk, "MAX_BEHAVIORS", 1000)
    result = logicfit.learn(*chain_of_choices(30), size=30, count=True, behaviors=True)
    assert (result.stopped, result.behaviors, result.models) == ("max-behaviors", None, 2**30)
    with pytest.raises(Stopped, match="behaviors"):
        result.family.behaviors()

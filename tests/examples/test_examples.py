import pytest

import logicfit
from logicfit.examples.simulation import raw_lines, transient_lines


def test_the_toy_gives_the_papers_model():
    toy = logicfit.example("toy")
    result = logicfit.learn(toy.network, toy.data, discretization="floor", factor=10)
    assert (result.error, result.size) == (88, 7)
    assert list(map(str, result.best)) == ["d<-a", "e<-b", "e<-c", "f<-d+e", "g<-!c+e"]


def test_the_raw_data_is_what_the_simulation_gives():
    assert logicfit.example().raw.read_text().splitlines() == list(raw_lines())


def test_the_transients_data_is_its_simulation_and_gives_back_the_feedback():
    files = logicfit.example("transient")
    assert files.data.read_text().splitlines() == list(transient_lines())
    family = logicfit.learn(files.network, files.data, "all").family
    assert {"RAS<-EGF+!ERK[-1]", "FOS<-ERK[-1]"} <= set(map(str, family.always))


def test_the_normalized_data_is_the_raw_data_normalized():
    files = logicfit.example()
    shipped = logicfit.read_data(files.data, files.network)
    fresh = logicfit.read_data(logicfit.normalize(files.raw), files.network)
    assert shipped.conditions == fresh.conditions
    for ours, theirs in zip(shipped.values, fresh.values, strict=True):
        assert ours == pytest.approx(theirs)


def test_learning_finds_the_simulated_cross_talk_and_drops_the_idle_prior_edges():
    files = logicfit.example()
    family = logicfit.learn(files.network, files.data, fit="0.05").family
    assert "STAT3<-IL6+!p38" in map(str, family.always)
    assert {"STAT3<-EGF", "IKK<-AKT", "MEK<-!AKT", "SOS<-IL6"} <= set(map(str, family.never))


def test_an_unknown_example_is_refused_with_the_names():
    with pytest.raises(logicfit.InputError, match="toy, signalling"):
        logicfit.example("liver")

from itertools import product
from statistics import fmean, pvariance

import pytest

from logicfit import Family, InputError, Model, Setup, predict
from logicfit.testing import random_instance
from logicfit.values.labels import parse_label


def family_of(setup, *models):
    return Family.of([Model(frozenset(map(parse_label, gates))) for gates in models], setup)


PAIR = family_of(Setup(("a", "b"), ("r",), ("r",)), ["r<-a"], ["r<-a"], ["r<-a+b"])


@pytest.mark.parametrize("seed", range(4000, 4030))
def test_predictions_equal_those_of_the_models_one_by_one(seed):
    family = random_instance(seed, 300).learn().family
    setup = family.setup
    conditions = list(product((0, 1), repeat=len(setup.cues)))
    found, agreed = predict(family, conditions=conditions), 0
    for at, condition in enumerate(conditions):
        stimuli = dict(zip(setup.stimuli, condition, strict=False))
        inhibitors = dict(zip(setup.inhibitors, condition[len(stimuli) :], strict=True))
        states = [model.simulate(stimuli, inhibitors) for model in family]
        seen = {name: [state.get(name, 0) for state in states] for name in setup.readouts}
        agreed += all(len(set(values)) == 1 for values in seen.values())
        for name, values in seen.items():
            assert found.mean[name][at] == pytest.approx(fmean(values))
            assert found.variance[name][at] == pytest.approx(pvariance(values))
    assert found.agreement == pytest.approx(agreed / len(conditions))


def test_by_default_every_combination_of_the_cues_in_use_is_predicted():
    found = predict(PAIR)
    assert dict(zip(found.conditions, found.mean["r"], strict=True)) == {
        (0, 0): 0,
        (0, 1): 0,
        (1, 0): 2 / 3,
        (1, 1): 1,
    }
    assert found.agreement == 0.75
    assert list(found.to_frame()) == ["TR:a", "TR:b", "AVG:r", "VAR:r"]


def test_conditions_come_from_a_file_or_a_mapping(tmp_path):
    (path := tmp_path / "wanted.csv").write_text(
        "TR:x:CellLine;TR:ri;TR:a;DV:r\n1;;1;0\n1;1;1,0;0\n"
    )
    for conditions in path, [{"a": 1}, {"a": True, "ri": 1}]:
        assert predict(PAIR, conditions=conditions).mean == {"r": [2 / 3, 0]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("TR:A\n1\n", "TR:A is not a stimulus.*nearest: a"),
        ("TR:a\n10\n", "line 2: TR:a is '10', not 0 or 1"),
        ("TR:a,b\n1,1\n", "b needs its prefix"),
        ("TR:a\n", "no condition"),
    ],
)
def test_faulty_conditions_are_refused_by_cause(tmp_path, text, message):
    (path := tmp_path / "wanted.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        predict(PAIR, conditions=path)


def test_at_forty_cues_agreement_is_exact_and_the_table_is_refused():
    stimuli = tuple(f"s{number}" for number in range(40))
    found = predict(family_of(Setup(stimuli, (), ("r",)), [f"r<-{'+'.join(stimuli)}"], []))
    assert found.agreement == 1 - 2**-40
    with pytest.raises(InputError, match="--conditions"):
        found.columns()

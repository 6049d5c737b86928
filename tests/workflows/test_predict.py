import io
from itertools import product
from statistics import fmean, pvariance

import pandas
import pytest
from families import every_condition, family_of, random_course_family, truth_table

from logicfit import InputError, Setup, predict
from logicfit.testing import random_instance
from logicfit.workflows.predict import predictions
from logicfit.workflows.predict.predict import means

PAIR = family_of(Setup(("a", "b"), ("r",), ("r",)), ["r<-a"], ["r<-a"], ["r<-a+b"])


def learned_family(seed):
    return random_instance(4000 + seed, 100).learn().family


@pytest.mark.parametrize("seed", range(20))
@pytest.mark.parametrize("make", [learned_family, random_course_family])
def test_predictions_equal_those_of_the_models_one_by_one(make, seed):
    if not (family := make(seed)):
        return
    setup, conditions = family.setup, every_condition(family.setup)
    rows = list(zip(*(truth_table(model, setup) for model in family), strict=True))
    found = predict(family, conditions=conditions)
    for number, name in enumerate(setup.readouts):
        values = [[readouts[number] for readouts in row] for row in rows]
        assert found.mean[name] == pytest.approx(list(map(fmean, values)))
        assert found.variance[name] == pytest.approx(list(map(pvariance, values)))
    agreement = fmean(len(set(row)) == 1 for row in rows)
    assert found.agreement == pytest.approx(agreement)
    by_row = zip(*product(conditions, range(setup.steps)), strict=True)
    assert means(family, *by_row) == found.mean
    if predict(family).setup == setup:
        assert predict(family).agreement == pytest.approx(agreement)


@pytest.mark.parametrize("seed", range(4))
def test_the_table_written_in_batches_equals_the_frame(seed, monkeypatch):
    monkeypatch.setattr(predictions, "_CELLS_AT_ONCE", 50)
    found, file, written = predict(random_course_family(seed, 300)), io.StringIO(), []
    found.write(file, written.append)
    table = pandas.read_csv(io.StringIO(file.getvalue()))
    pandas.testing.assert_frame_equal(table, found.to_frame(), check_dtype=False)
    assert written[0] < written[-1] == found.total
    assert list(found.conditions) == sorted(every_condition(found.setup), key=sum)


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


@pytest.mark.parametrize("keywords", [{"conditions": 5}, {"conditions": [1, 0]}, {"setup": [{}]}])
def test_an_argument_of_the_wrong_type_is_refused_in_words(keywords):
    with pytest.raises(InputError, match=r"needs 0 or 1|setup must be"):
        predict(PAIR, **keywords)


def test_one_mapping_is_one_condition():
    assert predict(PAIR, conditions={"a": 1}).mean == {"r": [2 / 3]}


def test_at_forty_cues_agreement_is_exact_and_the_table_is_refused():
    stimuli = tuple(f"s{number}" for number in range(40))
    found = predict(family_of(Setup(stimuli, (), ("r",)), [f"r<-{'+'.join(stimuli)}"], []))
    assert found.agreement == 1 - 2**-40
    with pytest.raises(InputError, match="--conditions"):
        found.columns()

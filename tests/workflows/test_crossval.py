import csv
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from random import Random
from statistics import fmean

import pytest

from logicfit import Dataset, InputError, Setup, crossval, learn
from logicfit.workflows.crossval import crossval as crossvalidation
from logicfit.workflows.crossval.resampling import UNITS, observations, resample, split
from logicfit_compare import generate


@pytest.fixture(scope="module")
def noisy():
    """A small instance whose first rows are replicated, with some values missing."""
    instance = generate(nodes=12, noise=0.4, seed=1)
    data = instance.dataset
    again = tuple((None, *(1 - value for value in row[1:])) for row in data.values[:4])
    conditions = data.conditions + data.conditions[:4]
    return instance.network, replace(data, conditions=conditions, values=data.values + again)


@pytest.mark.parametrize("by", UNITS)
def test_each_value_is_held_out_once_and_never_apart_from_its_replicates(noisy, by):
    data, everything = noisy[1], Counter(observations(noisy[1]))
    parts = split(data, by, 3, seed=0)
    assert sum((Counter(observations(held)) for _, held in parts), Counter()) == everything
    for training, held in parts:
        assert Counter(observations(training)) + Counter(observations(held)) == everything
        seen, unseen = ({UNITS[by](c, r) for c, r, _ in observations(d)} for d in (training, held))
        assert unseen and seen.isdisjoint(unseen)


def test_folds_depend_on_the_seed_and_not_on_the_order_of_rows(noisy):
    def held(data, seed):
        return [set(part.conditions) for _, part in split(data, "experiment", 3, seed)]

    data = noisy[1]
    turned = replace(data, conditions=data.conditions[::-1], values=data.values[::-1])
    assert held(data, 0) == held(turned, 0) != held(data, 1)


def test_a_bootstrap_sample_draws_whole_experiments(noisy):
    rows, drawn = Counter(noisy[1].conditions), Counter(resample(noisy[1], Random(0)).conditions)
    assert all(drawn[condition] % rows[condition] == 0 for condition in drawn)
    assert sum(drawn[condition] // rows[condition] for condition in drawn) == len(rows) > len(drawn)


@pytest.mark.parametrize("by", UNITS)
def test_held_out_error_is_that_of_the_mean_over_the_listed_models(noisy, by):
    network, data = noisy
    setup, squares, constant = data.setup, [], []
    for training, held in split(data, by, 3, seed=5):
        models = list(learn(network, training, fit=0.2, size=1).family)
        mean = fmean(value for *_, value in observations(training))
        for condition, readout, value in observations(held):
            stimuli = dict(zip(setup.stimuli, condition, strict=False))
            inhibitors = dict(zip(setup.inhibitors, condition[len(stimuli) :], strict=True))
            states = (
                m.simulate(stimuli, inhibitors).get(setup.readouts[readout], 0) for m in models
            )
            squares.append((float(value) - fmean(states)) ** 2)
            constant.append((float(value) - mean) ** 2)
    found = crossval(network, data, by=by, folds=3, seed=5, fit=0.2, size=1, jobs=1)
    assert found.complete and found.best.models > 1
    assert found.best.mse == pytest.approx(fmean(squares))
    assert found.constant_mse == pytest.approx(fmean(constant))


AND = [("a", 1, "x"), ("b", 1, "x"), ("c", 1, "x"), ("d", 1, "x")]
ALL = tuple(tuple(n >> bit & 1 for bit in range(4)) for n in range(16))
BOTH = Dataset(Setup(tuple("abcd"), (), ("x",)), ALL, tuple((Decimal(c[0] & c[1]),) for c in ALL))


def test_the_length_that_the_truth_needs_predicts_best_and_is_bootstrapped():
    found = crossval(AND, BOTH, length=[1, 2], folds=16, bootstrap=20, jobs=1)
    short, right = found.trials
    assert found.best is right and found.bootstrap.settings.length == 2
    assert right.mse == 0 < found.constant_mse < short.mse
    (gate, top), *others = found.bootstrap.support.items()
    assert (str(gate), top.frequency) == ("x<-a+b", 1) and top.confidence > 0.8
    assert [one.in_some for _, one in others] == [0] * 9


def test_a_gate_that_rests_on_one_experiment_has_the_chance_that_it_is_drawn():
    data = replace(BOTH, values=tuple((Decimal(all(c)),) for c in ALL))
    support = crossval(AND, data, folds=2, bootstrap=60, jobs=1).bootstrap.support
    assert sum(one.confidence for one in support.values()) == pytest.approx(0.644, abs=0.15)
    assert all(one.in_all <= one.confidence <= one.in_some for one in support.values())
    assert any(one.in_all < one.in_some for one in support.values())


def test_the_answer_is_the_same_wherever_the_families_are_learned(noisy, monkeypatch):
    keywords = {"folds": 3, "fit": [0, 0.1], "bootstrap": 4}
    alone = crossval(*noisy, **keywords, jobs=1)
    assert crossval(*noisy, **keywords, jobs=2) == alone
    # So short that the first family is begun here, given up, and handed to the workers.
    monkeypatch.setattr(crossvalidation, "_ALONE", 0.002)
    assert crossval(*noisy, **keywords) == alone


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"folds": 17}, "17 folds need as many experiments, and the data has 16"),
        ({"by": "readout"}, "2 folds need as many readouts"),
        ({"folds": 1}, "folds must be"),
        ({"by": "row"}, "by must be"),
        ({"fit": []}, "at least one value"),
        ({"length": [1, -1]}, "length must be"),
        ({"backend": "none"}, "no backend"),
    ],
)
def test_bad_arguments_are_refused(keywords, message):
    with pytest.raises(InputError, match=message):
        crossval(AND, BOTH, **keywords)


@pytest.fixture
def files(tmp_path):
    return generate(nodes=12, noise=0.3).save(tmp_path)[:2]


def test_the_command_writes_both_tables_and_leaves_no_stale_one(cli, files, tmp_path):
    words = "crossval", *files, "--folds", 3, "--jobs", 1, "--out", tmp_path
    ran = cli(*words, "--fit", "0,0.1", "--length", 1, "--length", 2, "--bootstrap", 3, "--json")
    trials, gates = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        for name in crossvalidation.FILES
    )
    assert ran.status == 0
    tried = [f"{row['length']} {row['fit']}" for row in trials]
    assert tried == ["1 0.0", "1 0.1", "2 0.0", "2 0.1"]
    assert [float(row["mse"]) for row in trials if row["best"] == "1"] == [ran.json["mse"]]
    assert [row["mapping"] for row in gates] == [row["mapping"] for row in ran.json["bootstrap"]]
    assert "a constant" in cli(*words).out
    assert not (tmp_path / "bootstrap.csv").exists()


def test_a_time_limit_is_reported_and_not_hidden(cli, files):
    ran = cli("crossval", *files, "--time-limit", 0, "--jobs", 1, "--bootstrap", 2)
    assert ran.status == 3 and ran.out.count("INCOMPLETE") == 2


def test_a_decimal_comma_is_not_read_as_two_tolerances(cli, files):
    ran = cli("crossval", *files, "--fit", "0,02")
    assert ran.status == 2 and "use a point" in ran.err

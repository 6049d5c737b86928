import csv
from collections import Counter
from dataclasses import replace
from decimal import Decimal
from itertools import product
from random import Random
from statistics import fmean

import pytest
from families import every_condition, family_of, readouts_by_step, truth_table

from logicfit import Dataset, InputError, Setup, crossval, learn
from logicfit.values.treatments import Treatment
from logicfit.workflows.crossval import crossval as crossvalidation
from logicfit.workflows.crossval import runner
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


@pytest.mark.parametrize("by", ["experiment", "readout", "point"])
def test_each_value_is_held_out_once_and_never_apart_from_its_replicates(noisy, by):
    data, everything = noisy[1], Counter(observations(noisy[1]))
    parts = split(data, by, 3, seed=0)
    assert sum((Counter(observations(held)) for _, held in parts), Counter()) == everything
    for training, held in parts:
        assert Counter(observations(training)) + Counter(observations(held)) == everything
        seen, unseen = (
            {UNITS[by](point) for point, _ in observations(d)} for d in (training, held)
        )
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


def assert_scored_as_the_listed_models_predict(network, data, by, **settings):
    squares, constant = [], []
    for training, held in split(data, by, 3, seed=5):
        models = list(learn(network, training, **settings).family)
        mean = fmean(value for _, value in observations(training))
        for (condition, step, readout), value in observations(held):
            states = (readouts_by_step(m, data.setup, condition)[step][readout] for m in models)
            squares.append((float(value) - fmean(states)) ** 2)
            constant.append((float(value) - mean) ** 2)
    found = crossval(network, data, by=by, folds=3, seed=5, jobs=1, **settings)
    assert found.complete and found.best.models > 1
    assert found.best.mse == pytest.approx(fmean(squares))
    assert found.constant_mse == pytest.approx(fmean(constant))


@pytest.mark.parametrize("by", ["experiment", "readout", "point"])
def test_held_out_error_is_that_of_the_mean_over_the_listed_models(noisy, by):
    assert_scored_as_the_listed_models_predict(*noisy, by, fit=0.2, size=1)


@pytest.mark.parametrize("by", ["experiment", "time", "point"])
def test_so_it_is_in_a_time_course_with_treatments(by):
    treatments = Treatment("mutant", activates=("x",)), Treatment("drug", inhibits=("y",))
    setup = Setup(
        ("a",), (), ("x", "y"), treatments=treatments, times=tuple(map(Decimal, (1, 2, 3)))
    )
    (truth,), random = family_of(setup, ["x<-a+!y[-1]", "y<-x"]), Random(0)
    conditions, steps = zip(*product(every_condition(setup), range(3)), strict=True)
    values = tuple(
        tuple(Decimal(4 * on + random.randrange(7)) / 10 for on in row)
        for row in truth_table(truth, setup)
    )
    network = [("a", 1, "x"), ("x", 1, "y"), ("y", -1, "x"), ("a", 1, "y")]
    data = Dataset(setup, conditions, values, steps=steps)
    assert_scored_as_the_listed_models_predict(network, data, by, fit=0.5, size=2)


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


def test_a_penalty_is_chosen_and_demands_hold_in_every_fold():
    found = crossval(AND, BOTH, penalty=[5, 0.1], folds=16, jobs=1)
    assert found.summary()["best"]["penalty"] == 0.1 and found.best.mse == 0
    assert found.to_frame()["beats_constant"].tolist() == [False, True]
    assert crossval(AND, BOTH, forbid=["a->x"], folds=16, jobs=1).best.mse > 0


def test_the_best_setting_is_not_praised_where_a_constant_does_better(cli, tmp_path):
    (network := tmp_path / "pkn.sif").write_text("a 1 x\nb 1 x\n")
    (data := tmp_path / "data.csv").write_text("TR:a,TR:b,DV:x\n0,0,.5\n0,1,.6\n1,0,.4\n1,1,.5\n")
    words = "crossval", network, data, "--length", "1,2", "--jobs", 1
    ran = cli(*words)
    assert "no better than a constant does" in ran.out and "  best" not in ran.out
    assert cli(*words, "--json").json["beats_constant"] is False


@pytest.mark.parametrize(("learned", "folds", "samples"), [(3, [2, 1], 0), (11, [4, 4], 2)])
def test_an_interrupt_keeps_and_saves_what_was_finished(learned, folds, samples, tmp_path):
    def interrupt(done, total):
        if done == learned:
            raise KeyboardInterrupt

    keywords = {"length": [1, 2], "folds": 4, "bootstrap": 5, "jobs": 1}
    whole = crossval(AND, BOTH, **keywords)
    found = crossval(AND, BOTH, **keywords, out=tmp_path, progress=interrupt)
    assert (found.stopped, found.complete) == ("interrupt", False)
    for trial, finished, number in zip(found.trials, whole.trials, folds, strict=True):
        assert trial.folds == finished.folds[:number]
    saved = csv.DictReader((tmp_path / "crossval.csv").read_text().splitlines())
    assert [int(row["finished_folds"]) for row in saved] == folds
    assert (found.bootstrap.samples if found.bootstrap else 0) == samples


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
    monkeypatch.setattr(runner, "_ALONE", 0.002)
    assert crossval(*noisy, **keywords) == alone


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"folds": 17}, "17 folds need as many experiments, and the data has 16"),
        ({"by": "readout"}, "2 folds need as many readouts"),
        ({"folds": 1}, "folds must be"),
        ({"by": "time"}, "needs a time course"),
        ({"require": ["a->x"], "max_size": 0}, "no model meets"),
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

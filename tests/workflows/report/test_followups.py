import shutil

import pandas
import pytest
from pages import dataset, notes, report, text_of, texts

import logicfit
from logicfit import Scenario, Setup

FILES = logicfit.example()


@pytest.fixture(scope="module")
def result():
    return logicfit.learn(FILES.network, FILES.data, fit="0.05")


@pytest.fixture
def folder(cli, result, tmp_path):
    logicfit.save(result, tmp_path)
    cli("design", tmp_path, "--out", tmp_path)
    cli("control", tmp_path, FILES.scenarios, "--out", tmp_path)
    return tmp_path


def test_a_folders_design_and_strategies_are_shown_as_those_from_python_are(folder, result):
    stored = report(folder)
    design, control = logicfit.design(result.family), logicfit.control(folder, FILES.scenarios)
    assert report(result, design=design, control=control).html == stored.html
    assert f"can tell all {design.best.pairs} pairs" in text_of(stored, "design")
    assert (
        f"{len(control.strategies)} minimal strategies reach the goals of 2 scenarios"
        in text_of(stored, "control")
    )
    assert text_of(stored, "control").count("With ") == 2
    assert "RSK off" in stored.figures["control"].svg


def test_another_familys_files_are_left_out(folder):
    logicfit.save(logicfit.learn(FILES.network, FILES.data, fit="0.02"), other := folder / "other")
    for name in "designs.csv", "designs.json", "strategies.csv", "strategies.json":
        shutil.copy(folder / name, other)
    page = report(other)
    assert not {"design", "control"} & set(page.figures)
    assert ["than this family's" in notice for notice in page.notices] == [True, True]


def test_a_table_with_a_missing_or_damaged_summary_is_left_out_with_a_notice(folder):
    (folder / "designs.json").unlink()
    (folder / "strategies.json").write_text("[]")
    missing, damaged = report(folder).notices
    assert "without designs.json" in missing
    assert "strategies.json is not as logicfit wrote it" in damaged


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"nexp": 1}, "No design within the limits"),
        ({"nexp": 1, "relax": True}, "Behaviors that stay alike"),
        ({"stimuli": 0, "relax": True}, "No experiment within the limits"),
        ({"max_designs": 1}, "Incomplete. The search stopped (max-designs)"),
    ],
)
def test_a_design_that_falls_short_says_so(result, limits, words):
    page = report(result, design=logicfit.design(result.family, **limits))
    assert words in text_of(page, "design")


@pytest.mark.parametrize(
    ("scenario", "limits", "words"),
    [
        (Scenario({"EGF": 1}, {"MEK": 1}), {}, "With nothing forced"),
        (Scenario({}, {"ERK": 1, "NFkB": 1}), {"size": 1}, "No strategy reaches"),
        (Scenario({}, {"ERK": 1}), {"time_limit": 0}, "Incomplete."),
    ],
)
def test_control_with_nothing_to_draw_says_why(result, scenario, limits, words):
    page = report(result, control=logicfit.control(result.family, scenario, **limits))
    assert words in text_of(page, "control")


@pytest.fixture(scope="module")
def validated(result, tmp_path_factory):
    logicfit.save(result, folder := tmp_path_factory.mktemp("validated"))
    settings = {"fit": [0, "0.05"], "folds": 2, "bootstrap": 3, "jobs": 1}
    return folder, logicfit.crossval(FILES.network, FILES.data, **settings, out=folder)


def test_a_folders_validation_is_shown_as_that_from_python_is(result, validated):
    folder, found = validated
    stored = report(folder)
    assert report(result, crossval=found).html == stored.html
    assert f"The best held-out error, {found.best.mse:.4f}" in text_of(stored, "validation")
    for error in *(trial.mse for trial in found.trials), found.constant_mse, found.readout_mse:
        assert f">{error:.4f}<" in stored.figures["crossval"].svg
    sure = sum(one.in_all == 1 for one in found.bootstrap.support.values())
    assert f"{sure} gates held in every model" in text_of(stored, "validation")


def test_a_validation_from_before_learning_is_shown_if_the_inputs_are_the_same(validated, tmp_path):
    folder = shutil.copytree(validated[0], tmp_path / "again")
    logicfit.save(logicfit.learn(FILES.network, FILES.data), folder)
    assert {"crossval", "bootstrap"} <= set(report(folder).figures)
    logicfit.save(logicfit.learn(FILES.network, FILES.data, ignore=["ERK"]), folder)
    for name in "crossval.csv", "bootstrap.csv":
        shutil.copy(validated[0] / name, folder)
    page = report(folder)
    assert [notice.split()[0] for notice in page.notices] == ["crossval.csv", "bootstrap.csv"]
    assert 'id="validation"' not in page.html


def test_a_bootstrap_on_another_network_is_left_out(validated):
    toy = logicfit.example("toy")
    page = report(logicfit.learn(toy.network, toy.data), crossval=validated[1])
    assert "bootstrap" not in page.figures
    assert "another network" in page.notices[0]


def test_a_designed_experiment_that_the_data_has_is_marked():
    data = dataset(Setup(("a", "c"), (), ("b",)), "10 0.5")
    result = logicfit.learn([("a", 1, "b"), ("c", 1, "b")], data, size=1)
    design = logicfit.design(result.family, allowed=[(1, 0), (0, 1)])
    page = report(result, design=design)
    number = design.best.conditions.index((1, 0)) + 1
    assert f"The data already has experiment {number}." in text_of(page, "design")
    assert texts(page.figures["design"]).count("yes") == 1


def test_a_setting_that_loses_to_a_constant_is_marked():
    setup = Setup(("a", "c"), (), ("b",))
    edges = [("a", 1, "b"), ("c", 1, "b")]
    for table, loses in (
        ("00 0.5, 01 0.52, 10 0.48, 11 0.5", True),
        ("00 0, 01 0, 10 1, 11 1", False),
    ):
        data = dataset(setup, table)
        found = logicfit.crossval(edges, data, folds=4, jobs=1)
        page = report(logicfit.learn(edges, data), crossval=found)
        assert ("no better than a constant" in text_of(page, "validation")) == loses
        assert ("no better than a constant" in texts(page.figures["crossval"])) == loses


def test_the_figures_of_later_commands_on_an_incomplete_family_say_so():
    result = logicfit.learn(FILES.network, FILES.data, fit="0.05", max_models=5)
    page = report(result, control=logicfit.control(result.family, FILES.scenarios))
    assert "Incomplete result" in notes(page.figures["control"])
    assert "in every model found" in text_of(page, "control")


def test_a_validation_saved_without_the_newer_columns_is_still_shown(validated, tmp_path):
    folder = shutil.copytree(validated[0], tmp_path / "older")
    newer = ["penalty", "delay", "beats_constant", "lean_frequency", "lean_confidence"]
    for path in folder / "crossval.csv", folder / "bootstrap.csv":
        pandas.read_csv(path, dtype=str).drop(columns=newer, errors="ignore").to_csv(
            path, index=False
        )
    page = report(folder)
    assert "--fit 0.05" in texts(page.figures["crossval"])
    assert "share of the models, over the samples" in texts(page.figures["bootstrap"])

"""Results that logicfit 0.1.0 saved, in format 1."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import logicfit
from logicfit import InputError, read_result, save
from logicfit.testing import assert_matches_oracle, oracle

SAMPLES = Path(__file__).parents[1] / "support/format-1"


def listed_in(folder):
    with (folder / "networks.csv").open() as file:
        return [
            ({g for g, on in row.items() if "<-" in g and on == "1"}, row["mse"], row["size"])
            for row in csv.DictReader(file)
        ]


def models_of(result):
    return [(set(map(str, model)), str(model.mse), str(model.size)) for model in result.family]


@pytest.mark.parametrize(
    "name", ["compressed", "counted", "listed", "connected", "not-connected", "stopped", "unknown"]
)
def test_a_result_opens_with_the_models_that_it_had_and_can_be_saved_again(tmp_path, name):
    result = read_result(SAMPLES / name)
    assert models_of(result) == listed_in(SAMPLES / name.replace("counted", "compressed"))
    stored = json.loads((SAMPLES / name / "result.json").read_text())
    claims = "status", "complete", "stopped", "error", "size", "bound", "models", "best"
    assert [result.summary()[key] for key in claims] == [stored[key] for key in claims]
    assert result.problem.settings.connected == (name == "connected")
    save(result, tmp_path)
    assert models_of(read_result(tmp_path)) == models_of(result)


def test_the_toys_family_is_the_oracles():
    result = read_result(SAMPLES / "toy")
    assert (result.error, result.size, result.models, result.complete) == (88, 7, 159, True)
    problem = result.problem
    assert_matches_oracle(result, oracle(problem.network, problem.dataset, problem.settings))


@pytest.mark.parametrize(
    "change",
    [
        lambda rows: rows[::-1],
        lambda rows: [*rows[:5], rows[6], rows[5], *rows[7:]],
        lambda rows: rows[:-1],
        lambda rows: [*rows, rows[0]],
        lambda rows: [*rows[:3], "1" + rows[3][1:], *rows[4:]],
    ],
    ids=["reversed", "swapped", "shortened", "lengthened", "edited"],
)
@pytest.mark.parametrize("rescored", [1, 10_000])
def test_a_list_that_was_changed_is_refused(tmp_path, monkeypatch, change, rescored):
    monkeypatch.setattr("logicfit.formats.family_json._RESCORED", rescored)
    path = shutil.copytree(SAMPLES / "listed", tmp_path / "old") / "networks.csv"
    header, *rows = path.read_text().splitlines()
    path.write_text("\n".join([header, *change(rows)]))
    with pytest.raises(InputError, match=r"has been changed|not a result"):
        read_result(path.parent)


def test_exporting_one_model_of_a_list_reads_no_further(cli, tmp_path):
    path = shutil.copytree(SAMPLES / "listed", tmp_path / "old") / "networks.csv"
    path.write_text(path.read_text() + "not,a,row\n")
    for source in path, path.parent:
        ran = cli("export", source, "--model", 2, "--out", tmp_path / "m.bnet", "--json")
        assert set(ran.json["gates"]) == listed_in(SAMPLES / "listed")[1][0]


def test_learning_into_an_old_folder_sets_its_files_aside(tmp_path):
    folder = shutil.copytree(SAMPLES / "connected", tmp_path / "old")
    (folder / "figures").mkdir()
    for name in "predictions.csv", "notes.txt", "figures/sizes.svg":
        (folder / name).write_text(name)
    save(logicfit.learn(SAMPLES / "network.sif", SAMPLES / "data.csv"), folder)
    assert not [*folder.glob("predictions.csv"), *folder.glob("beh*"), *folder.glob("figures/*")]
    assert (folder / "notes.txt").exists() and (folder / "earlier-1/predictions.csv").exists()
    assert models_of(read_result(folder / "earlier-1")) == listed_in(SAMPLES / "connected")


def test_an_edited_network_is_safe_though_the_result_does_not_say_where_it_is(cli, tmp_path):
    (network := tmp_path / "network.sif").write_text("edited\t1\tsince\n")
    ran = cli("export", SAMPLES / "compressed", "--out", network)
    assert "overwrite the input" in ran.err and network.read_text() == "edited\t1\tsince\n"

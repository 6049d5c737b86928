"""The public data sets, against answers from other tools."""

import csv

import pytest

import logicfit


def rows(path):
    with path.open() as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("number", range(20))
def test_the_benchmarks_have_their_known_answers(shared, number):
    known = rows(shared / "bench/answers.csv")[number]
    folder = shared / "bench" / known["instance"]
    summary = logicfit.learn(
        folder / "pkn.sif",
        folder / "data.csv",
        compress="none",
        fit=known["fit"],
        size=int(known["extra_size"]),
        count=True,
        behaviors=bool(known["behaviors"]),
    ).summary()
    expected = {
        key: int(known[key]) for key in ("error", "size", "models", "behaviors") if known[key]
    }
    assert summary["complete"]
    assert {key: summary[key] for key in expected} == expected


def test_liver_gives_caspos_models_behaviors_and_predictions(shared, cli, tmp_path):
    liver, theirs = shared / "data/liver", shared / "data/liver/caspo"
    inputs = liver / "pkn.sif", liver / "data.csv", 30
    assert round(cli("learn", *inputs, "--json").json["mse"], 4) == 0.0499
    cli("learn", *inputs, "--compress", "caspo", "--connected", "--fit", 0.04, "--out", tmp_path)
    for command in "classify", "predict":
        cli(command, tmp_path / "networks.csv", tmp_path / "setup.json", "--out", tmp_path)

    def table(folder, name, columns):
        return sorted([round(float(row[c]), 9) for c in columns] for row in rows(folder / name))

    for name, columns in {
        "networks.csv": list(rows(theirs / "networks.csv")[0]),
        "behaviors.csv": ["networks"],
        "predictions.csv": list(rows(theirs / "predictions.csv")[0]),
        "stats-networks.csv": ["frequency"],
    }.items():
        assert table(tmp_path, name, columns) == table(theirs, name, columns)

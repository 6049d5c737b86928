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
        connected=False,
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


@pytest.mark.parametrize("name", ["aml-k5-CR", "breast-MCF7-15", "crc-CCK81", "flt3-JMD", "ms-09"])
def test_the_default_proves_a_published_study_of_each_kind(shared, name):
    (known,) = (row for row in rows(shared / "studies/answers.csv") if row["instance"] == name)
    files = (shared / "studies" / name / file for file in ("pkn.sif", "data.csv"))
    result = logicfit.learn(*files, compress="caspo", length=int(known["length"]), count=True)
    assert result.complete
    assert (result.error, result.size) == (int(known["error"]), int(known["size"]))


@pytest.mark.parametrize(
    ("name", "length", "delay", "optimum"),
    [
        ("late-feedback", 0, 0, (98_454, 9)),
        ("late-feedback", 0, 1, (66_054, 13)),
        ("toy-pb", 0, 4, (888_268, 22)),
        ("hepatocyte", 2, 1, (1_586_111, 49)),
        ("breast-BT549", 2, 0, (3_055_420, 30)),
    ],
)
def test_the_time_courses_have_their_known_optima(shared, name, length, delay, optimum):
    files = (shared / "courses" / name / file for file in ("pkn.sif", "data.csv"))
    result = logicfit.learn(*files, "all", compress="caspo", length=length, delay=delay, one=True)
    assert (result.status, (result.error, result.size)) == ("optimal", optimum)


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

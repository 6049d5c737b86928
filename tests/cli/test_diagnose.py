import json

import pytest
from diagnosing import CROSSED, responses

from logicfit import InputError, Network
from logicfit.formats.midas import write_midas
from logicfit.formats.sif import write_sif
from logicfit.workflows.diagnose.diagnose import diagnose


@pytest.fixture
def files(tmp_path):
    write_sif(Network(CROSSED), tmp_path / "pkn.sif")
    write_midas(responses(), tmp_path / "data.csv")
    return tmp_path / "pkn.sif", tmp_path / "data.csv"


def test_the_text_gives_the_verdict_the_reasons_and_the_repairs(cli, files):
    ran = cli("diagnose", *files, "--shuffles", 2, "--jobs", 1)
    assert ran.status == 0
    for words in "than a constant", "no path from IL6", "flip to MEK->ERK", "Diagnosis: complete":
        assert words in ran.out


def test_each_written_network_has_the_optimum_of_its_repair(cli, files, tmp_path):
    out = tmp_path / "out"
    summary = cli("diagnose", *files, "--shuffles", 0, "--json", "--out", out).json
    assert json.loads((out / "diagnosis.json").read_text()) == summary
    assert len((out / "residuals.csv").read_text().splitlines()) == 1 + 32
    assert len(summary["repairs"]) > 2
    for rank, repair in enumerate(summary["repairs"], 1):
        learned = cli("learn", out / f"repair-{rank}.sif", files[1], "--json").json
        assert (learned["error"], learned["size"]) == (repair["error"], repair["size"])
    ran = cli("diagnose", *files, "--shuffles", 0, "--repairs", 1, "--out", out)
    assert [path.name for path in out.glob("*.sif")] == ["repair-1.sif"]
    assert "repair-2" not in ran.err


def test_a_repaired_network_that_is_read_is_not_overwritten(cli, files, tmp_path):
    cli("diagnose", *files, "--shuffles", 0, "--out", tmp_path)
    ran = cli("diagnose", tmp_path / "repair-1.sif", files[1], "--out", tmp_path)
    assert ran.status == 2
    assert "would overwrite the input" in ran.err


def test_demands_that_conflict_are_named(cli, files):
    ran = cli("diagnose", *files, "--require", "TNF->JNK", "--max-size", 0)
    assert ran.status == 2
    assert "--require TNF->JNK; --max-size 0" in ran.err


def test_each_table_is_a_frame():
    found = diagnose(CROSSED, responses(), shuffles=0)
    assert list(found.to_frame().edge) == [str(one.edge) for one in found.repairs]
    assert (found.to_frame("residuals").residual ** 2).mean() == pytest.approx(found.best.mse)
    with pytest.raises(InputError, match="readouts"):
        found.to_frame("readout")


def test_the_inhibitory_sites_of_the_liver_data_are_found(cli, shared):
    liver = shared / "cohorts" / "liver"
    words = "--cell-line", "hepg2", "--shuffles", 0, "--repairs", 4, "--time-limit", 600, "--json"
    repairs = cli("diagnose", liver / "pkn.sif", liver / "data.csv", *words).json["repairs"]
    assert [r["edge"] for r in repairs if r["kind"] == "flip"] == ["akt->gsk3", "ikk->ikb"]

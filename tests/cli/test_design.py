import json

import pytest


@pytest.fixture
def networks(tmp_path):
    """r is a AND b, then a alone, then a OR b."""
    setup = {"stimuli": ["a", "b"], "inhibitors": ["r"], "readouts": ["r"]}
    (tmp_path / "setup.json").write_text(json.dumps(setup))
    (tmp_path / "behaviors.csv").write_text("r<-a,r<-b,r<-a+b\n0,0,1\n1,0,0\n1,1,0\n")
    return tmp_path / "behaviors.csv"


def test_the_design_is_printed_and_written_in_caspos_form(cli, networks, tmp_path):
    ran = cli("design", networks, "--out", tmp_path)
    assert ran.status == 0 and "Each has 2 experiments and tells 3 pairs apart" in ran.out
    assert (tmp_path / "designs.csv").read_text() == (
        "id,TR:a,TR:b,TR:ri,DIF:r,pairs\n0,1,0,0,2,2\n0,0,1,0,2,2\n"
    )
    assert json.loads((tmp_path / "designs.json").read_text())["complete"] is True


def test_pairs_that_the_list_cannot_tell_apart_are_named_by_their_rows(cli, networks, tmp_path):
    (listed := tmp_path / "list.csv").write_text("TR:a,TR:b\n1,0\n1,1\n")
    ran = cli("design", networks, "--list", listed)
    assert "behaviors 2, 3 (differing in r<-b)" in ran.out and "--relax" in ran.out
    strict = cli("design", networks, "--list", listed, "--json").json
    assert (strict["status"], strict["designs"], strict["inseparable"]) == (
        "infeasible",
        0,
        [[2, 3]],
    )
    relaxed = cli("design", networks, "--list", listed, "--relax", "--json").json
    assert relaxed["best"] == [{"stimuli": ["a"], "inhibitors": [], "pairs": 2}]


def test_too_small_a_budget_has_no_design_unless_relaxed(cli, networks):
    assert "No design of at most 1 experiment" in cli("design", networks, "--nexp", 1).out
    ran = cli("design", networks, "--nexp", 1, "--relax")
    assert "Designs: 2 optimal" in ran.out and "It does not tell apart 1 pair" in ran.out


@pytest.mark.parametrize("limit", [("--time-limit", 0), ("--max-designs", 1)])
def test_a_limit_gives_status_3_and_files_marked_incomplete(cli, networks, tmp_path, limit):
    ran = cli("design", networks, "--nexp", 1, "--relax", *limit, "--out", tmp_path, "--json")
    assert (ran.status, ran.json["complete"]) == (3, False) and "incomplete" in ran.err
    assert json.loads((tmp_path / "designs.json").read_text()) == ran.json


def test_an_incomplete_family_is_pointed_out(cli, networks, tmp_path):
    (tmp_path / "result.json").write_text('{"logicfit": "1", "format": 1, "complete": false}')
    ran = cli("design", networks, "--json")
    assert ran.json["family_complete"] is False and "incomplete" in ran.err


def test_the_list_is_never_overwritten(cli, networks, tmp_path):
    (listed := tmp_path / "designs.csv").write_text("TR:a\n1\n")
    assert cli("design", networks, "--list", listed, "--out", tmp_path).status == 2
    assert listed.read_text() == "TR:a\n1\n"


def test_a_design_is_read_back_where_a_stimulus_looks_like_an_inhibitor(cli, tmp_path):
    setup = {"stimuli": ["Gli", "a"], "inhibitors": ["Gl"], "readouts": ["r"]}
    (tmp_path / "setup.json").write_text(json.dumps(setup))
    (networks := tmp_path / "networks.csv").write_text("r<-Gli,r<-Gl,Gl<-a\n1,0,0\n0,1,1\n")
    assert cli("design", networks, "--out", tmp_path).status == 0
    ran = cli("predict", networks, "--conditions", tmp_path / "designs.csv", "--json")
    assert ran.json["agreement"] == 0

"""The commands `evidence` and `front`."""

import json

import pytest

COMMANDS = ["evidence", "front"]


@pytest.fixture
def inputs(tmp_path):
    """The readout r follows =a, and s follows b halfway. Nothing needs the edge from b to r."""
    (tmp_path / "pkn.sif").write_text("=a 1 r\nb 1 r\nb 1 s\n")
    rows = "TR:=a,TR:b,DA:ALL,DV:r,DV:s", "0,0,10,0,0", "1,0,10,1,0", "0,1,10,0,0.6"
    (tmp_path / "data.csv").write_text("\n".join(rows))
    return tmp_path / "pkn.sif", tmp_path / "data.csv"


def test_evidence_is_printed_and_saved_with_the_strongest_edge_first(cli, inputs, tmp_path):
    ran = cli("evidence", *inputs, "--out", tmp_path / "out")
    assert ran.status == 0 and "10,000  11,600  0.1933     1  =a->r" in ran.out
    assert "some optimum lacks each (1 edge): b->r" in ran.out
    saved = json.loads((tmp_path / "out/evidence.json").read_text())
    assert saved == cli("evidence", *inputs, "--json").json
    edges = [(row["edge"], row["error"], row["size"]) for row in saved["edges"]]
    assert edges == [("=a->r", 11_600, 1), ("b->s", 3600, 1), ("b->r", 1600, 2)]
    assert (saved["edges"][0]["dropped"], saved["edges"][0]["added"]) == (["r<-=a"], [])
    assert (tmp_path / "out/evidence.csv").read_text().splitlines()[1].startswith("'=a->r,'=a,1,r,")


def test_the_front_is_printed_saved_and_drawn(cli, inputs, tmp_path):
    ran = cli("front", *inputs, "--out", tmp_path)
    assert ran.status == 0 and "2   1,600  0.0267  s<-b" in ran.out
    saved = json.loads((tmp_path / "front.json").read_text())["front"]
    assert [(row["size"], row["error"]) for row in saved] == [(0, 13_600), (1, 3600), (2, 1600)]
    assert (tmp_path / "front.csv").read_text().startswith("size,error,mse,proved\n0,13600,")
    assert "size 1: error 3,600" in (tmp_path / "front.svg").read_text()


def test_a_penalty_ends_the_front_early_and_counts_in_the_evidence(cli, inputs):
    points = cli("front", *inputs, "--penalty", 0.3, "--json").json["front"]
    assert [row["size"] for row in points] == [0, 1]
    edges = cli("evidence", *inputs, "--penalty", 0.3, "--json").json["edges"]
    assert [row["increase"] for row in edges] == [7000, 0, 0]


@pytest.mark.parametrize("command", COMMANDS)
def test_a_time_limit_gives_an_incomplete_answer(cli, inputs, tmp_path, command):
    ran = cli(command, *inputs, "--time-limit", 0, "--out", tmp_path)
    assert ran.status == 3 and "INCOMPLETE" in ran.out
    assert "true" not in (tmp_path / f"{command}.json").read_text()


@pytest.mark.parametrize("command", COMMANDS)
def test_demands_that_conflict_are_named(cli, inputs, command):
    ran = cli(command, *inputs, "--require", "b->s", "--max-size", 0, "--forbid", "b->r", "--json")
    assert ran.status == 2 and ran.json["status"] == "infeasible"
    assert "b->s" in ran.err and "b->r" not in ran.err


@pytest.mark.parametrize("command", COMMANDS)
def test_a_users_own_file_is_not_replaced(cli, inputs, tmp_path, command):
    (mine := tmp_path / f"{command}.csv").write_text("mine")
    ran = cli(command, *inputs, "--out", tmp_path)
    assert ran.status == 2 and "would overwrite" in ran.err and mine.read_text() == "mine"

import json

import pytest


@pytest.fixture
def inputs(tmp_path):
    (tmp_path / "networks.csv").write_text("g<-=a,g<-b+c,g<-s\n1,1,0\n1,1,1\n")
    (tmp_path / "scenarios.csv").write_text("SC:s,SG:g\n-1,1\n")
    return tmp_path / "networks.csv", tmp_path / "scenarios.csv"


def test_strategies_are_printed_and_written_in_caspos_form(cli, inputs, tmp_path):
    ran = cli("control", *inputs, "--out", tmp_path)
    assert ran.status == 0 and "2  b on, c on" in ran.out
    assert (tmp_path / "strategies.csv").read_text() == "TR:=a,TR:b,TR:c\n1,0,0\n0,1,1\n"
    assert (tmp_path / "stats-strategies.csv").read_text().splitlines() == [
        "intervention,frequency,inclusive,exclusive",
        "'=a=1,0.5,,b=1;c=1",
        "b=1,0.5,c=1,'=a=1",
        "c=1,0.5,b=1,'=a=1",
    ]


def test_size_and_allow_goals_change_what_may_be_forced(cli, inputs):
    ran = cli("control", *inputs, "--size", 1, "--allow-goals", "--json")
    assert ran.json["interventions"] == [{"=a": 1}, {"g": 1}]


def test_goals_out_of_reach_give_no_strategy_and_advice(cli, inputs):
    inputs[1].write_text("SC:s,SG:g\n1,-1\n")
    ran = cli("control", *inputs)
    assert ran.status == 0 and "Strategies: 0" in ran.out and "--allow-constraints" in ran.out
    assert cli("control", *inputs, "--allow-constraints", "--json").json["strategies"] == 2


def test_goals_that_are_already_met_give_one_row_of_zeros(cli, inputs, tmp_path):
    inputs[1].write_text("SC:b,SC:c,SG:g\n1,1,1\n")
    assert "already met" in cli("control", *inputs, "--out", tmp_path).out
    assert (tmp_path / "strategies.csv").read_text() == "TR:g\n0\n"


def test_a_time_limit_gives_status_3_and_files_marked_incomplete(cli, inputs, tmp_path):
    ran = cli("control", *inputs, "--time-limit", 0, "--out", tmp_path)
    assert ran.status == 3 and "INCOMPLETE" in ran.out
    assert json.loads((tmp_path / "strategies.json").read_text())["complete"] is False


def test_an_incomplete_family_and_a_file_of_behaviors_are_pointed_out(cli, inputs, tmp_path):
    inputs[0].write_text("g<-a,g<-s,networks\n1,0,7\n")
    (tmp_path / "result.json").write_text('{"logicfit": "1", "format": 1, "complete": false}')
    notes = cli("control", *inputs).err
    assert "incomplete" in notes and "give networks.csv" in notes


def test_a_counted_family_gives_the_strategies_of_a_listed_one(cli, shared, tmp_path):
    liver = shared / "data/liver"
    learned = liver / "pkn.sif", liver / "data.csv", "--compress", "caspo", "--connected"
    assert cli("learn", *learned, "--fit", 0.04, "--count", "--out", tmp_path).status == 0
    found = cli("control", tmp_path, liver / "scenarios.csv", "--json").json
    assert (found["models"], found["strategies"], found["family_complete"]) == (2150, 30, True)

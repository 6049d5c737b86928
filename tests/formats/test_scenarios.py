import pandas
import pytest

from logicfit import InputError, Scenario, read_scenarios

EXPECTED = (Scenario({"a": 1}, {"g": -1, "h": 0}), Scenario({"a": 0}, {"g": 1, "h": -1}))


@pytest.mark.parametrize(
    "text",
    [
        "SC:a,SG:g,SG:h\n1,-1,0\n0,1,-1\n",
        "\ufeffsc: a;SG:g;SG:h\r\n1,0;-1,0;\r\n\r\n;+1;\N{MINUS SIGN}1\r\n",
        ",name,SC:a,SG:g,SG:h\n0,growth,1.0,-1.0,NA\n1,rest,0,1,-1\n",
    ],
)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    path = tmp_path / "scenarios.csv"
    path.write_text(text, encoding="utf-8", newline="")
    assert read_scenarios(path) == EXPECTED


def test_frames_and_objects_are_read_too():
    frame = pandas.DataFrame({"SC:a": [1, None], "SG:g": [-1, 1], "SG:h": [0, -1]})
    assert read_scenarios(frame) == read_scenarios(iter(EXPECTED)) == EXPECTED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a,g\n1,1\n", "found no header"),
        ("SC:a,SG:g\n1,2\n", "line 2: SG:g is '2', not 1"),
        ("SC:a,SG:g\n-,1\n", "line 2: SC:a is '-', not 1"),
        ("SC:a,SG:g\non,1\n", "line 2: SC:a: 'on' is not a number"),
        ("SG:g,SG:g\n1,1\n", "heads two columns"),
        ("TR:a,SG:g\n1,1\n", "'TR:a' is not SC:NODE or SG:NODE"),
        ("SC.a,SG:g\n1,1\n", "'SC.a' is not SC:NODE or SG:NODE"),
        ("SC:a,SG:g\n1,0\n", "no scenario has a goal"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    path = tmp_path / "scenarios.csv"
    path.write_text(text)
    with pytest.raises(InputError, match=message):
        read_scenarios(path)


def test_a_value_other_than_a_sign_is_refused():
    with pytest.raises(InputError, match="g is 2"):
        Scenario({}, {"g": 2})


def test_false_is_off_and_not_left_open():
    values = {"a": False, "b": True, "c": 0, "d": pandas.Series([False])[0]}
    assert Scenario({}, values).goals == {"a": -1, "b": 1, "c": 0, "d": -1}


def test_a_scenario_may_have_goals_alone():
    assert Scenario(goals={"ERK": False}) == Scenario({}, {"ERK": -1})

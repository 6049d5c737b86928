import math

import pandas as pd
import pytest

from logicfit import InputError, normalize, read_data

HEADER = "TR:EGF,TR:MEKi,DA:ERK,DV:ERK\n"
RAW = HEADER + "0,0,0,100\n0,1,0,200\n1,0,30,200\n1,1,30,100\n0,0,30,150\n0,1,30,200\n"
NETWORK = [("EGF", 1, "MEK"), ("MEK", 1, "ERK")]


@pytest.fixture
def raw(tmp_path):
    def write(text=RAW):
        (tmp_path / "raw.csv").write_text(text)
        return tmp_path / "raw.csv"

    return write


def at_30(result):
    return [None if c[-1] == "NA" else float(c[-1]) for _, c in result.rows if c[-2] == "30"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, [0.8, 0, 0.5, 0]),
        ({"negative": "keep"}, [0.8, -0.5, 0.5, 0]),
        ({"negative": "abs"}, [0.8, 0.5, 0.5, 0]),
        ({"ec50": 1, "hill": 1}, [0.5, 0, 1 / 3, 0]),
        ({"ec50_noise": 0.25}, [0.8 * 0.8, 0, 0.5 * 0.75, 0]),
        ({"saturation": 150}, [None, 0, 0.5, None]),
        ({"detection": 120}, [0.8, None, 0.5, 0]),
        ({"baseline": "control", "negative": "keep"}, [4 / 13, -0.5, 0, 0]),
    ],
)
def test_values_follow_the_scheme(raw, options, expected):
    assert at_30(normalize(raw(), **options)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("scale", "values"),
    [
        ("fold", [2, 0.5, 1]),
        ("log2", [1, -1, 0]),
        ("ln", [math.log(2), -math.log(2), 0]),
        ("log10", [math.log10(2), -math.log10(2), 0]),
        ("signed", [0.8, -0.5, 0]),
        ("cnorode", [0.9, 0.25, 0.5]),
    ],
)
def test_each_scale_gives_what_the_raw_values_would(raw, scale, values):
    path = raw(HEADER + "".join(f"1,0,30,{value}\n" for value in values))
    assert at_30(normalize(path, scale=scale, negative="keep")) == pytest.approx([0.8, -0.5, 0])
    assert at_30(normalize(path, scale=scale)) == pytest.approx([0.8, 0, 0])


def test_log_intensities_are_compared_with_a_baseline_on_request(raw):
    path = raw(HEADER + "0,0,0,7\n1,0,30,8\n")
    assert at_30(normalize(path, scale="log2", baseline="time")) == [0.8]


def test_a_readout_that_mainly_decreases_can_fall_from_1(raw):
    path = raw("TR:EGF,DA:ALL,DV:up,DV:down\n0,0,10,10\n1,30,20,5\n0,30,5,11\n")
    result = normalize(path, negative="fall")
    values = [cells[-2:] for _, cells in result.rows]
    assert values == [["0", "1"], ["0", "1"], ["0.8", "0.5"], ["0", "1"]]
    assert result.notices[-1].endswith("mainly decrease: down")


@pytest.mark.parametrize("mark", ["blank 1", "Blank well", "background", "no cells"])
def test_blank_wells_are_no_controls_and_a_vehicle_is_no_stimulus(raw, mark):
    path = raw(f"Well,TR:DMSO,TR:EGF,DA:ALL,DV:ERK\n{mark},0,0,30,1\nA,1,0,30,50\nB,0,1,30,100\n")
    assert at_30(normalize(path, baseline="control")) == [0, 0.8]


def test_a_drug_in_the_treatments_is_matched_like_an_inhibitor(raw):
    expected = at_30(normalize(raw(), baseline="control"))
    path, drugs = raw(RAW.replace("MEKi", "U0126")), [("U0126", "MEK", "inhibits")]
    assert at_30(normalize(path, baseline="control", treatments=drugs)) == expected


def test_a_condition_with_its_own_time_0_uses_the_mean_of_those_replicates(raw):
    result = normalize(raw(RAW + "1,0,0,30\n1,0,0,70\n1,0,0,NA\n"))
    assert at_30(result)[0] == pytest.approx(9 / 9.25)


def test_a_single_control_row_is_the_baseline_of_all_and_that_is_said(raw):
    result = normalize(raw(HEADER + "0,0,0,100\n1,0,30,200\n1,1,30,150\n"))
    assert at_30(result) == [0.8, 0.5]
    assert "no baseline row has TR:MEKi" in result.notices[0]


def test_a_pretreatment_is_matched_at_time_0_without_its_i(raw):
    assert at_30(normalize(raw(RAW.replace("MEKi", "PLX")))) == at_30(normalize(raw()))


def test_the_network_keeps_gli_a_stimulus(raw):
    path = raw("TR:Gli,DA:ERK,DV:ERK\n0,30,100\n1,30,200\n")
    assert at_30(normalize(path, baseline="control", network=[("Gli", 1, "ERK")])) == [0, 0.8]


def test_cell_lines_have_their_own_baselines(raw):
    path = raw("TR:A:CellLine,TR:B:CellLine,DA:ERK,DV:ERK\n1,,0,1\n,1,0,4\n1,,30,2\n,1,30,6\n")
    result = normalize(path)
    assert at_30(result) == [0.8, 0.5]
    assert read_data(result, NETWORK, cell_line="B").values == ((0.5,),)


def test_readouts_may_have_their_own_times(raw):
    path = raw("TR:EGF,DA:a,DA:b,DV:a,DV:b\n1,0,,10,\n1,5,0,20,4\n1,,9,,6\n")
    assert [c[-2:] for _, c in normalize(path).rows] == [["0", "NA"], ["0.8", "0"], ["NA", "0.5"]]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (HEADER + "1,0,30,5\n", {}, "time 0 is missing. Use --baseline control.* --scale"),
        (HEADER + "1,0,30,5\n", {"baseline": "control"}, "line 2: there is no baseline"),
        (HEADER + "1,0,0,5\n", {}, "nothing to normalize"),
        (HEADER + "1,0,0,0\n1,0,30,0.4\n", {}, "normalized already"),
        (HEADER + "0,0,0,0\n1,0,30,-2\n", {}, "add --scale log2"),
        (HEADER + "0,0,0,0.5\n1,0,30,0.7\n", {}, "--scale cnorode"),
        (RAW, {"scale": "signed"}, "line 2: DV:ERK is '100', and --scale signed runs from -1 to 1"),
        (RAW, {"scale": "cnorode", "hill": 3}, "only --negative applies"),
        ("TR:EtOH,TR:EGF,DA:ALL,DV:ERK\n1,0,0,5\n0,1,30,9\n", {}, r"\(TR:EtOH\).* --ignore"),
        (RAW, {"ec50": math.nan}, "--ec50 must be above 0"),
        (RAW, {"saturation": 0}, "--saturation must be above --detection"),
        (RAW, {"negative": "drop"}, "zero, abs, keep or fall"),
    ],
)
def test_what_cannot_be_normalized_is_refused(raw, text, options, message):
    with pytest.raises(InputError, match=message):
        normalize(raw(text), **options)


def test_the_command_writes_what_the_function_gives_and_counts_the_decreases(cli, raw, tmp_path):
    ran = cli("normalize", raw(), "--out", tmp_path / "out.csv", "--json")
    assert (ran.status, ran.json["values"], ran.json["decreases"]) == (0, 4, 1)
    assert "1 value below the baseline, set to 0" in ran.err
    assert read_data(tmp_path / "out.csv", NETWORK) == read_data(normalize(raw()), NETWORK)


def test_the_input_is_never_overwritten(cli, raw, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "link").symlink_to(tmp_path)
    for out in raw(), tmp_path / "link/raw.csv", tmp_path / "new/../raw.csv", "~/raw.csv":
        ran = cli("normalize", raw(), "--out", out)
        assert (ran.status, (tmp_path / "raw.csv").read_text()) == (2, RAW)


def test_the_frame_holds_numbers_and_reads_as_the_table(raw):
    result = normalize(raw(), saturation=150)
    assert result.to_frame()["DV:ERK"].max() == 0.5
    assert read_data(result.to_frame(), NETWORK) == read_data(result, NETWORK)


def test_labels_are_kept_as_text(raw, tmp_path):
    normalize(raw("ID:well,DA:ERK,DV:ERK\n=A1,0,1\nB2,30,2\n"), tmp_path / "out.csv")
    assert (tmp_path / "out.csv").read_text() == "ID:well,DA:ERK,DV:ERK\n'=A1,0,0\nB2,30,0.8\n"


def test_the_hepatocyte_data_becomes_the_published_table(cli, shared, tmp_path):
    folder, out = shared / "data/hepatocyte", tmp_path / "out.csv"
    options = ["--saturation", 18000, "--ec50-noise", 0.1, "--negative", "keep"]
    assert cli("normalize", folder / "raw.csv", "--out", out, *options).status == 0
    tables = [pd.read_csv(path).iloc[:, 1:] for path in (out, folder / "normalized.csv")]
    ours, theirs = (t.sort_values(list(t.columns[:15]), ignore_index=True) for t in tables)
    pd.testing.assert_frame_equal(ours, theirs, rtol=0, atol=1e-14)

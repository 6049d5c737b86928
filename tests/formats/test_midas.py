import io
from decimal import Decimal

import pandas as pd
import pytest

from logicfit import Dataset, InputError, Setup, read_inputs

NETWORK = [("EGF", 1, "MEK"), ("Gli", 1, "MEK"), ("MEK", 1, "ERK"), ("MEK", 1, "erk")]
CLEAN = "TR:EGF,TR:MEKi,DA:ERK,DV:ERK\n1,0,30,0.9\n1,1,30,0.1\n0,0,30,NA\n"
EXPECTED = Dataset(
    Setup(("EGF",), ("MEK",), ("ERK",)),
    ((1, 0), (1, 1), (0, 0)),
    ((Decimal("0.9"),), (Decimal("0.1"),), (None,)),
    Decimal(30),
)
LINES = "TR:A:CellLine,TR:B:CellLine,TR:EGF,DA:ALL,DV:ERK\n1,,1,30,0.1\n0,1,1,30,0.2\n"


@pytest.fixture
def read(tmp_path):
    def run(text, time=None, network=NETWORK, **options):
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return read_inputs(network, tmp_path / "data.csv", time, **options)

    return run


def with_column(header, *cells):
    lines = zip([header, *cells], CLEAN.splitlines(), strict=True)
    return "\n".join(f"{cell},{line}" for cell, line in lines)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("EGF", "EGF:Stimuli").replace("MEKi", "MEK:Inhibitors"),
        CLEAN.replace("EGF", "EGF:Growth factor").replace("MEKi", "MEKi:Drug"),
        with_column("TR:DMSO", 0, 0, 1),
        with_column("ID:type", "t", "t", "c") + "\nBlank,0,0,30,0.01",
        CLEAN.replace("TR:MEKi", "tr: MEKi:inhibitors"),
        CLEAN.replace("DA:ERK", "DA:ALL").replace("30", "30.000"),
        CLEAN + "0,0,0,NA\n",
        "TR:MEKi,DV:ERK,DA:ERK,TR:EGF\n ,0.9,30,1.0\n1,0.1,30,1\n,,30,\n",
        "TR:EGF,TR:MEKi,DA:ERK,DV:ERK\nTRUE,NA,30,.9\n+,1,30,.1\nno,NA,30,NaN\n",
        *(with_column(f"TR:{n}", 0, "", 1) for n in ("NOCYTO", "NOINHIB", "NO-LIG", "NO-INHIB")),
        *(with_column(h, "a", "b", 3) for h in ("ID:well", "", "Unnamed: 0", "Remarks")),
        *(with_column(h, 1, 1, 1) for h in ("TR:x:CellLine", "TR:x:Cell line", "TR:cellline")),
        with_column("ID:CellLine", "HepG2", "HepG2", "HepG2"),
        with_column("TR:x:CellLine", "", "", ""),
    ],
)
def test_each_form_gives_the_same_data_set(read, text):
    assert read(text).dataset == EXPECTED


def test_a_frame_gives_the_same_data_set():
    assert read_inputs(NETWORK, pd.read_csv(io.StringIO(CLEAN))).dataset == EXPECTED


def test_a_workbook_gives_the_same_data_set(tmp_path):
    pd.read_csv(io.StringIO(CLEAN)).to_excel(tmp_path / "data.xlsx")
    assert read_inputs(NETWORK, tmp_path / "data.xlsx").dataset == EXPECTED


def test_the_network_settles_a_trailing_i_and_a_node_may_have_several_roles(read):
    inputs = read("TR:Glii,TR:Gli,TR:ERKi,TR:EGF,DA:ALL,DV:erk,DV:ERK,DV:Gli\n0,1,1,0,5,0,1,0\n")
    assert inputs.dataset.setup == Setup(("Gli", "EGF"), ("Gli", "ERK"), ("erk", "ERK", "Gli"))
    assert inputs.dataset.conditions == ((1, 0, 0, 1),)


def test_a_trailing_i_that_fits_two_nodes_needs_its_role(read):
    network = [*NETWORK, ("MEKi", -1, "MEK")]
    with pytest.raises(InputError, match="could stimulate MEKi or inhibit MEK"):
        read(CLEAN, network=network)
    assert read(CLEAN, network=network, rename={"MEKi": "MEK:Inhibitors"}).dataset == EXPECTED


def test_replicates_stay_rows_and_one_cue_or_none_is_enough(read):
    assert read("TR:EGF,DA:ERK,DV:ERK\n1,5,0\n1,5,1\n").dataset.conditions == ((1,), (1,))
    assert read("DV:ERK\n0.5\n").dataset.conditions == ((),)


@pytest.mark.parametrize(
    "text",
    [LINES, "TR:Cell_Line,TR:EGF,DA:ALL,DV:ERK\nA,1,30,0.1\nB,1,30,0.2\n"],
)
def test_cell_lines_are_never_pooled(read, text):
    with pytest.raises(InputError, match=r"several cell lines: A, B\. .*--cell-line"):
        read(text)
    inputs = read(text, cell_line="B")
    assert inputs.dataset.values == ((Decimal("0.2"),),)
    assert inputs.notices[0] == "left out 1 row not of cell line B"


def test_times_that_differ_by_readout_or_experiment_are_announced(read):
    text = "TR:EGF,DA:ERK,DA:erk,DV:ERK,DV:erk\n1,30,10,0.1,0.2\n0,10,10,0.3,0.4\n"
    inputs = read(text, 30)
    assert inputs.dataset.values == ((Decimal("0.1"), None),)
    assert inputs.notices == (
        "using time 30: left out 1 row of time 10",
        "left out 1 condition measured only at other times than 30 (line 3)",
        "left out 1 value of erk, measured at another time than 30",
        "no value at time 30 for erk",
    )


def test_rename_reaches_a_stimulus_an_inhibitor_and_a_readout(read):
    text = CLEAN.replace("EGF", "egf").replace("MEK", "mek").replace("ERK", "pERK")
    assert read(text, rename={"egf": "EGF", "mek": "MEK", "pERK": "ERK"}).dataset == EXPECTED


@pytest.mark.parametrize(
    ("old", "new"), [("U0126", "MEK:Inhibitors"), ("U0126", "MEKi"), ("MEKi", "MEK")]
)
def test_a_drug_renamed_to_its_target_inhibits_it(read, old, new):
    assert read(CLEAN.replace("MEKi", old), rename={old: new}).dataset == EXPECTED


@pytest.mark.parametrize(
    "names", ["pERK\tERK\nother\tx\n", "note,New,Old\n,ERK,pERK\n,,EGF\n", "a;b\npERK;ERK\n"]
)
def test_new_names_come_from_a_file_that_may_have_more(read, tmp_path, names):
    (tmp_path / "names.csv").write_text(names)
    inputs = read(CLEAN.replace("ERK", "pERK"), rename=tmp_path / "names.csv")
    assert (inputs.dataset, list(inputs.files)) == (EXPECTED, ["rename", "data"])


@pytest.mark.parametrize("name", ["JNK", "JNKi", "TR:JNKi"])
def test_an_ignored_cue_says_how_many_rows_had_it(read, name):
    inputs = read(with_column("TR:JNKi", 1, 0, 1), ignore=[name])
    assert inputs.dataset == EXPECTED
    assert inputs.notices[0] == "TR:JNKi is ignored: 2 rows with it will count as without it"


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (CLEAN.replace("EGF", "egf"), {}, r"no node egf of column TR:egf \(nearest: EGF"),
        (CLEAN.replace("ERK", "Erk"), {}, "nearest: ERK, erk.*--rename"),
        (CLEAN.replace("TR:EGF", "EGF"), {}, "'EGF' starts with none of"),
        (CLEAN.replace("TR:MEKi", ""), {}, "line 2: '0' is in a column with no header"),
        (CLEAN.replace("MEKi", "EGF:Stimuli"), {}, "both the stimulus EGF"),
        (CLEAN.replace("DA:ERK", "DA:erk"), {}, "DV:ERK has no time column"),
        (CLEAN.replace("DV:", "ID:"), {}, "no readout"),
        (CLEAN.replace("MEKi", "MEK:Drug"), {}, "could stimulate MEK or inhibit MEK"),
        (CLEAN.replace("MEKi", "U0126"), {}, "DRUG=TARGET:Inhibitors or --treatments"),
        (CLEAN.replace("MEKi", "U0126"), {"rename": {"U0126": "MEK"}}, "U0126=MEK:Inhibitors if"),
        (CLEAN + "10,0,30,1\n", {}, "line 5: TR:EGF has the dose '10'"),
        (CLEAN + "1,0.5,30,1\n", {}, "line 5: TR:MEKi has the dose '0.5'"),
        (CLEAN + "high,0,30,1\n", {}, "line 5: in TR:EGF, 'high' is not a number"),
        (CLEAN + "NA,0,30,1\n", {}, "line 5: TR:EGF is 'NA', so the treatment is unknown"),
        (CLEAN + "1,0,,1\n", {}, "line 5: DV:ERK has a value but no time"),
        (CLEAN + "1,0,30,5578\n", {}, "line 5: DV:ERK is '5578', outside .*logicfit normalize"),
        (CLEAN + "1,0,30,-0.1\n", {}, "line 5: DV:ERK is '-0.1', outside"),
        (CLEAN + "1,0,30,x\n", {}, "line 5: in DV:ERK, 'x' is not a number"),
        (CLEAN + "1,0,60,1\n", {}, "several times: 30, 60"),
        (CLEAN, {"time": 10}, "no time 10: it has 30"),
        (CLEAN, {"time": "late"}, "the time 'late' is not a number"),
        (CLEAN, {"ignore": ["EFG"]}, "--ignore: .* has no column EFG"),
        (CLEAN, {"rename": {"x": "EGF"}}, "--rename: .* has no column x"),
        (CLEAN, {"cell_line": "A"}, "no cell line A: it names none"),
        (LINES, {"cell_line": "a"}, "no cell line a: it has A, B"),
        (LINES + "1,1,0,30,0\n", {}, "line 4: .* several cell lines"),
        (with_column("TR:A:CellLine", 1, 0, 1), {}, "line 3: the row is not marked as A"),
        ("TR:EGF,DA:ERK,DV:ERK\n", {}, "no rows"),
        ("TR:EGF,DA:ERK,DV:ERK\n1,30,NA\n", {}, "every value at time 30 is missing"),
    ],
)
def test_what_cannot_be_read_rightly_is_refused_by_cause(read, text, options, message):
    with pytest.raises(InputError, match=message):
        read(text, **options)


def test_data_past_a_limit_is_refused(read, tmp_path):
    with pytest.raises(InputError, match="1,000,000 lines"):
        read(CLEAN + "\n" * 10**6)
    with pytest.raises(InputError, match="10,000 columns"):
        read(",".join(f"DV:x{i}" for i in range(10_001)))
    with pytest.raises(InputError, match="20,000,000 cells"):
        read(CLEAN + ("," * 1000 + "\n") * 20_001)
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(251 * 10**6)
    with pytest.raises(InputError, match="250 MB"):
        read_inputs(NETWORK, tmp_path / "huge.csv")


@pytest.mark.parametrize("category", ["siRNA", "Knock-out", "Antagonist"])
def test_a_category_gives_a_cue_its_role(read, category):
    text = CLEAN.replace("EGF", "EGF:Agonist").replace("MEKi", f"MEK:{category}")
    assert read(text).dataset == EXPECTED

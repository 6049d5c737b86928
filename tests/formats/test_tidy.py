import io
from decimal import Decimal

import pandas as pd
import pytest

from logicfit import InputError, normalize, read_data

NETWORK = [("EGF", 1, "MEK"), ("Ca2+", 1, "MEK"), ("MEK", 1, "ERK"), ("MEK", 1, "AKT")]
MIDAS = pd.read_csv(
    io.StringIO(
        "TR:EGF,TR:MEKi,DA:ALL,DV:ERK,DV:AKT\n"
        "0,0,0,0.1,0.2\n1,0,30,0.9,0.8\n1,1,30,0.3,\n1,0,30,0.7,\n"
    )
)
TIDY = """sample,treatment,time,readout,value
A,none,0,ERK,0.1
A,EGF,30,ERK,0.9
A,EGF+MEKi,30,ERK,0.3
A,EGF,30,ERK,0.7
A,none,0,AKT,0.2
A,EGF,30,AKT,0.8
"""


@pytest.fixture
def path(tmp_path):
    def write(text):
        (tmp_path / "tidy.csv").write_text(text)
        return tmp_path / "tidy.csv"

    return write


@pytest.mark.parametrize(
    "text",
    [
        TIDY,
        "Protein\n" + TIDY.replace(",", ";").replace(".", ","),
        TIDY.replace("none", "DMSO").replace("EGF+MEKi", '"MEKi, EGF"'),
        TIDY.replace("none", "").replace("time", "Time (min)").replace("readout", "Antibody"),
        TIDY.replace(",30,", ",30 min,").replace("sample", "cell line"),
        TIDY.replace("treatment", "stimulus,inhibitor")
        .replace("none", "none,none")
        .replace("EGF,", "EGF,,")
        .replace("+MEKi", ",MEK"),
        TIDY.replace("treatment", "TR:EGF,TR:MEKi")
        .replace("none", "0,0")
        .replace("A,EGF,", "A,1,0,")
        .replace("EGF+MEKi", "1,1"),
    ],
)
def test_tidy_data_gives_the_data_set_of_its_midas_form(path, text):
    assert read_data(path(text), NETWORK) == read_data(MIDAS, NETWORK)


def test_a_frame_and_a_workbook_give_it_too(tmp_path):
    frame = pd.read_csv(io.StringIO(TIDY))
    frame.to_excel(tmp_path / "tidy.xlsx")
    for source in frame, tmp_path / "tidy.xlsx":
        assert read_data(source, NETWORK) == read_data(MIDAS, NETWORK)


def test_a_plus_that_ends_a_name_is_part_of_it(path):
    dataset = read_data(path("treatment,readout,value\nCa2+,ERK,1\nCa2+ + EGF,ERK,0\n"), NETWORK)
    assert (dataset.setup.stimuli, dataset.conditions) == (("Ca2+", "EGF"), ((1, 0), (1, 1)))


def test_a_column_that_is_ignored_does_not_keep_values_apart(path):
    text = "sample,dose,treatment,readout,value\ns1,1,EGF,ERK,1\ns2,2,EGF,AKT,0\n"
    assert read_data(path(text), NETWORK, ignore=["sample", "dose"]).values == ((1, 0),)


def test_raw_tidy_data_can_be_normalized(path):
    raw = path("treatment,time,readout,value\ncontrol,0,ERK,100\nEGF,30,ERK,200\n")
    assert read_data(normalize(raw), NETWORK, rest="never").values == ((Decimal("0.8"),),)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TIDY.replace("0.8", "8"), "line 7: DV:AKT is '8', outside"),
        (TIDY.replace("0.8", "x"), "line 7: in DV:AKT, 'x' is not a number"),
        (TIDY.replace("sample", "dose"), "'dose' is none of"),
        (TIDY + "B,EGF,30,ERK,1\n", "several cell lines: A, B"),
        (TIDY + "A,EGF,30,,1\n", "line 8: the value '1' has no readout"),
        (TIDY.replace("0,ERK,0.3", "0 h,ERK,0.3"), "line 4: .*'30 h' is not a number"),
        ("drug,readout,value\nMEK,ERK,1\n", "could stimulate MEK or inhibit MEK"),
    ],
)
def test_faulty_tidy_data_is_refused_at_its_own_line(path, text, message):
    with pytest.raises(InputError, match=message):
        read_data(path(text), NETWORK)

import pytest

from logicfit import InputError, Setup, read_data
from logicfit.workflows.match.match import match

NODES = ["TNFa", "Gli", "MEK", "PI3K", "akt", "ERK12", "NFkB", "p53", "JNK", "Stat3", "STAT3"]
NETWORK = [("EGF", 1, node) for node in NODES]


@pytest.fixture
def data(tmp_path):
    def write(*headers):
        text = f"DA:ALL,{','.join(headers)}\n30{',1' * len(headers)}\n"
        (tmp_path / "data.csv").write_text(text, encoding="utf-8")
        return tmp_path / "data.csv"

    return write


def test_the_draft_makes_the_data_readable(data, tmp_path):
    cues = "TR:egf", "TR:TNF-alpha", "TR:gli", "TR:meki", "TR:PI3Ki (LY)"
    path = data(*cues, "DV:AKT (75)", "DV:Erk1/2", "DV:NF-κB", "DV:p-JNK", "DV:Mek_pS217", "DV:p53")
    draft = match(NETWORK, path, tmp_path / "names.csv")
    expected = Setup(
        ("EGF", "TNFa", "Gli"), ("MEK", "PI3K"), ("akt", "ERK12", "NFkB", "JNK", "MEK", "p53")
    )
    assert draft.to_frame().set_index("old").loc["AKT (75)", "new"] == "akt"
    assert read_data(path, NETWORK, rename=draft).setup == expected
    assert read_data(path, NETWORK, rename=tmp_path / "names.csv").setup == expected


@pytest.mark.parametrize(
    ("headers", "near"),
    [
        (["DV:p54"], ("p53",)),
        (["DV:stat3"], ("STAT3", "Stat3")),
        (["DV:AKT_pS473", "DV:AKT_pT308"], ("akt",)),
        (["DV:pJNK", "DV:JNK"], ("JNK",)),
    ],
)
def test_a_doubtful_match_is_offered_and_not_filled_in(data, headers, near):
    first = match(NETWORK, data(*headers)).matches[0]
    assert (first.new, first.near) == ("", near)


def test_treatments_and_ignored_columns_need_no_match(data):
    path = data("TR:U0126", "DV:total", "DV:JNK")
    treatments = [("U0126", "MEK", "inhibits")]
    assert match(NETWORK, path, ignore="total", treatments=treatments).matches == ()


def test_a_corrected_draft_is_never_overwritten(data, tmp_path):
    path, out = data("DV:p38"), tmp_path / "names.csv"
    match(NETWORK, path, out)
    match(NETWORK, path, out)
    out.write_text("old,new\np38,p53\n")
    with pytest.raises(InputError, match="your corrections"):
        match(NETWORK, path, out)
    assert out.read_text() == "old,new\np38,p53\n"


def test_the_command_drafts_what_rename_reads(cli, data, tmp_path):
    (tmp_path / "pkn.sif").write_text("EGF 1 akt p53\n")
    files = tmp_path / "pkn.sif", data("TR:EGF", "DV:AKT (75)", "DV:tp")
    ran = cli("match", *files, "--out", tmp_path / "names.csv")
    assert ran.out.endswith("Matched 1 of 2 names.\n")
    ran = cli("check", *files, "--rename", tmp_path / "names.csv", "--rename", "tp=p53", "--json")
    assert ran.json["readouts"] == ["akt", "p53"]

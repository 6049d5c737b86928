import pytest

from logicfit import check


@pytest.fixture
def files(tmp_path):
    (tmp_path / "pkn.sif").write_text("Gli 1 x\nx 1 MEK\nMEK 1 ERK\ny 1 p53\nLPS 1 z\n")
    (tmp_path / "data.csv").write_text(
        "TR:Gli,TR:LPS,TR:MEKi,TR:NOINHIB,DA:ALL,DV:pERK,DV:p53,DV:MEK,DV:other\n"
        "1,0,0,1,30,0.9,0.2,NA,7\n"
        "1,0,0,1,30,0.3,NA,NA,7\n"
        "1,0,1,0,30,NA,NA,0.8,7\n"
    )
    return tmp_path / "pkn.sif", tmp_path / "data.csv"


OPTIONS = {"rename": {"pERK": "ERK"}, "ignore": ["other"]}
FLAGS = ["--rename", "pERK=ERK", "--ignore", "other"]


def test_it_finds_what_is_removed_and_what_is_cut_off(files):
    overview = check(*files, **OPTIONS)
    assert (overview.removed, overview.candidates) == (("x", "y", "z"), 2)
    assert (overview.unreached, overview.idle) == (("p53",), ("LPS",))
    assert list(overview.to_frame().iloc[2]) == ["TR:MEKi", "inhibitor", "MEK"]


def test_the_least_error_counts_replicates_and_inhibited_readouts(files):
    overview = check(*files, **OPTIONS)
    assert overview.least_error == 10**2 + 70**2 + 20**2 + 80**2
    assert overview.least_mse == pytest.approx(1.18 / 4)


def test_the_command_says_how_each_column_was_read(cli, files):
    ran = cli("check", *files, *FLAGS)
    lines = {" ".join(line.split()) for line in ran.out.splitlines()}
    assert ran.status == 0
    assert lines >= {
        "TR:Gli stimulus Gli applied in 3 of 3 rows",
        "TR:MEKi inhibitor MEK applied in 1 of 3 rows",
        "TR:NOINHIB placeholder",
        "DV:pERK readout ERK measured in 2 of 3 rows",
        "DV:other ignored",
        "Unreached no stimulus reaches p53",
    }


def test_the_command_takes_the_settings_of_learn(cli, files):
    ran = cli("check", *files, *FLAGS, "--compress", "none", "--discretization", "exact", "--json")
    assert (ran.json["candidates"], ran.json["removed"], ran.json["least_error"]) == (5, [], 1.18)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ([], "the network has no node pERK"),
        (["--rename", "pERK"], "expected OLD=NEW"),
        ([*FLAGS, "--rename", "pERK=MEK"], "two names"),
        ([*FLAGS, "--cell-line", "A", "--cell-line", "B"], "--cell-line is given for A and B"),
    ],
)
def test_bad_input_exits_2(cli, files, flags, message):
    ran = cli("check", *files, *flags)
    assert (ran.status, ran.out) == (2, "")
    assert message in ran.err


def test_the_command_shows_a_time_course_and_what_treatments_do(cli, files, tmp_path):
    files[1].write_text("TR:Gli,TR:U0,DA:ALL,DV:ERK\n1,0,0,0\n1,0,5,1\n1,1,20,0.4\n1,0,20,0\n")
    (tmp_path / "drugs.csv").write_text("treatment,target,effect\nU0,MEK,inhibits\n")
    flags = "all", "--treatments", tmp_path / "drugs.csv"
    lines = {" ".join(line.split()) for line in cli("check", *files, *flags).out.splitlines()}
    assert lines >= {
        "TR:U0 treatment U0 applied in 1 of 4 rows: inhibits MEK",
        "Data times 5 and 20, 4 rows (1 of time 0, as untreated), 3 conditions, 4 observations",
    }
    summary = cli("check", *files, *flags, "--json").json
    assert (summary["times"], summary["least_error"]) == (["5", "20"], 40**2)

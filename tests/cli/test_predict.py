import pytest

import logicfit


@pytest.fixture
def folder(tmp_path):
    """A saved family that is incomplete, as only one optimum was asked for."""
    example = logicfit.example("toy")
    logicfit.save(logicfit.learn(example.network, example.data, one=True), tmp_path)
    return tmp_path


@pytest.mark.parametrize("command", ["classify", "predict"])
def test_the_json_says_that_the_family_is_incomplete(cli, folder, command):
    ran = cli(command, folder, "--json")
    assert (ran.status, ran.json["complete"], ran.json["family_complete"]) == (0, False, False)


def test_a_time_limit_leaves_no_file_that_could_pass_for_all_behaviors(cli, folder):
    ran = cli("classify", folder, "--time-limit", 0, "--out", folder, "--json")
    assert (ran.status, ran.json["stopped"]) == (3, "time-limit")
    assert not (folder / "behaviors.csv").exists()


@pytest.mark.parametrize(
    ("command", "name"),
    [("classify", "behaviors.csv"), ("predict", "predictions.csv"), ("design", "designs.csv")],
)
def test_a_users_file_is_kept_and_ours_goes_with_its_family(cli, folder, command, name):
    (mine := folder / "mine").mkdir()
    (mine / name).write_text("my notes")
    assert cli(command, folder, "--out", mine).status == 2
    assert (mine / name).read_text() == "my notes"
    assert cli(command, folder, "--out", folder).status == 0 and (folder / name).exists()
    example = logicfit.example("toy")
    logicfit.save(logicfit.learn(example.network, example.data, size=2, fit_abs=20_000), folder)
    assert not (folder / name).exists()

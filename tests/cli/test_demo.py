import io
import shlex
import shutil
from contextlib import redirect_stdout

import pytest

from logicfit.cli.main import main


def test_the_demo_gives_the_toys_optimum_and_a_family_with_several_behaviors(cli):
    ran = cli("demo", "--json")
    assert (ran.status, ran.json["toy"]["error"], ran.json["toy"]["size"]) == (0, 88, 7)
    assert (ran.json["signalling"]["models"], ran.json["signalling"]["behaviors"]) == (39, 10)


@pytest.fixture(scope="module")
def copied(tmp_path_factory):
    """The folder that one `demo --out` wrote, and what it printed."""
    folder = tmp_path_factory.mktemp("demo") / "my demo"
    with redirect_stdout(io.StringIO()) as printed:
        assert main(["demo", "--out", str(folder)]) == 0
    return folder, printed.getvalue()


def test_the_commands_that_the_demo_prints_work_on_the_files_that_it_copies(cli, copied):
    folder, shown = copied
    assert "simulated" in shown
    commands = [shlex.split(line)[2:] for line in shown.splitlines() if line.startswith("$ ")]
    assert [cli(*words, "--json").json["size"] for words in commands] == [7, 25, 10]
    assert "<svg" in (folder / "signalling/report.html").read_text(encoding="utf-8")


def test_the_demo_can_be_repeated_but_never_overwrites_an_edited_file(cli, copied, tmp_path):
    shutil.copytree(copied[0], tmp_path, dirs_exist_ok=True)
    assert cli("demo", "--out", tmp_path).status == 0
    (edited := tmp_path / "toy/network.sif").write_text("mine 1 yours\n")
    ran = cli("demo", "--out", tmp_path)
    assert (ran.status, edited.read_text()) == (2, "mine 1 yours\n")
    assert str(edited) in ran.err

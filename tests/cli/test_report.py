from pathlib import Path

import pytest

import logicfit

TOY = logicfit.example("toy")


@pytest.fixture
def folder(cli, tmp_path):
    cli("learn", TOY.network, TOY.data, "--fit", "2", "--out", tmp_path / "toy", "--report")
    return tmp_path / "toy"


def test_a_folder_gives_the_same_page_as_learning_did(cli, folder, tmp_path):
    assert cli("report", folder, "--out", tmp_path / "again.html").status == 0
    assert (tmp_path / "again.html").read_bytes() == (folder / "report.html").read_bytes()


def test_figures_are_also_written_as_svg_files(cli, folder):
    ran = cli("report", folder / "result.json", "--figures", folder / "figures", "--json")
    page = Path(ran.json["report"]).read_text(encoding="utf-8")
    figures = {Path(p).stem: Path(p).read_text(encoding="utf-8") for p in ran.json["figures"]}
    always = {"network", "best", "fit", "sizes"}
    assert set(figures) == {*always, "evidence", "front", "prior", "gates", "behaviors"}
    assert all(svg.strip() in page for svg in figures.values())


def test_anything_but_a_result_is_refused_with_the_way_to_get_one(cli):
    ran = cli("report", TOY.network)
    assert (ran.status, "learn --out" in ran.err) == (2, True)


def test_the_page_never_overwrites_the_result(cli, folder):
    before = (folder / "networks.csv").read_bytes()
    assert cli("report", folder, "--out", folder / "networks.csv").status == 2
    assert (folder / "networks.csv").read_bytes() == before


def test_figures_are_written_in_the_format_asked_for(cli, folder):
    ran = cli("report", folder, "--figures", folder / "figures", "--format", "pdf", "--json")
    assert {Path(path).read_bytes()[:5] for path in ran.json["figures"]} == {b"%PDF-"}
    assert "--figures" in cli("report", folder, "--format", "pdf").err


@pytest.mark.parametrize("name", ["report.html", "fit.svg"])
def test_a_users_file_with_the_name_of_a_page_or_a_figure_is_kept(cli, folder, tmp_path, name):
    (mine := tmp_path / name).write_text("mine")
    ran = cli("report", folder, "--out", tmp_path / "report.html", "--figures", tmp_path)
    assert (ran.status, mine.read_text()) == (2, "mine")


def test_the_page_never_overwrites_the_network_that_was_learned_from(cli, tmp_path):
    (network := tmp_path / "pkn.sif").write_bytes(TOY.network.read_bytes())
    cli("learn", network, TOY.data, "--out", tmp_path / "result")
    assert cli("report", tmp_path / "result", "--out", network).status == 2
    assert network.read_bytes() == TOY.network.read_bytes()


def test_no_figure_of_an_earlier_result_is_left_among_the_new_ones(cli, folder, tmp_path):
    figures = tmp_path / "figures"
    cli("report", folder, "--figures", figures)
    cli("learn", TOY.network, TOY.data, "--one", "--out", folder)
    assert not (folder / "report.html").exists()
    ran = cli("report", folder, "--figures", figures, "--format", "pdf", "--json")
    assert set(map(str, figures.glob("[!.]*"))) == set(ran.json["figures"])


def test_no_solve_leaves_out_what_needs_a_solver(cli, folder):
    ran = cli("report", folder, "--no-solve", "--figures", folder / "figures", "--json")
    assert {Path(path).stem for path in ran.json["figures"]} & {"evidence", "front", "fit"} == {
        "fit"
    }

import re
import shlex
from pathlib import Path

DOCS = Path(__file__).parents[1] / "docs"


def blocks(language, page="tutorial.md"):
    text = (DOCS / page).read_text(encoding="utf-8")
    return "".join(re.findall(rf"```{language}\n(.*?)```", text, re.DOTALL))


def follow(page, cli, monkeypatch):
    """Run a page's commands, and check that each prints the lines that are shown under it."""
    for step in re.split(r"^\$ ", blocks("console", page), flags=re.MULTILINE)[1:]:
        command, *shown = step.splitlines()
        program, *words = shlex.split(command)
        if program == "cd":
            monkeypatch.chdir(*words)
            continue
        ran = cli(*words)
        assert ran.status == 0, ran.err
        printed = " ".join(ran.out.split())
        assert [line for line in shown if " ".join(line.split()) not in printed] == [], ran.out


def test_the_time_course_tutorial_prints_what_it_shows(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow("tutorial-courses.md", cli, monkeypatch)
    exec(blocks("python", "tutorial-courses.md"), names := {})
    assert [values["ERK"] for values in names["course"]] == [1, 0, 0]


def test_the_tutorials_commands_print_and_draw_what_it_shows(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    follow("tutorial.md", cli, monkeypatch)
    figures = {path.stem: path.read_bytes() for path in Path("figures").iterdir()}
    assert {"design", "control", "crossval", "bootstrap"} <= set(figures)
    assert labels(figures["network"]) == labels((DOCS / "images/network.svg").read_bytes())


def labels(svg):
    return sorted(re.findall(rb"<title>(.*?)</title>", svg, re.DOTALL))


def test_the_tutorials_python_makes_a_report(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(blocks("python"), {})
    assert "5 experiments can tell all" in Path("from-python.html").read_text(encoding="utf-8")

import sys
from itertools import count
from queue import SimpleQueue

import pytest

import logicfit
from logicfit.cli import progress
from logicfit.solving import backend

EXAMPLE = logicfit.example()


@pytest.fixture
def slow(monkeypatch):
    """Make every task look long: each look at the clock finds it 0.6 s later."""
    monkeypatch.setattr(progress, "monotonic", count(0, 0.6).__next__)
    monkeypatch.setattr(backend, "_REPORT_EVERY", 0)


def test_a_log_gets_a_line_every_few_seconds(slow, capsys):
    with progress.progress_line() as say:
        for step in range(12):
            say(f"step {step}")
    assert capsys.readouterr().err == "   1 s  step 1\n   7 s  step 10\n"


def test_a_terminal_has_one_line_rewritten_and_then_cleared(slow, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    with progress.progress_line() as say:
        for text in "early", "long", "x":
            say(text)
    assert capsys.readouterr().err == f"   1 s  long\r   2 s  x   \r{' ' * 9}\r"


def test_a_step_that_says_nothing_still_shows_that_it_is_alive(slow, monkeypatch):
    monkeypatch.setattr(progress, "_REPEAT_EVERY", 0.001)
    lines = SimpleQueue()
    monkeypatch.setattr(progress, "print", lambda text, **_: lines.put(text), raising=False)
    with progress.progress_line("compiling"):
        assert lines.get(timeout=60) == "   1 s  compiling\n"


@pytest.mark.parametrize(
    ("words", "said"),
    [(["design"], "told apart by"), (["control", EXAMPLE.scenarios], "strategies found")],
)
def test_design_and_control_show_how_far_they_are(slow, cli, tmp_path, words, said):
    logicfit.save(logicfit.learn(EXAMPLE.network, EXAMPLE.data, fit="0.05"), tmp_path)
    ran = cli(words[0], tmp_path, *words[1:], "--json")
    assert said in ran.err and ran.json["complete"]

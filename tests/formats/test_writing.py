import os
import signal

import pytest

from logicfit import InputError
from logicfit.formats.common import signals
from logicfit.formats.common.writing import atomic, refuse_overwriting, reserve_folder, writing

NAMES = "a.csv", "b.csv"


def write(folder, source="x1", **texts):
    with writing(folder, NAMES, source):
        for stem, text in texts.items():
            with atomic(folder / f"{stem}.csv") as file:
                file.write(text)


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and path.name != ".logicfit.json")
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def test_a_second_run_replaces_its_own_files_and_removes_those_that_it_does_not_write(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    write(tmp_path, a="1", b="1")
    write(tmp_path, a="2")
    assert contents(tmp_path) == {"a.csv": "2", "notes.txt": "mine"}


def test_a_users_file_is_refused_before_the_work_and_after_it(tmp_path):
    (tmp_path / "b.csv").write_text("mine")
    for attempt in lambda: reserve_folder(tmp_path, NAMES), lambda: write(tmp_path, a="1"):
        with pytest.raises(InputError, match=r"b\.csv, which is not as logicfit wrote it"):
            attempt()
    assert contents(tmp_path) == {"b.csv": "mine"}


def test_an_edited_output_is_set_aside_each_time(tmp_path, caplog):
    for edit in "first", "second":
        write(tmp_path, a="1")
        (tmp_path / "a.csv").write_text(edit)
    write(tmp_path, a="2")
    kept = {"earlier-1/a.csv": "first", "earlier-2/a.csv": "second"}
    assert contents(tmp_path) == {"a.csv": "2", **kept}
    assert "earlier-2" in caplog.text


def test_a_generated_input_that_was_edited_is_refused(tmp_path):
    write(tmp_path, None, a="1")
    (tmp_path / "a.csv").write_text("edited")
    with pytest.raises(InputError, match="not as logicfit wrote it"):
        write(tmp_path, None, a="2")


@pytest.mark.parametrize("link", [os.link, os.symlink])
def test_an_input_is_known_under_any_name(tmp_path, link):
    (tmp_path / "in.sif").write_text("a 1 b")
    link(tmp_path / "in.sif", tmp_path / "out.sif")
    with pytest.raises(InputError, match="overwrite the input"):
        refuse_overwriting([tmp_path / "out.sif"], [tmp_path / "in.sif", None, 3])


@pytest.mark.parametrize("other", ["new/../new/a.csv", "new", "new/a.csv/page.html"])
def test_outputs_of_one_run_do_not_collide(tmp_path, other):
    with pytest.raises(InputError, match="two outputs"):
        reserve_folder(tmp_path / "new", NAMES, also=[tmp_path / other])


def test_a_failure_in_any_file_changes_none(tmp_path):
    write(tmp_path, a="1", b="1")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(TypeError):
        write(tmp_path, a="2", b=None)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_link_or_a_pipe_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    os.mkfifo(tmp_path / "pipe")
    reader = os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK)
    for name in "link", "pipe":
        with atomic(tmp_path / name) as file:
            file.write("text")
    assert ((tmp_path / "real").read_text(), os.read(reader, 9)) == ("text", b"text")
    assert (tmp_path / "link").is_symlink() and (tmp_path / "pipe").is_fifo()
    os.close(reader)


@pytest.mark.parametrize(("times", "left"), [(1, "new"), (2, "old")])
def test_one_ctrl_c_waits_for_the_files_and_two_give_them_up(tmp_path, monkeypatch, times, left):
    monkeypatch.setattr(signals, "_REPEAT_SECONDS", 0)
    write(tmp_path, a="old")
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with (
            pytest.raises(KeyboardInterrupt),
            writing(tmp_path, NAMES, "x2"),
            atomic(tmp_path / "a.csv") as file,
        ):
            for _ in range(times):
                signal.raise_signal(signal.SIGINT)
            file.write("new")
    finally:
        signal.signal(signal.SIGINT, previous)
    assert contents(tmp_path) == {"a.csv": left}

import os
import resource
import signal
import subprocess
import sys

import pytest

import logicfit
from logicfit.cli.main import JOBS

EXAMPLE = logicfit.example()
LEARN = "learn", EXAMPLE.network, EXAMPLE.data, "--fit", "0.05"
# The command, with a signal sent to itself when it first calls a given function.
SIGNALLED = """
import os, sys
from importlib import import_module
from logicfit.cli.main import main
number, module, name, *words = sys.argv[1:]
original = getattr(module := import_module(module), name)
def signalled(*arguments, **keywords):
    os.kill(os.getpid(), int(number))
    os.kill(os.getpid(), int(number))
    return original(*arguments, **keywords)
setattr(module, name, signalled)
sys.exit(main(words))
"""


def command(*words, **keywords):
    def heeding_signals():
        for number in signal.SIGINT, signal.SIGHUP:
            signal.signal(number, signal.SIG_DFL)

    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "preexec_fn": heeding_signals}
    return subprocess.run([sys.executable, *map(str, words)], timeout=120, **streams | keywords)


def test_the_help_lists_each_command_once_under_its_job(cli):
    text = cli("--help").out
    assert [text.count(f"\n{job}:\n") for job in JOBS] == [1] * len(JOBS)
    assert text.index("Learn models:") < text.index("\n  learn ") < text.index("Judge them:")
    assert text.count("\n  fuzz ") == 1 and "From plugins" not in text


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_during_writing_loses_nothing(tmp_path, number):
    where = "logicfit.formats.caspo", "write_statistics"
    ran = command("-c", SIGNALLED, int(number), *where, *LEARN, "--out", tmp_path)
    assert ran.returncode == 128 + number, ran.stderr
    assert logicfit.read_result(tmp_path).complete
    assert not list(tmp_path.glob("*.part"))


def test_sigterm_ends_the_search_as_ctrl_c_does_and_its_result_is_saved(tmp_path):
    where = "logicfit.family.functions", "within_memory"
    ran = command("-c", SIGNALLED, 15, *where, *LEARN, "--behaviors", "--out", tmp_path)
    result = logicfit.read_result(tmp_path)
    assert (ran.returncode, result.stopped, result.status) == (143, "interrupt", "optimal")


def test_a_reader_that_has_left_does_not_cost_the_result(tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    ran = command("-m", "logicfit", *LEARN, "--out", tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert (ran.returncode, logicfit.read_result(tmp_path).complete) == (141, True)


def test_a_write_past_the_limit_on_file_size_leaves_the_old_result_whole(cli, tmp_path):
    toy = logicfit.example("toy")
    words = "learn", toy.network, toy.data, "--backend", "reference", "--out", tmp_path
    cli(*words, "--size", 1, "--no-connected")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1024, 1024))

    ran = command("-B", "-m", "logicfit", *words, preexec_fn=limit)
    assert (ran.returncode, b"result.json" in ran.stderr) == (2, True), ran.stderr
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from logicfit import Run, Stopped
from logicfit.solving.backend import start_run
from logicfit.solving.processes import Workspace


def python(script):
    return [sys.executable, "-u", "-S", "-c", script]


def ends(pid):
    """Whether the process ends soon."""
    for _ in range(2000):
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return True
        except psutil.NoSuchProcess:
            return True
        time.sleep(0.01)
    return False


def test_a_program_writes_to_no_terminal_and_its_last_line_arrives():
    script = "import os; print(*range(5000), os.isatty(1), sep='\\n', end='')"
    with Workspace() as space:
        assert list(space.start(python(script)).lines(Run())) == [*map(str, range(5000)), "False"]


def test_a_program_reads_what_is_sent_and_works_in_the_folder():
    script = "import os, tempfile; print(input(), os.getcwd() == tempfile.gettempdir())"
    with Workspace() as space:
        (process := space.start(python(script))).send("hello")
        assert (list(process.lines(Run())), process.wait(20)) == (["hello True"], 0)
    assert not space.folder.exists()


def test_the_deadline_ends_the_reading_of_a_silent_program():
    with Workspace() as space, pytest.raises(Stopped):
        list(space.start(["sleep", "600"]).lines(start_run(0.05)))


def test_a_solver_behind_a_script_hands_over_its_last_lines_when_stopped():
    solver = python(
        "import signal, sys, time\n"
        "signal.signal(signal.SIGTERM, lambda *_: sys.exit('best'))\n"
        "print('ready'); time.sleep(600)"
    )
    with Workspace() as space:
        process = space.start(["/bin/sh", "-c", '"$@"; true', "script", *solver])
        assert next(process.lines(Run())) == "ready"
        assert process.stop(signal.SIGTERM, grace=20) == ["best"]


def test_a_program_that_ignores_a_stop_is_killed():
    with Workspace() as space:
        process = space.start(["/bin/sh", "-c", "trap '' INT; echo ready; exec sleep 600"])
        next(process.lines(Run()))
        assert process.megabytes() > 0
        process.stop(grace=0.05)
        assert process.last_words() == "signal 9 (Killed): ready"


@pytest.mark.parametrize(("own_session", "then"), [(True, "child.wait()"), (False, "pass")])
def test_closing_kills_a_descendant_that_left_the_group_or_lost_its_parent(own_session, then):
    script = (
        "import subprocess\n"
        f"child = subprocess.Popen(['sleep', '600'], start_new_session={own_session})\n"
        f"print(child.pid); {then}"
    )
    with Workspace() as space:
        pid = int(next(space.start(python(script)).lines(Run())))
    assert ends(pid)


def test_nothing_outlives_a_killed_owner(tmp_path):
    script = """
import os, signal
from logicfit import Run
from logicfit.solving.processes import Workspace
space = Workspace()
process = space.start(["/bin/sh", "-c", "echo $$; exec sleep 600"])
print(space.group, next(process.lines(Run())), flush=True)
os.kill(os.getpid(), signal.SIGKILL)
"""
    env = {**os.environ, "TMPDIR": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, timeout=60)
    watchdog, program = map(int, ran.stdout.split())
    assert ends(watchdog) and ends(program) and not list(tmp_path.iterdir())

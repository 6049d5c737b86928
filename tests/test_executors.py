import os
import socket
import subprocess
import sys
import time

import psutil
import pytest

from logicfit import InputError, LogicfitError, executors
from logicfit.executors import completed, executor


def test_one_job_runs_here_and_answers_before_the_next_item_is_drawn():
    items = iter(range(5))
    with executor(1) as pool:
        assert next(completed(pool, lambda _: os.getpid(), items)) == (0, os.getpid())
    assert next(items) == 1


def test_no_process_starts_for_a_single_task():
    with executor(8, tasks=1) as pool:
        assert pool.submit(os.getpid).result() == os.getpid()


def test_local_processes_give_answers_and_errors_and_end_with_the_block():
    with executor(2) as pool:
        assert dict(completed(pool, abs, range(-3, 0))) == {-3: 3, -2: 2, -1: 1}
        with pytest.raises(ValueError, match="invalid literal"):
            list(completed(pool, int, ["x"]))
        worker = pool.submit(os.getpid).result()
        pool.submit(time.sleep, 600)
    assert worker != os.getpid()
    assert not psutil.pid_exists(worker)


def test_a_dead_worker_is_an_error_and_not_a_hang():
    with pytest.raises(LogicfitError, match="died"), executor(2) as pool:
        list(completed(pool, os._exit, [1]))


def test_a_script_needs_no_main_guard_and_its_workers_do_not_outlive_it(tmp_path):
    (tmp_path / "script.py").write_text(
        "import os\nfrom logicfit.executors import executor\n"
        "with executor(2) as pool:\n"
        "    print(pool.submit(os.getpid).result(), flush=True)\n"
        "    os._exit(0)\n"
    )
    # The workers hold the pipe too, so it ends only when they have.
    ran = subprocess.run([sys.executable, tmp_path / "script.py"], capture_output=True, timeout=60)
    assert len(ran.stdout.split()) == 1


@pytest.mark.parametrize("keywords", [{"jobs": 0}, {"jobs": 2, "scheduler": "tcp://127.0.0.1:1"}])
def test_bad_arguments_are_refused(keywords):
    with pytest.raises(InputError, match="jobs"):
        executor(**keywords)


def test_an_address_where_no_scheduler_listens_is_bad_input(monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(executors, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(InputError, match="no Dask scheduler"), executor(scheduler=address):
            pass

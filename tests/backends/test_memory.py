import subprocess
import sys

import pytest

SCRIPT = """
import resource, sys
import psutil
from logicfit import Run, Stopped
from logicfit.solving.plugins import get_backend
from logicfit.solving.search import Search
from logicfit.testing.programs import hard_program

search = Search(get_backend(sys.argv[1]), hard_program(), Run())
room = psutil.Process().memory_info().vms + 4_000_000
resource.setrlimit(resource.RLIMIT_AS, (room, room))
try:
    search.optimum()
except Stopped as stop:
    print(stop.reason, flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="other systems ignore the limit")
@pytest.mark.parametrize("backend", ["asp", "cpsat"])
def test_a_solver_with_no_memory_left_is_a_stop(backend):
    words = [sys.executable, "-c", SCRIPT, backend]
    ran = subprocess.run(words, capture_output=True, text=True, timeout=60)
    assert ran.stdout.split() == ["out-of-memory"], ran.stderr

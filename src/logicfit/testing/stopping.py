"""Checks that a backend stops. It runs in a child process, which is ended if it does not."""

from __future__ import annotations

import multiprocessing
import os
import signal
import time
from collections.abc import Mapping
from contextlib import suppress
from ctypes import c_double
from decimal import Decimal
from multiprocessing.connection import Connection
from pathlib import Path
from random import Random
from threading import Thread

from logicfit.problem.settings import Settings
from logicfit.solving.backend import Backend, Stopped, start_run
from logicfit.solving.checking import checked
from logicfit.solving.plugins import get_backend
from logicfit.solving.processes import Workspace, join_workspace
from logicfit.testing.checks import ABILITIES, answers, require
from logicfit.testing.instances import Instance
from logicfit.testing.programs import hard_program
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.network import Edge, Network

LIMIT = 0.3
GRACE = 2.0
"""How many seconds late a backend may stop."""

_START_UP = 60.0
_CTRL_C = "learning after Ctrl-C"
_BEAT = 0.05

_HOLDS_THE_GIL = (
    "No other Python thread could run meanwhile, so the solver holds the GIL, and Python cannot"
    " act on a signal or a timer until the solver returns. Search in short turns, such as 1,000"
    " conflicts, and call run.check() between them, or run the solver in a process of its own"
)
_DOES_NOT_RETURN = (
    "Python acts on Ctrl-C only while the main thread runs Python code. Call run.check() from that"
    " thread a few times a second, and stop the solver when it raises"
)


def check_stops(backend: str | Backend, options: Mapping[str, object], threads: int) -> None:
    """Assert that a deadline and Ctrl-C each end a hopeless search in time."""
    # A fork can hang on the locks of a solver's threads.
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    beat = context.RawValue(c_double)
    with reader, Workspace() as space:
        home = space.group, space.folder
        child = context.Process(target=_child, args=(backend, options, threads, writer, beat, home))
        child.start()
        writer.close()
        assert child.pid
        _follow(child.pid, reader, beat)
    child.join()


def _follow(child: int, reader: Connection, beat: c_double) -> None:
    """Wait for the end of each of the child's steps."""
    step, patience = "start-up", _START_UP
    while step:
        if step == _CTRL_C and not reader.poll(LIMIT):
            os.kill(child, signal.SIGINT)
        if not reader.poll(patience):
            frozen = beat.value and time.monotonic() - beat.value > GRACE / 2
            hint = _HOLDS_THE_GIL if frozen else _DOES_NOT_RETURN
            raise AssertionError(f"{step} did not stop within {patience:g} s. {hint}")
        try:
            previous, (step, complaint) = step, reader.recv()
        except EOFError:
            raise AssertionError(f"{step}: the process died") from None
        require(not complaint, f"{previous}: {complaint}")
        patience = LIMIT + GRACE


def _child(
    given: str | Backend,
    options: Mapping[str, object],
    threads: int,
    parent: Connection,
    beat: c_double,
    home: tuple[int | None, Path],
) -> None:
    """Name each step to the parent just before it starts, and end with a complaint or none."""
    join_workspace(*home)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    Thread(target=_keep_beating, args=(beat,), daemon=True).start()
    try:
        backend, program, instance = get_backend(given, options), hard_program(), _hard_instance()
        backend.prepare(threads)
        for ability in () if backend.direct else ABILITIES:
            if backend.offers(ability):
                parent.send((f"{ability} past its deadline", None))
                with suppress(Stopped):
                    run = start_run(LIMIT, threads)
                    found = [checked(program, s) for s in answers(backend, ability, program, run)]
                    require(found, "it claimed that there is no solution. Raise Stopped instead")
        for reason, limit in ("time-limit", LIMIT), ("interrupt", None):
            parent.send(("learning after its deadline" if limit else _CTRL_C, None))
            result = instance.learn(backend=backend, time_limit=limit, threads=threads, count=True)
            require(result.stopped == reason, f"it stopped for {result.stopped}, not {reason}")
    except Exception as error:
        parent.send((None, f"{type(error).__name__}: {error}"))
    else:
        parent.send((None, None))


def _keep_beating(beat: c_double) -> None:
    """Note the time, for as long as this thread can get the GIL."""
    while True:
        beat.value = time.monotonic()
        time.sleep(_BEAT)


def _hard_instance() -> Instance:
    """Noise on a dense network, with a family far too large to finish."""
    random, names = Random(0), [f"n{number}" for number in range(30)]
    edges = [Edge(s, random.choice((1, -1)), t) for t in names[5:] for s in random.sample(names, 3)]
    setup = Setup(tuple(names[:5]), tuple(names[5:8]), tuple(names[-10:]))
    conditions = [tuple(random.choices((0, 1), k=len(setup.cues))) for _ in range(24)]
    values = [tuple(Decimal(random.randrange(11)) / 10 for _ in setup.readouts) for _ in conditions]
    dataset = Dataset(setup, tuple(conditions), tuple(values))
    settings = Settings(fit=1, size=5, compress="none")
    return Instance(Network(tuple(edges), tuple(names)), dataset, settings)

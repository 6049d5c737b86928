"""Checks that a backend stops. It runs in a child process, which is ended if it does not."""

from __future__ import annotations

import multiprocessing
import os
import signal
from collections.abc import Mapping
from contextlib import suppress
from decimal import Decimal
from multiprocessing.connection import Connection
from random import Random
from threading import Timer

from logicfit.problem.settings import Settings
from logicfit.solving.backend import Backend, Stopped, start_run
from logicfit.solving.checking import checked
from logicfit.solving.plugins import get_backend
from logicfit.testing.checks import ABILITIES, answers, require
from logicfit.testing.instances import Instance
from logicfit.testing.programs import hard_program
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.network import Edge, Network

LIMIT = 0.3
GRACE = 2.0
"""How many seconds late a backend may stop."""

_START_UP = 60.0


def check_stops(backend: str | Backend, options: Mapping[str, object], threads: int) -> None:
    """Assert that a deadline and Ctrl-C each end a hopeless search in time."""
    # A fork can hang on the locks of a solver's threads.
    context = multiprocessing.get_context("spawn")
    reader, writer = context.Pipe(duplex=False)
    child = context.Process(target=_child, args=(backend, options, threads, writer))
    child.start()
    writer.close()
    step, patience = "start-up", _START_UP
    try:
        while step:
            require(reader.poll(patience), f"{step} did not stop within {patience:g} s")
            previous, (step, complaint) = step, reader.recv()
            require(not complaint, f"{previous}: {complaint}")
            patience = LIMIT + GRACE
    except EOFError:
        raise AssertionError(f"{step}: the process died") from None
    finally:
        if child.pid:
            with suppress(OSError):
                os.killpg(child.pid, signal.SIGKILL)
        child.kill()
        child.join()
        reader.close()


def _child(
    given: str | Backend, options: Mapping[str, object], threads: int, parent: Connection
) -> None:
    """Name each step to the parent just before it starts, and end with a complaint or none."""
    # A group of its own, so that a solver's processes can be ended with this one.
    os.setpgid(0, 0)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        backend, program, instance = get_backend(given, options), hard_program(), _hard_instance()
        for ability in () if backend.direct else ABILITIES:
            if backend.offers(ability):
                parent.send((f"{ability} past its deadline", None))
                with suppress(Stopped):
                    run = start_run(LIMIT, threads)
                    found = [checked(program, s) for s in answers(backend, ability, program, run)]
                    require(found, "it claimed that there is no solution. Raise Stopped instead")
        for reason, limit in ("time-limit", LIMIT), ("interrupt", None):
            parent.send((f"learning after {'its deadline' if limit else 'Ctrl-C'}", None))
            if limit is None:
                Timer(LIMIT, os.kill, (os.getpid(), signal.SIGINT)).start()
            result = instance.learn(backend=backend, time_limit=limit, threads=threads, count=True)
            require(result.stopped == reason, f"it stopped for {result.stopped}, not {reason}")
    except Exception as error:
        parent.send((None, f"{type(error).__name__}: {error}"))
    else:
        parent.send((None, None))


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

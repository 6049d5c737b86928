"""Running clingo so that deadlines and Ctrl-C hold. Both clingo backends use this."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence
from threading import Thread
from typing import Any

import clingo

from logicfit import InputError, Run, Solution, Stopped
from logicfit_backends.parameters import Parameters, read_parameters

VERSION = f"clingo {clingo.__version__}"
MAX_THREADS = 64
TICK = 0.05

_SEARCH_OPTIONS = "configuration sat-prepro trans-ext share distribute integrate global-restarts"
_CONFIGURATIONS = "auto", "frumpy", "jumpy", "tweety", "handy", "crafty", "trendy", "many"


def control(run: Run, *arguments: str) -> clingo.Control:
    """A solver that lists all answers, with the run's threads and seed."""
    threads = min(run.threads, MAX_THREADS)
    seed = [f"--seed={run.seed % 2**31}", "--init-watches=rnd"] if run.seed else []
    # With equivalence preprocessing, clingo 5.8 gets some sums over equivalent atoms wrong.
    # With backward inference on arcs, its core-guided search can hang where an arc is required.
    fixed = ["--models=0", "--eq=0", "--acyc-prop=0", "--stats", f"--parallel-mode={threads}"]
    given = {argument.partition("=")[0] for argument in arguments}
    return clingo.Control(
        [*fixed, *(a for a in seed if a.partition("=")[0] not in given), *arguments]
    )


def own_arguments(parameters: Parameters) -> dict[str, str]:
    """A user's parameters as clingo's arguments, by name."""
    if not parameters:
        return {}
    # A configuration points into its solver, and does not keep it alive.
    solver = clingo.Control()
    options: Any = solver.configuration
    # The options of each of clingo's solvers only steer its search.
    ours = {"opt-strategy", "seed", "acyc-prop"}
    names = {key.replace("_", "-") for key in options.solver.keys} - ours
    given = read_parameters(parameters, "clingo", "|".join([*names, *_SEARCH_OPTIONS.split()]))
    if given.get("configuration", "auto") not in _CONFIGURATIONS:
        raise InputError(f"clingo's configuration must be one of {', '.join(_CONFIGURATIONS)}")
    arguments = {name: f"--{name}={value}" for name, value in given.items()}
    for argument in arguments.values():
        try:
            clingo.Control([argument])
        except RuntimeError:
            raise InputError(f"clingo does not take the parameter {argument[2:]}") from None
    return arguments


def count_work(solver: clingo.Control, run: Run) -> None:
    """Add all that a solver has done to the run's statistics. Call it once, at the end."""
    try:
        totals = solver.statistics.get("accu")
    except RuntimeError:
        # Ctrl-C struck while a search was starting, so nothing has cancelled that search yet.
        solver.interrupt()
        return
    if totals:
        work = totals["solving"]["solvers"]
        run.statistics["conflicts"] += int(work["conflicts"])
        run.statistics["decisions"] += int(work["choices"])


def check_strategy(strategy: str) -> None:
    """Refuse what is not a value of clingo's `--opt-strategy`."""
    try:
        clingo.Control([f"--opt-strategy={strategy}"])
    except RuntimeError:
        raise InputError(f"clingo has no optimization strategy {strategy!r}") from None


def start(
    solver: clingo.Control,
    assumed: Sequence[int] = (),
    on_lower: Callable[[Sequence[int]], None] | None = None,
) -> clingo.SolveHandle:
    """Start a search in a thread, since a blocking one cannot be stopped safely.

    Leaving the handle's `with` block cancels the search.
    """
    try:
        return solver.solve(assumed, yield_=True, async_=True, on_unsat=on_lower)
    except RuntimeError:
        # clingo has no error of its own for a thread whose stack does not fit in memory.
        try:
            Thread().start()
        except RuntimeError:
            raise MemoryError from None
        raise


def answers(
    solver: clingo.Control,
    run: Run,
    read: Callable[[Sequence[clingo.Symbol]], Solution],
    accept: Callable[[clingo.Model], bool] = lambda _: True,
    on_lower: Callable[[Sequence[int]], None] | None = None,
) -> Generator[Solution, None, None]:
    """Each answer that `accept` takes. While optimizing, only those proved optimal.

    The others are steps on the way, and are reported to the run.
    """
    latest: list[Sequence[clingo.Symbol]] = []

    def report() -> None:
        if latest:
            run.found(read(latest.pop()))

    with start(solver, on_lower=on_lower) as handle:
        try:
            while True:
                while not handle.wait(TICK):
                    report()
                    run.check()
                if (model := handle.model()) is None:
                    break
                if model.cost and not model.optimality_proven:
                    latest[:] = [model.symbols(shown=True)]
                elif accept(model):
                    latest.clear()
                    yield read(model.symbols(shown=True))
                run.check()
                handle.resume()
                if run.recorded:
                    report()
        except (Stopped, KeyboardInterrupt):
            report()
            raise
        if not handle.get().exhausted:
            report()
            raise Stopped("solver")

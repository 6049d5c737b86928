"""Running clingo so that deadlines and Ctrl-C hold. Both clingo backends use this."""

from __future__ import annotations

from collections.abc import Callable, Generator, Sequence

import clingo

from logicfit import InputError, Run, Solution, Stopped

VERSION = f"clingo {clingo.__version__}"
MAX_THREADS = 64
TICK = 0.05


def control(run: Run, *arguments: str) -> clingo.Control:
    """A solver that lists all answers, with the run's threads and seed."""
    threads = min(run.threads, MAX_THREADS)
    seed = [f"--seed={run.seed % 2**31}", "--init-watches=rnd"] if run.seed else []
    # With equivalence preprocessing, clingo 5.8 gets some sums over equivalent atoms wrong.
    return clingo.Control(["--models=0", "--eq=0", f"--parallel-mode={threads}", *seed, *arguments])


def check_strategy(strategy: str) -> None:
    """Refuse what is not a value of clingo's `--opt-strategy`."""
    try:
        clingo.Control([f"--opt-strategy={strategy}"])
    except RuntimeError:
        raise InputError(f"clingo has no optimization strategy {strategy!r}") from None


def answers(
    solver: clingo.Control,
    run: Run,
    read: Callable[[Sequence[clingo.Symbol]], Solution],
    accept: Callable[[clingo.Model], bool] = lambda _: True,
    on_lower: Callable[[Sequence[int]], None] | None = None,
) -> Generator[Solution, None, None]:
    """Each answer that `accept` takes. While optimizing, only those proved optimal.

    The others are steps on the way, most of them soon bettered, so only the latest is reported.
    """
    steps: list[Sequence[clingo.Symbol]] = []

    def report() -> None:
        if steps:
            run.found(read(steps.pop()))

    # A blocking solve cannot be stopped safely. Leaving this block cancels the search.
    with solver.solve(yield_=True, async_=True, on_unsat=on_lower) as handle:
        try:
            while True:
                while not handle.wait(TICK):
                    report()
                    run.check()
                if (model := handle.model()) is None:
                    break
                if model.cost and not model.optimality_proven:
                    steps[:] = [model.symbols(shown=True)]
                elif accept(model):
                    steps.clear()
                    yield read(model.symbols(shown=True))
                run.check()
                handle.resume()
        except (Stopped, KeyboardInterrupt):
            report()
            raise
        if not handle.get().exhausted:
            report()
            raise Stopped("solver")

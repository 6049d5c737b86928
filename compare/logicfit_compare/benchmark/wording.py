"""The numbers and phrases that the terminal, the page and the tables have in common."""

from __future__ import annotations

from math import inf

from logicfit_compare.benchmark.inference import Interval
from logicfit_compare.benchmark.results import Benchmark
from logicfit_compare.benchmark.scores import Case

VIRTUAL_BEST = "virtual best"


def rounded(number: float | None) -> str:
    """Three significant digits, and never an exponent above 1."""
    if number is None:
        return "-"
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}" if number else "0"


def with_interval(number: float | None, interval: Interval | None) -> str:
    """Such as `2.10 [1.50, 3.02]`."""
    return rounded(number) + (f" [{', '.join(map(rounded, interval))}]" if interval else "")


def p_value(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def timing(benchmark: Benchmark, case: Case, solver: str) -> str:
    """A solver's median seconds on a case, or how most of its runs failed."""
    seconds = benchmark.times[solver].get(case)
    failures = [row.status for row in benchmark.runs(case, solver) if not row.solved]
    if seconds in (None, inf) and failures:
        return max(failures, key=failures.count)
    return rounded(seconds)


def baseline(benchmark: Benchmark) -> str:
    *others, last = benchmark.plan.baseline
    if not others:
        return last
    return f"the {'best' if others[1:] else 'better'} of {', '.join(others)} and {last}"

"""The figures and tables that the terminal and the page have in common."""

from __future__ import annotations

from math import inf

from logicfit_compare.benchmark.results import Benchmark, Case, Ratio


def rounded(number: float | None) -> str:
    """Three significant digits, and never an exponent above 1."""
    if number is None:
        return "-"
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def timing(benchmark: Benchmark, case: Case, solver: str) -> str:
    """A solver's median seconds on a case, or how most of its runs failed."""
    seconds = benchmark.seconds(case, solver)
    failures = [row.status for row in benchmark.runs(case, solver) if not row.solved]
    if seconds in (None, inf) and failures:
        return max(failures, key=failures.count)
    return rounded(seconds)


def baseline(benchmark: Benchmark) -> str:
    *others, last = benchmark.plan.baseline
    if not others:
        return last
    return f"the {'best' if others[1:] else 'better'} of {', '.join(others)} and {last}"


def score_table(benchmark: Benchmark) -> list[list[str]]:
    """A header, then a line for each solver."""
    table = [["solver", "solved", "PAR-2 (s)", "speed", "speed at limit", "unsolved"]]
    for name, score in benchmark.scores.items():
        failures = (f"{n} {status}" for status, n in score.statuses.items() if status != "solved")
        speeds = map(_speed, (score.speed, score.speed_at_limit))
        solved = f"{score.solved}/{score.runs}"
        table.append([name, solved, rounded(score.par2), *speeds, ", ".join(failures)])
    return table


def _speed(ratio: Ratio) -> str:
    return f"{rounded(ratio.value)}x ({ratio.cases})" if ratio.cases else "-"

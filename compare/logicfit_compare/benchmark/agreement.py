"""Whether the runs of one problem gave the same answer. No solver is taken on trust."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from logicfit_compare.benchmark.plan import Plan, problem_settings
from logicfit_compare.benchmark.runs import Row


@dataclass(frozen=True)
class Agreement:
    """The verdict on one instance under one set of settings.

    Attributes:
        verdict: `agree`, `disagree`, or `inconclusive` where fewer than two solvers finished.
        solvers: Those that finished the same problem, and so were compared.
        reason: For a disagreement, who claimed what.
    """

    verdict: str
    solvers: tuple[str, ...]
    reason: str = ""


def agreement(plan: Plan, rows: Sequence[Row]) -> Agreement:
    """Judge the rows of one instance under one set of settings."""
    settings = problem_settings(plan.settings[rows[0].settings])
    # caspo has its own compression and searches connected models only. On the same network its
    # models can still refute an optimum, but its claims count only under `connected`.
    peers = {name for name, solver in plan.solvers.items() if solver.python}
    if settings.compress == "structural":
        rows = [row for row in rows if row.solver not in peers]
    claims = [row for row in rows if row.proved and (settings.connected or row.solver not in peers)]
    finished = [row for row in claims if row.solved]
    solvers = tuple(dict.fromkeys(row.solver for row in finished))
    if reason := _refutation(claims, rows) or _difference(finished):
        return Agreement("disagree", solvers, reason)
    return Agreement("agree" if len(solvers) > 1 else "inconclusive", solvers)


def _refutation(claims: Sequence[Row], rows: Sequence[Row]) -> str:
    """Every model was scored again outside its solver, so a better one disproves an optimum."""
    if not claims:
        return ""
    best = min((row for row in rows if row.error is not None), key=lambda r: (r.error, r.size))
    wrong = {row.solver: row for row in claims if (row.error, row.size) != (best.error, best.size)}
    return "; ".join(
        f"{name} calls error {row.error}, size {row.size} optimal, but {best.solver} has a model"
        f" of error {best.error}, size {best.size}"
        for name, row in wrong.items()
    )


def _difference(finished: Sequence[Row]) -> str:
    if len({row.models for row in finished}) > 1:
        counts = dict.fromkeys(f"{row.solver} has {row.models:,}" for row in finished)
        return f"the numbers of models differ: {', '.join(counts)}"
    marked = [row for row in finished if row.fingerprint]
    if len({row.fingerprint for row in marked}) > 1:
        marks = dict.fromkeys(f"{row.solver} has {row.fingerprint}" for row in marked)
        return f"the families are equal in number but not in fingerprint: {', '.join(marks)}"
    return ""

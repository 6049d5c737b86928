"""Whether the runs of one problem gave the same answer. No solver is taken on trust."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from logicfit.problem.settings import Settings
from logicfit_compare.benchmark.plan import Plan, problem_settings
from logicfit_compare.benchmark.quality import rank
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
    settings = problem_settings(plan.keywords(rows[0].instance, rows[0].settings))
    # caspo has its own compression and searches connected models only. On the same network its
    # models can still refute an optimum, but its claims count only under `connected`.
    peers = {name for name, solver in plan.solvers.items() if solver.python}
    if settings.compress == "structural":
        rows = [row for row in rows if row.solver not in peers]
    claims = [row for row in rows if row.proved and (settings.connected or row.solver not in peers)]
    finished = [row for row in claims if row.solved]
    solvers = tuple(dict.fromkeys(row.solver for row in finished))
    if reason := _refutation(claims, rows, settings) or _difference(finished):
        return Agreement("disagree", solvers, reason)
    return Agreement("agree" if len(solvers) > 1 else "inconclusive", solvers)


def _refutation(claims: Sequence[Row], rows: Sequence[Row], settings: Settings) -> str:
    """Every model was scored again outside its solver, so it can disprove another run's claim."""
    if not (models := [row for row in rows if row.error is not None]):
        return ""
    best = min(models, key=lambda row: rank(row, settings))
    wrong = {
        row.solver: f"has the bound {row.bound}"
        for row in rows
        if row.bound is not None and Fraction(row.bound) > rank(best, settings)[0]
        if not row.proved  # A proved bound is the optimum, which is judged below.
    }
    for row in claims:
        if row.error is None:
            wrong[row.solver] = "says that there is no model"
        elif rank(row, settings) != rank(best, settings):
            wrong[row.solver] = f"calls error {row.error}, size {row.size} optimal"
    return "; ".join(
        f"{name} {claim}, but {best.solver} has a model of error {best.error}, size {best.size}"
        for name, claim in wrong.items()
    )


def _difference(finished: Sequence[Row]) -> str:
    if len({row.models for row in finished}) > 1:
        counts = dict.fromkeys(f"{row.solver} has {row.models:,}" for row in finished)
        return f"the numbers of models differ: {', '.join(counts)}"
    # The fingerprints of version 0.1, which did not record `found_by`, are of another kind.
    marked = [row for row in finished if row.fingerprint and row.found_by != "unknown"]
    if len({row.fingerprint for row in marked}) > 1:
        marks = dict.fromkeys(f"{row.solver} has {row.fingerprint}" for row in marked)
        return f"the families are equal in number but not in fingerprint: {', '.join(marks)}"
    return ""

"""The process in which PuLP runs a solver other than CBC, so that it can be ended at any moment.

It is run by its path, with the name of a PuLP solver, and imports nothing of logicfit. For each
line on standard input it solves `question.json`, and prints lines that start with the mark.
"""

from __future__ import annotations

import inspect
import json
import math
import sys
import time
from typing import Any

import pulp

MARK = "logicfit:"


def _say(kind: str, value: object) -> None:
    # On a line of its own, whatever the solver has printed.
    print(f"\n{MARK}{json.dumps([kind, value])}", flush=True)


def solve(name: str, question: dict[str, Any]) -> None:
    """Say the true variables of each solution, and end with `answer` or `stopped`."""
    model = pulp.LpProblem()
    columns = {v: model.add_variable(f"x{v}", cat=pulp.LpBinary) for v in question["variables"]}

    def total(terms: list[tuple[int, int]]) -> Any:
        return pulp.LpAffineExpression([(columns[v], c) for c, v in terms])

    model += total(question["objective"])
    for terms, least in question["rows"]:
        model += total(terms) >= least
    kind = type(pulp.getSolver(name, msg=False))
    accepted = inspect.signature(kind).parameters
    own = _for_highs(columns, question) if name == "HiGHS" else {}
    best = None
    while True:
        wanted = {"gapRel": 0, "gapAbs": 0, "threads": question["threads"]}
        if question["end"] is not None:
            # Rounded up, so that a solver that runs out of time answers after the deadline.
            wanted["timeLimit"] = max(1, math.ceil(question["end"] - time.time()))
        solver = kind(msg=False, **own, **{k: v for k, v in wanted.items() if k in accepted})
        solver.tmpDir = "."
        if model.solve(solver) == pulp.LpStatusInfeasible:
            break
        best = [v for v, column in columns.items() if (column.varValue or 0) > 0.5]
        _say("found", best)
        # The status says optimal after a stop too. Only that of the solution tells them apart.
        if model.sol_status != pulp.LpSolutionOptimal:
            _say("stopped", None)
            return
        if "gapRel" in accepted or not (question["least"] and question["objective"]):
            break
        # Its gap cannot be set to 0, so it must also prove that nothing is better.
        true = set(best)
        value = sum(c for c, v in question["objective"] if v in true)
        model += total(question["objective"]) <= value - 1
    _say("answer", best)


def _for_highs(columns: dict[int, Any], question: dict[str, Any]) -> dict[str, object]:
    """HiGHS alone takes a seed and a cutoff through PuLP, and tells its progress."""
    kinds = pulp.HiGHS.hscb.HighsCallbackType
    lower = -float("inf")

    def listen(kind: int, _message: str, state: Any, *_: object) -> None:
        nonlocal lower
        if kind == kinds.kCallbackMipImprovingSolution:
            values = state.mip_solution
            _say("found", [v for v, column in columns.items() if values[column.index] > 0.5])
        elif state.mip_dual_bound > lower:
            _say("bound", lower := state.mip_dual_bound)

    options: dict[str, object] = {
        "random_seed": question["seed"],
        "mip_feasibility_tolerance": 1e-9,
    }
    if question["cutoff"] is not None:
        return options | {"objective_bound": question["cutoff"]}
    activated = [kinds.kCallbackMipImprovingSolution, kinds.kCallbackMipInterrupt]
    return options | {"callbackTuple": (listen, None), "callbacksToActivate": activated}


def _serve(name: str) -> None:
    for _ in sys.stdin:
        with open("question.json", encoding="ascii") as file:
            solve(name, json.load(file))


if __name__ == "__main__":
    _serve(sys.argv[1])

"""The process in which a solver other than CBC runs, so that it can be ended at any moment.

It is run by its path, with PuLP's name for a solver, and imports nothing of logicfit. For each
line on standard input it solves `question.json`. Its messages are lines that start with the mark:
`ready` once, then any of `found`, `bound` and `counted`, and at the end `answer` or `stopped`.
"""

from __future__ import annotations

import inspect
import json
import math
import sys
import time
from importlib import import_module
from itertools import accumulate
from typing import Any

MARK = "logicfit:"
HIGHS = "HiGHS"

_HIGHS_OPTIONS = {
    "output_flag": False,
    "mip_rel_gap": 0.0,
    "mip_abs_gap": 0.0,
    "mip_feasibility_tolerance": 1e-9,
}


def _say(kind: str, value: object = None) -> None:
    # On a line of its own, whatever the solver has printed.
    print(f"\n{MARK}{json.dumps([kind, value])}", flush=True)


def refused_by_highs(parameters: dict[str, str]) -> str | None:
    """The first parameter that HiGHS does not know, or whose value it does not take."""
    import highspy

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    solver.setOptionValue("output_flag", False)
    for name, value in parameters.items():
        if solver.setOptionValue(name, value) != highspy.HighsStatus.kOk:
            return f"{name}={value}"
    return None


def solve_with_highs(question: dict[str, Any]) -> None:
    """HiGHS is called directly, since PuLP is slow to build a model."""
    import highspy

    solver: Any = highspy.Highs()  # type: ignore[no-untyped-call]
    options = _HIGHS_OPTIONS | question["parameters"]
    options |= {"threads": question["threads"], "random_seed": question["seed"]}
    if question["cutoff"] is not None:
        options["objective_bound"] = question["cutoff"]
    for name, value in options.items():
        solver.setOptionValue(name, value)
    _load(solver, question)
    progress = _Progress(question["variables"])
    solver.cbMipImprovingSolution.subscribe(progress.on_solution)
    solver.cbMipInterrupt.subscribe(progress.on_step)
    solver.run()
    status, kinds, info = solver.getModelStatus(), highspy.HighsModelStatus, solver.getInfo()
    progress.count(info.mip_node_count)
    _say("counted", {"lp_iterations": max(info.simplex_iteration_count, 0)})
    if status == kinds.kOptimal:
        _say("answer", progress.true(solver.getSolution().col_value))
    elif status in (kinds.kInfeasible, kinds.kUnboundedOrInfeasible):
        _say("answer", None)
    else:
        _say("stopped", "out-of-memory" if status == kinds.kMemoryLimit else "solver")


def _load(solver: Any, question: dict[str, Any]) -> None:
    columns = {variable: at for at, variable in enumerate(question["variables"])}
    count, rows = len(columns), question["rows"]
    costs = {variable: cost for cost, variable in question["objective"]}
    solver.addVars(count, [0] * count, [1] * count)
    solver.changeColsCost(count, range(count), [costs.get(variable, 0) for variable in columns])
    solver.changeColsIntegrality(count, range(count), [1] * count)
    *starts, entries = accumulate((len(terms) for terms, _ in rows), initial=0)
    solver.addRows(
        len(rows),
        [least for _, least in rows],
        [math.inf] * len(rows),
        entries,
        starts,
        [columns[variable] for terms, _ in rows for _, variable in terms],
        [coefficient for terms, _ in rows for coefficient, _ in terms],
    )


class _Progress:
    """Passes on what HiGHS tells while it searches."""

    def __init__(self, variables: list[int]) -> None:
        self.variables, self.lower, self.nodes = variables, -math.inf, 0

    def true(self, values: Any) -> list[int]:
        return [v for v, value in zip(self.variables, values, strict=True) if value > 0.5]

    def on_solution(self, event: Any) -> None:
        _say("found", self.true(event.data_out.mip_solution))

    def on_step(self, event: Any) -> None:
        state = event.data_out
        self.count(state.mip_node_count)
        if state.mip_dual_bound > self.lower:
            self.lower = state.mip_dual_bound
            _say("bound", {"bound": self.lower, "nodes": self.nodes})

    def count(self, nodes: int) -> None:
        if nodes > self.nodes:
            _say("counted", {"nodes": nodes - self.nodes})
            self.nodes = nodes


def solve_with_pulp(name: str, question: dict[str, Any]) -> None:
    """Any solver that PuLP can call."""
    import pulp

    model = pulp.LpProblem()
    columns = {v: model.add_variable(f"x{v}", cat=pulp.LpBinary) for v in question["variables"]}

    def total(terms: list[tuple[int, int]]) -> Any:
        return pulp.LpAffineExpression([(columns[v], c) for c, v in terms])

    model += total(question["objective"])
    for terms, least in question["rows"]:
        model += total(terms) >= least
    kind = type(pulp.getSolver(name, msg=False))
    accepted = inspect.signature(kind).parameters
    best = None
    while True:
        wanted = {"gapRel": 0, "gapAbs": 0, "threads": question["threads"]}
        if question["end"] is not None:
            # Rounded up, so that a solver that runs out of time answers after the deadline.
            wanted["timeLimit"] = max(1, math.ceil(question["end"] - time.time()))
        solver = kind(msg=False, **{k: v for k, v in wanted.items() if k in accepted})
        solver.tmpDir = "."
        if model.solve(solver) == pulp.LpStatusInfeasible:
            break
        best = [v for v, column in columns.items() if (column.varValue or 0) > 0.5]
        _say("found", best)
        # The status says optimal after a stop too. Only that of the solution tells them apart.
        if model.sol_status != pulp.LpSolutionOptimal:
            _say("stopped", "solver")
            return
        if "gapRel" in accepted or not (question["least"] and question["objective"]):
            break
        # Its gap cannot be set to 0, so it must also prove that nothing is better.
        true = set(best)
        value = sum(c for c, v in question["objective"] if v in true)
        model += total(question["objective"]) <= value - 1
    _say("answer", best)


def _serve(name: str) -> None:
    import_module("highspy" if name == HIGHS else "pulp")
    _say("ready")
    for _ in sys.stdin:
        try:
            with open("question.json", encoding="ascii") as file:
                question = json.load(file)
            if name == HIGHS:
                solve_with_highs(question)
            else:
                solve_with_pulp(name, question)
        except MemoryError:
            _say("stopped", "out-of-memory")


if __name__ == "__main__":
    _serve(sys.argv[1])

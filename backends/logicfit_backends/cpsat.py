"""OR-Tools CP-SAT on the shared Program."""

from __future__ import annotations

from concurrent.futures import ThreadPoolExecutor, wait

import ortools
from ortools.sat.python import cp_model_helper as sat

from logicfit import Backend, Program, Run, Solution, Stopped, Sum, hookimpl
from logicfit.compiling.cnf import without_arcs, without_definitions
from logicfit.compiling.linear import expression


class CpSat(Backend):
    name = "cpsat"
    version = f"OR-Tools {ortools.__version__}"
    max_total = 2**50

    def solve(self, program: Program, run: Run) -> Solution | None:
        return _least(program, Sum(()), run)

    def optimize(self, program: Program, run: Run) -> Solution | None:
        reached: list[int] = []
        for objective in program.objectives or (Sum(()),):
            if (best := _least(program.within(*reached), objective, run)) is None:
                return None
            run.found(best)
            reached.append(objective.value(best))
        return best


def _least(program: Program, objective: Sum, run: Run) -> Solution | None:
    plain = without_definitions(without_arcs(program))
    text = ["variables{domain:[0,1]}" * plain.variables]
    for clause in plain.clauses:
        text.append(f"constraints{{bool_or{{literals:{[v - (v > 0) for v in clause]}}}}}")
    for total, limit in plain.bounds:
        terms, constant = expression(total.terms)
        if limit < 0:
            return None
        domain = [-constant, min(limit, total.most) - constant]
        body = f"vars:{[v - 1 for _, v in terms]} coeffs:{[c for c, _ in terms]}"
        text.append(f"constraints{{linear{{{body} domain:{domain}}}}}")
    if terms := expression(objective.terms).terms:
        text.append(f"objective{{vars:{[v - 1 for _, v in terms]} coeffs:{[c for c, _ in terms]}}}")
    model, parameters, solver = sat.CpModelProto(), sat.SatParameters(), sat.SolveWrapper()
    model.parse_text_format("".join(text))
    parameters.parse_text_format(
        "num_workers:1 optimize_with_core:true linearization_level:0 catch_sigint_signal:false"
    )
    solver.set_parameters(parameters)
    with ThreadPoolExecutor(1) as pool:
        job = pool.submit(solver.solve, model)
        try:
            while wait([job], 0.05).not_done:
                run.check()
        finally:
            while not job.done():
                solver.stop_search()
                wait([job], 0.01)
    response = job.result()
    if response.status == sat.CpSolverStatus.INFEASIBLE:
        return None
    if response.status != sat.CpSolverStatus.OPTIMAL:
        raise Stopped("solver")
    return frozenset(
        v for v, on in enumerate(response.solution, 1) if on and v <= program.variables
    )


@hookimpl
def logicfit_backend() -> type[Backend]:
    return CpSat

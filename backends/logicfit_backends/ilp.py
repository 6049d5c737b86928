"""Integer linear programming through PuLP."""

from __future__ import annotations

import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import pulp

from logicfit import Backend, Program, Run, Solution, Stopped, Sum, hookimpl
from logicfit.compiling.linear import expression, to_linear


class Ilp(Backend):
    name = "ilp"
    version = f"PuLP {pulp.__version__}"
    max_weight = 10**6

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
    linear = to_linear(program)
    if any(not row.terms for row in linear.rows):
        return None
    model = pulp.LpProblem()
    x = [model.add_variable(f"x{v}", cat="Binary") for v in range(linear.variables + 1)]
    model += pulp.LpAffineExpression([(x[v], c) for c, v in expression(objective.terms).terms])
    model += x[0] <= 0
    for terms, least in linear.rows:
        model += pulp.LpAffineExpression([(x[v], c) for c, v in terms]) >= least
    with TemporaryDirectory() as folder:
        model.writeMPS(Path(folder, "in.mps"))
        words = [pulp.PULP_CBC_CMD.pulp_cbc_path, "in.mps", "-solve", "-solution", "out"]
        with subprocess.Popen(words, cwd=folder, stdout=subprocess.DEVNULL) as cbc:
            try:
                while cbc.poll() is None:
                    run.check()
                    try:  # noqa: SIM105
                        cbc.wait(0.05)
                    except subprocess.TimeoutExpired:
                        pass
            finally:
                cbc.kill()
        verdict, *lines = Path(folder, "out").read_text().splitlines()
    if verdict.startswith(("Infeasible", "Integer infeasible")):
        return None
    if not verdict.startswith("Optimal"):
        raise Stopped("solver")
    values = [line.split()[-3:-1] for line in lines]
    true = {int(name[1:]) for name, value in values if name[0] == "x" and float(value) > 0.5}
    return frozenset(v for v in true if v <= program.variables)


@hookimpl
def logicfit_backend() -> type[Backend]:
    return Ilp

"""OR-Tools CP-SAT: core-guided search on the presolved Program. See docs/cpsat.md."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from itertools import chain, compress
from math import floor, isfinite

# Not `cp_model`, which imports pandas and builds a Python object for every clause.
from ortools.sat.python import cp_model_helper as sat

from logicfit import Backend, CheckError, Program, Run, Solution, Stopped, hookimpl
from logicfit.compiling.linear import Expression, expression
from logicfit_backends.stepwise import Goal, Minimize, Stepwise, paced

_TICK = 0.05
_MAX_THREADS = 64

# The Program is presolved already, and CP-SAT's own simplifications cost more than the search.
_PARAMETERS = """
    optimize_with_core: true  cover_optimization: false  core_minimization_level: 1
    linearization_level: 0  symmetry_level: 0  cp_model_probing_level: 0
    cp_model_presolve: false  use_sat_inprocessing: false
    absolute_gap_limit: 0  relative_gap_limit: 0  catch_sigint_signal: false
"""


class CpSat(Stepwise):
    """CP-SAT on the shared Program."""

    name = "cpsat"
    version = f"OR-Tools {version('ortools')}"
    # CP-SAT reports and compares objective values as floats, which must tell integers apart.
    max_total = 2**50
    relaxes = True

    @contextmanager
    def session(self, program: Program) -> Iterator[Minimize]:
        with ThreadPoolExecutor(1) as thread:
            yield partial(_minimize, thread)


def _minimize(thread: Executor, program: Program, goal: Goal, run: Run) -> Solution | None:
    run.check()
    variables, model = _model(program, goal, run)
    solver, steps = sat.SolveWrapper(), _Steps(variables, run)
    solver.set_parameters(_parameters(goal, run))
    if goal.ceiling is None:
        solver.add_solution_callback(steps)
        solver.add_best_bound_callback(partial(steps.on_bound, goal.objective.constant))
    # A solve in this thread would keep Ctrl-C and the progress display waiting.
    job = thread.submit(solver.solve, model)
    try:
        while wait([job], _TICK).not_done:
            steps.report()
            run.check()
    except BaseException:
        # A stop that comes before the solve has started is lost, so repeat it.
        while not job.done():
            solver.stop_search()
            wait([job], _TICK / 10)
        steps.report()
        raise
    response = job.result()
    status = response.status
    if status == sat.INFEASIBLE:
        return None
    if status == sat.OPTIMAL or (status == sat.FEASIBLE and not goal.least):
        return _solution(variables, response)
    if status == sat.MODEL_INVALID:
        raise CheckError(f"CP-SAT refused the model: {response.solution_info}")
    steps.report()
    raise Stopped("solver")


class _Steps(sat.SolutionCallback):
    """Keeps the latest solution and bound from the solver's threads, for this one to report."""

    def __init__(self, variables: Sequence[int], run: Run) -> None:
        super().__init__()
        self.variables, self.run = variables, run
        self.latest: list[Solution] = []
        self.lower = 0

    def OnSolutionCallback(self) -> None:
        # Read at once: the next solution takes this response's place.
        response = self.Response()  # type: ignore[no-untyped-call]
        self.latest[:] = [_solution(self.variables, response)]

    def on_bound(self, constant: int, value: float) -> None:
        if isfinite(value):
            self.lower = max(self.lower, floor(value) + constant)

    def report(self) -> None:
        self.run.bound(self.lower)
        if self.latest:
            self.run.found(self.latest.pop())


def _solution(variables: Sequence[int], response: sat.CpSolverResponse) -> Solution:
    # The response must outlive this: its `solution` points into it but does not keep it alive.
    return frozenset(compress(variables, response.solution))


def _parameters(goal: Goal, run: Run) -> sat.SatParameters:
    parameters = sat.SatParameters()
    parameters.parse_text_format(_PARAMETERS)
    parameters.random_seed = run.seed % 2**31
    parameters.stop_after_first_solution = not goal.least
    parameters.num_workers = min(run.threads, _MAX_THREADS)
    if run.threads > 1:
        # CP-SAT's own choice for a few workers has no core-guided one.
        parameters.merge_text_format('subsolvers: "core"  num_full_subsolvers: 1')
    return parameters


def _model(program: Program, goal: Goal, run: Run) -> tuple[list[int], sat.CpModelProto]:
    """The variables in use, and a model with those alone. Text is the quickest way into it."""
    sums = [expression(total.terms) for total, _ in program.bounds]
    literals = set(chain.from_iterable(program.clauses))
    literals.update(v for terms, _ in (*sums, goal.objective) for _, v in terms)
    variables = sorted(set(map(abs, literals)))
    names = {variable: str(at) for at, variable in enumerate(variables)}
    names |= {-variable: str(~at) for at, variable in enumerate(variables)}
    name = names.__getitem__

    def linear(function: Expression, most: int | None) -> str:
        terms, constant = function
        text = f"vars:[{','.join(name(v) for _, v in terms)}] coeffs:{[c for c, _ in terms]}"
        if most is None:
            return text
        least, greatest = sum(c for c, _ in terms if c < 0), sum(c for c, _ in terms if c > 0)
        return f"{text} domain:[{least},{max(least, min(most - constant, greatest))}]"

    parts = ["variables{domain:[0,1]}" * len(variables)]
    parts += [
        f"constraints{{bool_or{{literals:[{','.join(map(name, clause))}]}}}}"
        for clause in paced(program.clauses, run)
    ]
    for function, (_, limit) in zip(sums, program.bounds, strict=True):
        parts.append(f"constraints{{linear{{{linear(function, limit)}}}}}")
    if goal.objective.terms:
        parts.append(f"objective{{{linear(goal.objective, goal.ceiling)}}}")
    model = sat.CpModelProto()
    if not model.parse_text_format("".join(parts)):
        raise CheckError("CP-SAT could not read the model")
    return variables, model


@hookimpl
def logicfit_backend() -> type[Backend]:
    return CpSat

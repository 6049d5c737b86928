"""OR-Tools CP-SAT: core-guided search on the presolved Program. See docs/cpsat.md."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from functools import partial
from importlib.metadata import version
from itertools import chain, compress
from math import floor, isfinite
from queue import Empty, SimpleQueue

# Not `cp_model`, which imports pandas and builds a Python object for every clause.
from ortools.sat.python import cp_model_helper as sat

from logicfit import Backend, CheckError, InputError, Program, Run, Solution, Stopped, hookimpl
from logicfit.compiling.linear import Expression, expression
from logicfit_backends.parameters import Parameters, read_parameters
from logicfit_backends.stepwise import Effort, Goal, Minimize, Stepwise, TooHard, paced

_TICK = 0.05
_MAX_THREADS = 64

_ALWAYS = """
    optimize_with_core: true  linearization_level: 0  symmetry_level: 0  cp_model_probing_level: 0
    use_sat_inprocessing: false
    absolute_gap_limit: 0  relative_gap_limit: 0  catch_sigint_signal: false
"""
# On an easy program, CP-SAT's simplifications of the model and of cores cost more than the search.
_PLAIN = "cp_model_presolve: false  cover_optimization: false  core_minimization_level: 1"
_PARAMETERS = {
    # The limit is on the conflicts for one core. Easy programs have many cores, but cheap ones.
    Effort.BRIEF: f"{_PLAIN}  max_number_of_conflicts: 1000",
    Effort.PLAIN: _PLAIN,
    Effort.THOROUGH: "core_minimization_level: 2  max_presolve_iterations: 1",
}
_ALLOWED = (
    r"(?!.*gap_limit|enumerate_all_solutions|catch_sigint_signal|num_(search_)?workers|random_seed"
    r"|subsolver_params|fix_variables_to_their_hinted_value|use_optional_variables|debug_|log_)\w+"
)


class CpSat(Stepwise):
    """CP-SAT on the shared Program.

    Args:
        parameters: Fields of CP-SAT's `SatParameters`, such as `linearization_level=2`.
    """

    name = "cpsat"
    version = f"OR-Tools {version('ortools')}"
    # CP-SAT reports and compares objective values as floats, which must tell integers apart.
    max_total = 2**50
    relaxes = True
    tightens = True

    def __init__(self, parameters: Parameters = "") -> None:
        given = read_parameters(parameters, "CP-SAT", _ALLOWED)
        self._own = [f"{name}: {value}" for name, value in given.items()]
        for text in self._own:
            if not sat.SatParameters().parse_text_format(text):
                raise InputError(f"CP-SAT does not take the parameter {text.replace(': ', '=')}")

    @contextmanager
    def session(self, program: Program) -> Iterator[Minimize]:
        with ThreadPoolExecutor(1) as thread:
            yield partial(_minimize, thread, self._own)


def _minimize(
    thread: Executor, own: Sequence[str], program: Program, goal: Goal, run: Run
) -> Solution | None:
    run.check()
    variables, model = _model(program, goal, run)
    solver, reports = sat.SolveWrapper(), _Reports(variables, goal, run)
    solver.set_parameters(_parameters(own, goal, run))
    if goal.ceiling is None:
        solver.add_solution_callback(reports)
        solver.add_best_bound_callback(reports.on_bound)
    # A solve in this thread would keep Ctrl-C and the progress display waiting.
    try:
        job = thread.submit(solver.solve, model)
    except RuntimeError:
        raise MemoryError("there is no room for a thread") from None
    job.add_done_callback(reports.wake)
    try:
        while not job.done():
            reports.pass_on(_TICK)
            run.check()
    finally:
        # A stop that comes before the solve has started is lost, so repeat it.
        while not job.done():
            solver.stop_search()
            wait([job], _TICK / 10)
        reports.pass_on(0)
        if not job.exception():
            _count(job.result(), run)
    response = job.result()
    status = response.status
    if status == sat.INFEASIBLE:
        return None
    if status == sat.OPTIMAL or (status == sat.FEASIBLE and not goal.least):
        return _solution(variables, response)
    if status == sat.MODEL_INVALID:
        raise CheckError(f"CP-SAT refused the model or a parameter: {response.solution_info}")
    raise TooHard if goal.effort is Effort.BRIEF else Stopped("solver")


class _Reports(sat.SolutionCallback):
    """Carries solutions and bounds from the solver's threads to the one that owns the run."""

    def __init__(self, variables: Sequence[int], goal: Goal, run: Run) -> None:
        super().__init__()
        self.variables, self.constant, self.run = variables, goal.objective.constant, run
        self.queue: SimpleQueue[Callable[[], None]] = SimpleQueue()

    def OnSolutionCallback(self) -> None:
        # Read at once: the next solution takes this response's place.
        response = self.Response()  # type: ignore[no-untyped-call]
        self.queue.put(partial(self.run.found, _solution(self.variables, response)))

    def on_bound(self, value: float) -> None:
        if isfinite(value):
            self.queue.put(partial(self.run.bound, floor(value) + self.constant))

    def wake(self, _: object) -> None:
        self.queue.put(lambda: None)

    def pass_on(self, patience: float) -> None:
        """Report all that has come, after waiting up to this long for the first."""
        with suppress(Empty):
            self.queue.get(timeout=patience)()
        for _ in range(self.queue.qsize()):
            self.queue.get()()


def _count(response: sat.CpSolverResponse, run: Run) -> None:
    run.statistics["conflicts"] += response.num_conflicts
    run.statistics["decisions"] += response.num_branches
    run.statistics["lp_iterations"] += response.num_lp_iterations


def _solution(variables: Sequence[int], response: sat.CpSolverResponse) -> Solution:
    # The response must outlive this: its `solution` points into it but does not keep it alive.
    return frozenset(compress(variables, response.solution))


def _parameters(own: Sequence[str], goal: Goal, run: Run) -> sat.SatParameters:
    parameters = sat.SatParameters()
    parameters.parse_text_format(_ALWAYS + _PARAMETERS[goal.effort])
    parameters.random_seed = run.seed % 2**31
    parameters.stop_after_first_solution = not goal.least
    # Further workers would go on after the first has met a brief attempt's limit.
    parameters.num_workers = 1 if goal.effort is Effort.BRIEF else min(run.threads, _MAX_THREADS)
    if parameters.num_workers > 1:
        # CP-SAT's own choice for a few workers has no core-guided one.
        parameters.merge_text_format('subsolvers: "core"  num_full_subsolvers: 1')
    for text in own:
        parameters.merge_text_format(text)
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

"""`verify`: check the solution that an outside solver found for an exported problem."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Any, Unpack

from logicfit.compiling.program import Program, Solution
from logicfit.errors import CheckError, InputError
from logicfit.formats.common.reading import FilePath, name_of, read_lines
from logicfit.formats.inputs import DataSource, Inputs, NetworkSource, Time
from logicfit.formats.solver_output import Output, read_ilp_solution
from logicfit.problem.checking import score
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Stopped, start_run
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.solving.search import Search
from logicfit.values.labels import label
from logicfit.values.model import Model
from logicfit.workflows.export.export import ExportKeywords, compile_program
from logicfit.workflows.learn.result import plain

PROOF_SECONDS = 60
_GATE_ATOM = re.compile(r'\bgate\("((?:[^"\\]|\\.)*)"\)')
_SAME_OPTIONS = "Are the inputs and options those that the problem was exported with?"


@dataclass(frozen=True)
class Verdict:
    """What an outside solver's answer is worth.

    Attributes:
        claim: What the solver says of it: `optimal`, `feasible`, `infeasible` or `unknown`.
        model: Its model, scored by simulation. None if it has none, or one that is not valid.
        fault: Why the answer is wrong, if it is.
        confirmed: Whether logicfit's own search proved the claim `optimal` or `infeasible`.
        stopped: Why that search ended early, if it did.
    """

    claim: str
    inputs: Inputs = field(repr=False)
    model: Model | None = None
    fault: str | None = None
    confirmed: bool = False
    stopped: str | None = None

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        model = self.model
        return {
            "valid": self.fault is None,
            "fault": self.fault,
            "claim": self.claim,
            "confirmed": self.confirmed,
            "stopped": self.stopped,
            "error": None if model is None else plain(model.error),
            "size": None if model is None else plain(model.size),
            "gates": None if model is None else list(map(str, model)),
        }


def verify(
    network: NetworkSource,
    data: DataSource,
    time: Time = None,
    *,
    solution: FilePath,
    backend: str | Backend = DEFAULT_BACKEND,
    options: Mapping[str, object] | None = None,
    time_limit: float | None = PROOF_SECONDS,
    threads: int = 1,
    seed: int = 0,
    **keywords: Unpack[ExportKeywords],
) -> Verdict:
    """Check that a solver's answer is a model, that its cost is right, and that its claim holds.

    Give the inputs and settings that were given to `export`.

    Args:
        solution: The saved output of a MaxSAT or pseudo-Boolean solver or of clingo, or an ILP
            solver's solution file.
        backend: Tests a claim that the model is optimal or that there is none.
        time_limit: The seconds for that test.
    """
    lines = list(read_lines(solution))
    inputs, program = compile_program(network, data, time, **keywords)
    output = _read(lines, Wiring.of(program), name_of(solution))
    verdict, found = Verdict(output.status, inputs), None
    try:
        if output.status != "infeasible":
            found = _checked(output, program)
            verdict = replace(verdict, model=_model(program, found))
    except CheckError as fault:
        return replace(verdict, fault=f"{fault}. {_SAME_OPTIONS}")
    if output.status not in ("optimal", "infeasible"):
        return verdict
    search = Search(get_backend(backend, options), program, start_run(time_limit, threads, seed))
    try:
        search.optimum()
    except Stopped as stop:
        verdict = replace(verdict, stopped=stop.reason)
    best = search.best
    if best is not None and (found is None or program.values(best) < program.values(found)):
        claim = "that there is no model" if found is None else "an optimum"
        better = Wiring.of(program).describe(best)
        return replace(verdict, fault=f"it claims {claim}, but there is one with {better}")
    if (
        found is not None
        and search.proved
        and (best is None or program.values(found) < program.values(best))
    ):
        raise CheckError(f"backend {search.backend.name} is wrong: this model beats its optimum")
    return replace(verdict, confirmed=search.proved)


def _read(lines: Sequence[str], wiring: Wiring, name: str) -> Output:
    output = Output(wiring.decisions)
    try:
        for line in lines:
            output.read(line)
        if output.values is None and output.status == "unknown":
            output = _read_clingo(lines, wiring) or read_ilp_solution(lines, wiring.decisions)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None
    if output.values is None and output.status != "infeasible":
        raise InputError(
            f"{name} has no solution in it. It needs v lines, clingo's answers, or lines such as"
            " `x12 1`. Some solvers print a solution only with an option"
        )
    return output


def _read_clingo(lines: Sequence[str], wiring: Wiring) -> Output | None:
    """The last answer in clingo's output, which names its gates."""
    said = [line.strip() for line in lines]
    if "UNSATISFIABLE" in said:
        return Output(0, "infeasible")
    answers = [atoms for line, atoms in pairwise(said) if line.startswith("Answer:")]
    if not answers:
        return None
    numbers = {label(gate): n for n, gate in enumerate(wiring.problem.candidates, 1)}
    gates = [re.sub(r"\\(.)", r"\1", text) for text in _GATE_ATOM.findall(answers[-1])]
    if unknown := set(gates) - numbers.keys():
        raise InputError(f"{min(unknown)} is not a candidate. {_SAME_OPTIONS}")
    status = "optimal" if "OPTIMUM FOUND" in said else "feasible"
    return Output(0, status, values={numbers[gate]: True for gate in gates})


def _checked(output: Output, program: Program) -> Solution:
    wiring = Wiring.of(program)
    if output.solution is None:
        raise CheckError(f"it has values for fewer than the {wiring.decisions:,} candidates")
    solution = wiring.complete(output.solution)
    first, size = program.values(solution)
    cost = first * (program.objectives[1].most + 1) + size
    if output.cost not in (None, cost):
        raise CheckError(f"it claims the cost {output.cost}, but its model costs {cost}")
    return solution


def _model(program: Program, solution: Solution) -> Model:
    wiring = Wiring.of(program)
    error, size, mse = score(wiring.problem, wiring.selection(solution))
    return Model(wiring.model(solution).gates, error, mse, size, wiring.problem.dataset.setup)

"""The joint fit: one model for each sample, chosen together so that they share the most."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from math import floor
from typing import NamedTuple

from logicfit.compiling.program import Solution
from logicfit.errors import CheckError, InputError
from logicfit.problem.checking import model_of, score
from logicfit.problem.discretization import written
from logicfit.problem.lowering import lower, lower_for_direct
from logicfit.problem.problem import Problem
from logicfit.problem.wiring import Wiring
from logicfit.solving.backend import Backend, Run, Stopped, reason_of
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.solving.search import Search
from logicfit.values.model import Gate, Model
from logicfit.workflows.cohort.joint_program import (
    JointWiring,
    Part,
    Pattern,
    gate_sizes,
    joint_program,
)
from logicfit.workflows.cohort.samples import Fitter
from logicfit.workflows.learn.collector import collecting_rarely
from logicfit.workflows.learn.result import Result

MAX_LISTED = 100_000
"""The most models that a direct backend lists for one sample."""

_MOST_TIES = 64


@dataclass(frozen=True)
class Joint:
    """The samples' models, chosen together.

    Attributes:
        status: `optimal` if the choice is proved best, and `feasible` if the search was `stopped`.
            It is `infeasible` or `unknown`, with no models, if some sample has no model.
        models: Each sample's model, with its error and size.
        union: The size of the distinct gates of all the models.
    """

    status: str
    stopped: str | None
    models: Mapping[str, Model]
    union: int | Decimal | None = None

    @property
    def error(self) -> int | Decimal | None:
        """The total error, without any penalty."""
        errors = (Fraction(model.error or 0) for model in self.models.values())
        return written(sum(errors, Fraction())) if self.models else None

    @property
    def size(self) -> int | Decimal | None:
        """The total size."""
        return sum(model.size for model in self.models.values()) if self.models else None

    def gates(self) -> dict[Gate, list[str]]:
        """The samples that have each gate of the union. The most widely shared gates come first."""
        having: dict[Gate, list[str]] = {}
        for name, model in self.models.items():
            for gate in model:
                having.setdefault(gate, []).append(name)
        return dict(sorted(having.items(), key=lambda item: (-len(item[1]), item[0])))


class _Fit(NamedTuple):
    """A sample's problem without its penalty, and the best model of its separate fit."""

    problem: Problem
    selection: int
    result: Result


@collecting_rarely
def joint_fit(
    fitter: Fitter,
    results: Mapping[str, Result],
    progress: Callable[[str], None],
    stopped: str | None = None,
) -> Joint:
    """Choose the models together, starting from separate fits that each have a model.

    Args:
        stopped: Why there is no time for the search, if so. The separate models are then given.
    """
    fits = {
        name: _Fit(
            replace(result.problem, settings=replace(result.problem.settings, penalty=0)),
            next(result.family.selections()),
            result,
        )
        for name, result in results.items()
    }
    sizes = gate_sizes(fit.problem for fit in fits.values())
    selections = [fit.selection for fit in fits.values()]

    def keep(better: list[int]) -> None:
        selections[:] = better
        progress(f"a union of size {current(None).union} so far")

    def current(stopped: str | None) -> Joint:
        models = {}
        for (name, fit), selection in zip(fits.items(), selections, strict=True):
            error, size, mse = score(fit.problem, selection)
            gates = model_of(fit.problem, selection).gates
            models[name] = Model(gates, error, mse, size, fit.problem.dataset.setup)
        union = sum((sizes[gate] for gate in set().union(*models.values())), Fraction())
        return Joint("feasible" if stopped else "optimal", stopped, models, written(union))

    try:
        if not stopped:
            _search(fits, fitter, keep, progress)
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    except MemoryError:
        stopped = "out-of-memory"
    return current(stopped)


def _search(
    fits: Mapping[str, _Fit],
    fitter: Fitter,
    keep: Callable[[list[int]], None],
    progress: Callable[[str], None],
) -> None:
    backend, run = fitter.solver(), fitter.start()
    parts = []
    for number, (name, fit) in enumerate(fits.items(), 1):
        progress(f"preparing sample {number:,} of {len(fits):,}")
        parts.append(
            _listed(name, fit, backend, run) if backend.direct else _part(fit, backend, run)
        )
    own = next(iter(fits.values())).result.problem
    program = joint_program(parts, own.price * own.error_unit / own.size_unit)
    origin = program.origin
    assert isinstance(origin, JointWiring)

    def watch() -> None:
        if search.best is not None:
            keep(origin.selections(search.best))

    # A direct backend takes one sample at a time, so another chooses among the models it listed.
    search = Search(
        get_backend(DEFAULT_BACKEND) if backend.direct else backend, program, run, watch
    )
    search.note(origin.solution([fit.selection for fit in fits.values()]))
    search.optimum()


def _is_settled(fit: _Fit) -> bool:
    """Without a penalty, the total error is least exactly where each sample's own error is."""
    return fit.result.status == "optimal" and not fit.result.problem.price


def _part(fit: _Fit, backend: Backend, run: Run) -> Part:
    """A sample's lowering, held to its least error where that is known.

    As a rule only one set of predictions has that error. Fixing them takes the weights out of the
    joint search, which is far quicker than either minimizing or bounding the error again.
    """
    program = lower(fit.problem, lambda clauses: run.check())
    if not _is_settled(fit):
        return Part(program)
    wiring = Wiring.of(program)
    error = wiring.objectives.error
    if not error.terms:
        return Part(program, settled=True)
    states = [abs(literal) for _, literal in error.terms]
    search = Search(backend, replace(program, objectives=(error,), shown=tuple(states)), run)
    search.note(known := wiring.solution(fit.selection))
    optima = list(islice(search.optima(), _MOST_TIES + 1))
    if len(optima) > _MOST_TIES:
        return Part(program)
    patterns = [_pattern(states, optimum) for optimum in optima]
    if _pattern(states, known) not in patterns:
        raise CheckError(f"backend {backend.name} is wrong: it lost {wiring.describe(known)}")
    return Part(program, patterns, settled=True)


def _listed(name: str, fit: _Fit, backend: Backend, run: Run) -> Part:
    """A sample's lowering, held to the models that a direct backend lists for it.

    No sample of a joint optimum has an error above the objective of its separate model, since that
    model would do better in its place. Nor does it hold a smaller model that fits as well.
    """
    problem = fit.problem
    direct = lower_for_direct(problem)
    wiring, search = Wiring.of(direct), Search(backend, direct, run)
    search.note(wiring.solution(fit.selection))
    most = floor(Fraction(fit.result.objective or 0) / problem.error_unit)
    found = list(islice(search.solutions(wiring.objectives.error_limit(most)), MAX_LISTED + 1))
    if len(found) > MAX_LISTED:
        raise InputError(
            f"backend {backend.name} takes one sample at a time, so for --joint it lists every"
            f" model that fits well enough. {name} has over {MAX_LISTED:,}. Choose another backend"
        )
    kept: list[int] = []
    for selection in map(wiring.selection, sorted(found, key=direct.values)):
        run.check()
        if all(other & ~selection for other in kept):
            kept.append(selection)
    program = lower(problem, lambda clauses: run.check())
    gates = range(1, program.decisions + 1)
    solutions = map(wiring.solution, dict.fromkeys([*kept, fit.selection]))
    return Part(program, [_pattern(gates, solution) for solution in solutions], _is_settled(fit))


def _pattern(variables: Sequence[int], solution: Solution) -> Pattern:
    return tuple(variable if variable in solution else -variable for variable in variables)

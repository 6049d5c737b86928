"""The joint fit: one model for each sample, chosen together so that they share the most."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction

from logicfit.problem.checking import model_of, score
from logicfit.problem.discretization import written
from logicfit.problem.lowering import lower
from logicfit.solving.backend import Stopped, reason_of
from logicfit.solving.plugins import DEFAULT_BACKEND, get_backend
from logicfit.solving.search import Search
from logicfit.values.model import Gate, Model
from logicfit.workflows.cohort.joint_choices import Choices, Separate
from logicfit.workflows.cohort.joint_program import Part, gate_sizes, joint_program
from logicfit.workflows.cohort.samples import Fitter
from logicfit.workflows.learn.collector import collecting_rarely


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


def joint_of(fits: Sequence[Separate], selections: Sequence[int], stopped: str | None) -> Joint:
    """These models of the samples, checked and scored. They are optimal unless `stopped`."""
    models = {}
    for fit, selection in zip(fits, selections, strict=True):
        error, size, mse = score(fit.problem, selection)
        gates = model_of(fit.problem, selection).gates
        models[fit.name] = Model(gates, error, mse, size, fit.problem.dataset.setup)
    sizes = gate_sizes(fit.problem for fit in fits)
    union = sum((sizes[gate] for gate in set().union(*models.values())), Fraction())
    return Joint("feasible" if stopped else "optimal", stopped, models, written(union))


@collecting_rarely
def joint_fit(
    fitter: Fitter,
    fits: Sequence[Separate],
    choices: Sequence[Choices],
    progress: Callable[[str], None],
) -> Joint:
    """Choose the models together, starting from the separate ones."""
    backend, run = fitter.solver(), fitter.start()
    if backend.direct:
        # It takes one sample at a time, so another chooses among the models that it has listed.
        backend = get_backend(DEFAULT_BACKEND)
    best = [fit.selection for fit in fits]
    stopped = next(filter(None, (one.stopped for one in choices)), None)

    def watch() -> None:
        if search.best is not None and (better := origin.selections(search.best)) != best:
            best[:] = better
            progress(f"joint fit: {len(origin.gates(search.best)):,} distinct gates so far")

    try:
        progress("joint fit")
        parts = [
            Part(lower(fit.problem, lambda clauses: run.check()), own.patterns, own.settled)
            for fit, own in zip(fits, choices, strict=True)
        ]
        program, origin = joint_program(parts, fits[0].price)
        search = Search(backend, program, run, watch)
        search.note(origin.solution(best))
        search.optimum()
    except (Stopped, KeyboardInterrupt) as stop:
        stopped = reason_of(stop)
    except MemoryError:
        stopped = "out-of-memory"
    return joint_of(fits, best, stopped)

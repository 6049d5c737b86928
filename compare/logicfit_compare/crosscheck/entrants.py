"""Who takes part in a comparison, and running each so that its failure ends no other's run."""

from __future__ import annotations

import inspect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from importlib.metadata import entry_points
from time import perf_counter
from typing import Any, Protocol, TypeAlias, TypeVar

from logicfit import Backend, CheckError, InputError
from logicfit.solving.plugins import backends as installed
from logicfit.solving.plugins import get_backend
from logicfit_compare.crosscheck.verdicts import Comparison, Fault, Outcome

ORACLE = "oracle"
GRACE = 2.0
"""How many seconds after its time limit a run may end."""

Backends: TypeAlias = str | Iterable[str | Backend] | None
"""Names such as `asp` or `ilp:solver=highs`, in a list or joined by commas, or Backend objects."""


@dataclass(frozen=True)
class Entrant:
    """A backend with its options, under a label that no other in the comparison has."""

    label: str
    backend: str | Backend
    options: Mapping[str, object] = field(default_factory=dict)

    def solver(self) -> Backend:
        return get_backend(self.backend, self.options)


def entrants(
    backends: Backends, options: Mapping[str, object] | None, learning: bool = True
) -> tuple[list[Entrant], list[str]]:
    """The chosen backends, by default all that can run, and a notice for each that cannot.

    Each of `options` goes to every named backend that has it.
    """
    notices = []
    if backends is None:
        found = installed()
        notices = [
            f"{i.name} is left out, as it cannot run: {i.problem}" for i in found if i.problem
        ]
        usable = (info.name for info in found if not info.problem)
        backends = [name for name in usable if learning or not get_backend(name).direct]
    elif isinstance(backends, str):
        backends = split_backends(backends)
    chosen = [_entrant(backend, options or {}, learning) for backend in backends]
    for key in options or ():
        if not any(key in entrant.options for entrant in chosen):
            raise InputError(f"none of the backends has the option {key!r}")
    seen: Counter[str] = Counter()
    for at, entrant in enumerate(chosen):
        seen[entrant.label] += 1
        if seen[entrant.label] > 1:
            chosen[at] = replace(entrant, label=f"{entrant.label}#{seen[entrant.label]}")
    return chosen, notices


def split_backends(text: str) -> list[str]:
    """The backends in a list such as `asp:strategy=usc,oll,7,ilp:solver=highs`.

    After an option, a comma begins another backend only where a backend's name follows it.
    """
    names, parts = {ORACLE, *entry_points(group="logicfit").names}, list[str]()
    for piece in map(str.strip, text.split(",")):
        if parts and "=" in parts[-1] and piece.partition(":")[0] not in names:
            parts[-1] += f",{piece}"
        else:
            parts.append(piece)
    return parts


def _entrant(backend: str | Backend, options: Mapping[str, object], learning: bool) -> Entrant:
    if isinstance(backend, Backend):
        return Entrant(backend.name, backend)
    if backend == ORACLE and learning:
        return Entrant(ORACLE, ORACLE)
    name, *assignments = backend.split(":")
    own: dict[str, object] = {}
    for key, equals, value in (text.partition("=") for text in assignments):
        if not equals:
            raise InputError(f"expected NAME or NAME:KEY=VALUE, not {backend!r}")
        own[key.replace("-", "_")] = value
    known = inspect.signature(type(get_backend(name, own))).parameters
    entrant = Entrant(backend, name, {k: v for k, v in options.items() if k in known} | own)
    # A bad option is to be refused now, and not after the others have run.
    if entrant.solver().direct and not learning:
        raise InputError(f"backend {name} only learns models. Choose others")
    return entrant


class Finding(Protocol):
    """What a run found."""

    @property
    def stopped(self) -> str | None: ...
    @property
    def seconds(self) -> Mapping[str, float]: ...


Found = TypeVar("Found", bound=Finding)


@dataclass
class Contest:
    """The runs of one comparison, and the faults shown so far."""

    entrants: Sequence[Entrant]
    time_limit: float | None
    on_start: Callable[[str], None] | None = None
    outcomes: list[Outcome] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)

    def __post_init__(self) -> None:
        if len(self.entrants) < 2:
            raise InputError("a comparison needs at least two backends. See `logicfit backends`")

    def results(
        self, attempt: Callable[[Entrant], Found], figures: Callable[[Found], Mapping[str, Any]]
    ) -> Iterator[tuple[str, Found]]:
        """Run the entrants in turn, and give the label and the result of each that has one."""
        for entrant in self.entrants:
            label, started = entrant.label, perf_counter()
            if self.on_start:
                self.on_start(label)
            try:
                found = attempt(entrant)
            except InputError:
                raise
            except Exception as error:
                self.outcomes.append(Outcome(label, {}, "failed", perf_counter() - started))
                self.blame(label, "failed", _cause(error))
                continue
            search, stopped = found.seconds["search"], found.stopped
            self.outcomes.append(Outcome(label, figures(found), stopped, search))
            if self.time_limit is not None and entrant.backend != ORACLE:
                late = search - max(float(self.time_limit), found.seconds.get("compile", 0))
                if late > GRACE:
                    self.blame(label, "late", f"it ended {late:.1f} s after the time limit")
            yield label, found
            del found
            if stopped == "interrupt":
                return

    def blame(
        self, label: str, kind: str, reason: str, witness: Iterable[object] | None = None
    ) -> None:
        """Record a fault, unless the backend has one of this kind already."""
        if not any((fault.backend, fault.kind) == (label, kind) for fault in self.faults):
            shown = None if witness is None else tuple(map(str, witness))
            self.faults.append(Fault(label, kind, reason, shown))

    def comparison(self, notices: Iterable[str]) -> Comparison:
        return Comparison(tuple(self.outcomes), tuple(self.faults), tuple(notices))


def _cause(error: Exception) -> str:
    # logicfit wraps the cause in an error that names the backend, which a fault does already.
    cause = error.__cause__ if isinstance(error, CheckError) and error.__cause__ else error
    return str(cause) if isinstance(cause, CheckError) else f"{type(cause).__name__}: {cause}"

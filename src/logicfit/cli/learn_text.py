"""What `learn` says to a person: before the search, during it and after it."""

from __future__ import annotations

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from textwrap import indent

from logicfit.cli.output import notify, state
from logicfit.family.family import Family
from logicfit.family.loading import is_large_prior
from logicfit.formats.inputs import Inputs
from logicfit.messages import count, listing
from logicfit.problem.candidates import advice_on_length
from logicfit.problem.problem import Problem
from logicfit.solving.backend import Stopped
from logicfit.values.shares import percent
from logicfit.workflows.learn.learn import Progress
from logicfit.workflows.learn.result import Result

_WIDE = 2000
"""The number of candidates from which a node is worth a warning."""


def announce(inputs: Inputs, problem: Problem) -> None:
    """Say what was read, on standard error."""
    read, used, dataset = inputs.network, problem.network, inputs.dataset
    network = f"{count(len(read.nodes), 'node')}, {count(len(read.edges), 'edge')}"
    if used != read:
        network += f", compressed to {len(used.nodes):,} and {len(used.edges):,}"
    setup = dataset.setup
    roles = [
        count(len(setup.stimuli), "stimulus", "stimuli"),
        count(len(setup.inhibitors), "inhibitor"),
        *([count(len(setup.treatments), "treatment")] if setup.treatments else []),
        count(len(setup.readouts), "readout"),
    ]
    times = [f"{time.normalize():f}" for time in setup.times or [dataset.time] if time is not None]
    when = f" at time{'s' * (len(times) > 1)} {listing(times)}" if times else ""
    print(
        f"Network: {network}; {count(len(problem.candidates), 'candidate gate')}\n"
        f"Data:    {count(dataset.observations, 'observation')} in"
        f" {count(len(dataset.conditions), 'row')}{when}; {', '.join(roles)}",
        file=sys.stderr,
    )
    notify(inputs.notices)
    if problem.settings.length in (1, 2):
        return
    other = ", and so may --compress none" if used != read else ""
    notify(
        f"{node.name} has {len(node.inputs)} inputs and {len(node.gates):,} candidates,"
        f" which can make the search slow. --length helps{other}"
        for node in problem.nodes
        if len(node.gates) > _WIDE
    )


def advise_time_limit(problem: Problem) -> None:
    """Warn of a search that has no time limit, and is unlikely to end."""
    if is_large_prior(problem):
        advice = advice_on_length(problem.settings.length)
        notify([f"on so large a network, a proof may take hours and gigabytes. {advice}"])


def so_far(progress: Progress) -> str:
    """The line of progress."""
    if progress.error is None or progress.gap is None:
        return f"no model yet, bound {figure(progress.bound)}"
    best = f"error {figure(progress.error)}, size {progress.size}"
    if progress.proved:
        return f"optimum: {best}; {progress.models:,} models found"
    return f"best so far: {best}; gap {percent(progress.gap, places=1)}"


def figure(error: int | Decimal) -> str:
    return f"{error:,}" if isinstance(error, int) else f"{float(error):.10g}"


def infeasibility(conflict: Sequence[str], stopped: str | None) -> str:
    """Why there is no model. If the search was stopped, the conflict may not be a smallest one."""
    if len(conflict) == 1:
        return f"no model meets {conflict[0]}"
    extent = "Fewer of them may conflict too" if stopped else "No fewer demands conflict"
    return f"no model meets these together: {'; '.join(conflict)}. {extent}"


def describe(result: Result) -> str:
    """The result for a person: the best model as rules, its fit, and the family."""
    return "\n".join(_lines(result))


def _lines(result: Result) -> Iterator[str]:
    best, stopped, family = result.best, result.stopped, result.family
    advice = Stopped(stopped or "")
    penalized = bool(result.problem.settings.penalty)
    floor = f"error{' with its penalty' * penalized} is below {figure(result.bound)}"
    if best is None or best.error is None:
        yield f"No model found: {advice}. No {floor}."
        return
    fit = f"error {figure(best.error)}, mse {best.mse:.4f}, size {best.size}"
    if penalized:
        fit += f", error with its penalty {figure(result.objective or 0)}"
    if result.status == "optimal":
        yield f"\nOptimum: {fit}"
    else:
        finder = ", from local search" if result.found_by == "local-search" else ""
        gap = f", a gap of {percent(result.gap, places=1)}" if result.gap else ""
        proof = f"no {floor}{gap}" if gap else "a smaller model may do as well"
        yield f"\nBest so far{finder}: {fit}\nNot proved optimal: {proof}"
    yield f"\n{indent(str(best), '  ')}\n"
    if result.complete:
        extent = "complete"
    else:
        extent = state(stopped) if stopped else "others were not looked for"
    yield f"Family: {count(result.models, 'model')}, {extent} ({result.seconds['search']:.2f} s)"
    if family.lean.total < family.total:
        yield f"Lean: {family.lean.total:,}. The others predict the data as a smaller model does"
    if result.behaviors is not None:
        yield f"Behaviors: {len(result.behaviors):,}"
    elif stopped and result.complete:
        yield f"Behaviors: not found, as {advice}"
    if not result.listed:
        yield from _sizes(family)
        yield from _gates(family)


def _sizes(family: Family) -> Iterator[str]:
    sizes: Counter[int | Decimal] = Counter()
    errors: dict[int | Decimal, list[int | Decimal]] = {}
    for (error, size), models in family.distribution().items():
        sizes[size] += models
        errors.setdefault(size, []).append(error or 0)
    yield f"\n  size {'models':>16}  error"
    for size in sorted(sizes):
        span = " to ".join(dict.fromkeys(map(figure, (min(errors[size]), max(errors[size])))))
        yield f"  {size:>4} {sizes[size]:>16,}  {span}"


def _gates(family: Family) -> Iterator[str]:
    lean, overall = family.lean.frequencies(), family.frequencies()
    found = "" if family.complete else " in the models found"
    yield (
        f"\nGates{found}: {len(family.always)} always, {len(family.sometimes)} sometimes,"
        f" {len(family.never)} never. In at least a tenth of the lean models:"
    )
    yield f"  {'lean':>7}  {'all':>7}"
    for gate in sorted(lean, key=lambda gate: (-lean[gate], -overall[gate])):
        if lean[gate] >= 0.1:
            shares = (percent(one[gate], places=2) for one in (lean, overall))
            yield "  {:>7}  {:>7}  {}".format(*shares, gate)

"""What `cohort` says to a person."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from logicfit.cli.learn_text import figure
from logicfit.cli.output import state
from logicfit.cli.questions import aligned
from logicfit.messages import count, listing
from logicfit.values.shares import percent
from logicfit.workflows.cohort.comparison import LEVEL, Comparison
from logicfit.workflows.cohort.joint import Joint
from logicfit.workflows.cohort.outcome import Cohort

_SHOWN = 25


def describe(found: Cohort) -> str:
    """The samples' fits, and what differs between them."""
    parts = [_samples(found)]
    if found.joint:
        parts.append(_joint(found.joint))
    if found.has_evidence:
        parts.append(_differences(found))
    if found.comparison:
        parts.append(_groups(found.comparison))
    return "\n\n".join(map("\n".join, parts))


def _samples(found: Cohort) -> Iterator[str]:
    samples = found.samples.values()
    proved, resumed = sum(one.proved for one in samples), sum(one.resumed for one in samples)
    earlier = f" ({resumed:,} from an earlier run)" if resumed else ""
    yield f"Samples: {proved:,} of {len(samples):,} proved{earlier}, {state(found.stopped)}\n"
    rows = [["error", "mse", "size", "models", "sample"]]
    for one in samples:
        name = one.name if one.proved else f"{one.name}  ({one.shortfall})"
        if (result := one.result) and (best := result.best):
            numbers = figure(best.error or 0), f"{best.mse:.4f}", str(best.size)
            rows.append([*numbers, f"{result.models:,}", name])
        else:
            rows.append(["", "", "", "", name])
    yield from aligned([row[:3] + row[4:] if found.fitter.one else row for row in rows])


def _joint(joint: Joint) -> Iterator[str]:
    if not joint.models:
        yield "Joint fit: none, as some sample has no model"
        return
    name = "Joint optimum" if joint.status == "optimal" else "Joint fit so far, NOT PROVED optimal"
    gates = joint.gates()
    differing = {gate: names for gate, names in gates.items() if len(names) < len(joint.models)}
    yield (
        f"{name}: total error {figure(joint.error or 0)}, union {joint.union}, total size"
        f" {joint.size}. Of its {count(len(gates), 'gate')}, {len(gates) - len(differing):,} are in"
        " every sample."
    )
    rows = [[str(len(names)), f"{g}  ({listing(names, 5)})"] for g, names in differing.items()]
    yield from _table(["samples", "gate"], rows)


def _differences(found: Cohort) -> Iterator[str]:
    def some(rises: Mapping[str, int | Decimal]) -> str:
        return listing((f"{name} +{figure(rise)}" for name, rise in rises.items()), 3)

    extent = "" if found.complete else " proved so far"
    yield (
        f"Forced differences{extent}: {count(len(found.differences), 'edge')} that one sample fits"
        " worse without and another with."
    )
    rows = [
        [figure(d.amount), f"{d.edge}  without: {some(d.needed_by)}; with: {some(d.rejected_by)}"]
        for d in found.differences
    ]
    yield from _table(["amount", "edge, and the rise in the error"], rows)


def _groups(found: Comparison) -> Iterator[str]:
    sizes = listing(f"{group} ({len(names):,})" for group, names in found.groups.items())
    verdict = "too few samples for the permutation test"
    if found.testable:
        verdict = (
            f"the test finds {sum(one.differs for one in found.edges):,} of"
            f" {count(len(found.edges), 'edge')} to differ at a corrected p of {LEVEL}"
        )
    yield f"Groups: {sizes}; {verdict}."
    header = [*found.groups, *["corrected p"] * found.testable]
    rows = [
        [
            *map(percent, one.shares.values()),
            *[f"{one.p_corrected:.4f}"] * found.testable,
            *([] if one.confidence is None else [percent(one.confidence)]),
            f"{one.edge}{'  (differs)' * one.differs}",
        ]
        for one in found.edges
        if one.difference
    ]
    yield from _table([*header, *["confidence"] * bool(found.replicates), "edge"], rows)


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> Iterator[str]:
    if rows:
        yield ""
        yield from aligned([header, *rows[:_SHOWN]])
    if len(rows) > _SHOWN:
        yield f"  and {len(rows) - _SHOWN:,} more, which --out and --json list"

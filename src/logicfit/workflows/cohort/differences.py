"""The differences that the data forces."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from logicfit.values.network import Edge
from logicfit.workflows.cohort.samples import Sample
from logicfit.workflows.learn.result import plain


@dataclass(frozen=True)
class Difference:
    """An edge that some samples fit worse without, and others fit worse with.

    Attributes:
        needed_by: The rise in each sample's least error without the edge, the greatest first.
        rejected_by: The same with the edge.
    """

    edge: Edge
    needed_by: Mapping[str, int | Decimal]
    rejected_by: Mapping[str, int | Decimal]

    @property
    def amount(self) -> int | Decimal:
        """The least error that it takes to make these samples agree on the edge."""
        return min(sum(self.needed_by.values()), sum(self.rejected_by.values()))

    def summary(self) -> dict[str, Any]:
        return {
            "edge": str(self.edge),
            "amount": plain(self.amount),
            "needed_by": {name: plain(rise) for name, rise in self.needed_by.items()},
            "rejected_by": {name: plain(rise) for name, rise in self.rejected_by.items()},
        }


def forced_differences(samples: Collection[Sample]) -> list[Difference]:
    """Those that the samples' evidence proves, the greatest amount first."""

    def rises(edge: Edge, side: str) -> dict[str, int | Decimal]:
        found = {s.name: getattr(s.evidence[edge], side) for s in samples if edge in s.evidence}
        names = sorted(filter(found.get, found), key=found.__getitem__, reverse=True)
        return {name: found[name] for name in names}

    edges = sorted({edge for sample in samples for edge in sample.evidence})
    found = (Difference(edge, rises(edge, "without"), rises(edge, "having")) for edge in edges)
    return sorted((one for one in found if one.amount), key=lambda one: -one.amount)

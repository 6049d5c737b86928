"""Which edges differ between groups of samples, and how sure that is."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import isclose
from random import Random
from statistics import fmean
from typing import Any, NamedTuple

from logicfit.formats.inputs import Inputs
from logicfit.values.network import Edge
from logicfit.workflows.cohort.samples import Fitter, Sample, lean_shares
from logicfit.workflows.crossval.resampling import resample

LEVEL = 0.05
"""An edge differs if its corrected p-value is at most this."""


@dataclass(frozen=True)
class EdgeTest:
    """One edge, compared between the groups.

    Attributes:
        shares: For each group, the mean of its samples' shares of the lean models.
        p_corrected: The p-value, corrected for the number of edges.
        confidence: The share of the bootstrap's replicates in which the same group has the greater
            share. None without a bootstrap, and where the shares are equal.
    """

    edge: Edge
    shares: Mapping[str, float]
    p: float
    p_corrected: float
    confidence: float | None = None

    @property
    def differs(self) -> bool:
        """Whether the permutation test finds a difference."""
        return self.p_corrected <= LEVEL

    @property
    def difference(self) -> float:
        """The greatest share less the least."""
        low, high = min(self.shares.values()), max(self.shares.values())
        return 0 if isclose(low, high) else high - low

    @property
    def higher(self) -> str | None:
        """The group with the greatest share, unless all are equal."""
        return max(self.shares, key=self.shares.__getitem__) if self.difference else None


@dataclass(frozen=True)
class Comparison:
    """The groups of a cohort, edge by edge.

    Attributes:
        groups: The samples that were compared. Those that are not proved are left out.
        edges: The tests, with the clearest differences first.
        permutations: How many assignments of samples to groups were tried.
        exact: Whether those are all that there are.
        least_p: The least p-value that groups of these sizes allow.
        replicates: Of the bootstrap, or 0 if there was none.
        unfinished: How many of those were stopped. They count against every difference.
    """

    groups: Mapping[str, Sequence[str]]
    edges: tuple[EdgeTest, ...]
    permutations: int
    exact: bool
    least_p: float
    replicates: int = 0
    unfinished: int = 0

    @property
    def testable(self) -> bool:
        """Whether the groups are large enough for the permutation test to find any difference."""
        return self.least_p <= LEVEL

    def rows(self) -> list[dict[str, Any]]:
        """The tests in plain values."""
        keys = "difference", "higher", "p", "p_corrected", "differs", "confidence"
        return [
            {"edge": str(one.edge), "shares": dict(one.shares)} | {k: getattr(one, k) for k in keys}
            for one in self.edges
        ]

    def summary(self) -> dict[str, Any]:
        keys = "permutations", "exact", "least_p", "replicates", "unfinished"
        return {
            "samples": {group: list(names) for group, names in self.groups.items()},
            "level": LEVEL,
            **{key: getattr(self, key) for key in keys},
            "edges": self.rows(),
        }


def compare_groups(
    samples: Mapping[str, Sample], groups: Mapping[str, Sequence[str]], permutations: int, seed: int
) -> Comparison | None:
    """Test each edge that some sample uses and all could. None unless two groups have a proof."""
    from logicfit.workflows.cohort.permutation import permutation_test

    proved = {group: [n for n in names if samples[n].proved] for group, names in groups.items()}
    proved = {group: names for group, names in proved.items() if names}
    if len(proved) < 2:
        return None
    shares = {name: samples[name].shares for names in proved.values() for name in names}
    used = {edge for own in shares.values() for edge, share in own.items() if share}
    edges = sorted(used.intersection(*shares.values()))
    values = [[own[edge] for edge in edges] for own in shares.values()]
    found = permutation_test(values, list(map(len, proved.values())), permutations, seed)
    tests = (
        EdgeTest(edge, _means(proved, shares, edge), *p_values)
        for edge, *p_values in zip(edges, found.alone, found.corrected, strict=True)
    )
    ranked = sorted(tests, key=lambda test: (test.p_corrected, -test.difference))
    return Comparison(proved, tuple(ranked), found.permutations, found.exact, found.least)


class Replicate(NamedTuple):
    """The lean shares of each sample's resampled data, and why a fit ended early, if one did."""

    shares: dict[str, dict[Edge, float]]
    stopped: str | None


def replicate(fitter: Fitter, samples: Mapping[str, Inputs], number: int) -> Replicate:
    """Draw each sample's experiments with replacement, and fit them.

    Samples with the same experiments draw the same ones, so equal data never shows a difference.
    """
    shares = {}
    for name, inputs in samples.items():
        dataset = resample(inputs.dataset, Random(f"{fitter.seed} {number}"))
        result = fitter.fit(name, inputs.network, dataset)
        if result.stopped:
            return Replicate({}, result.stopped)
        shares[name] = lean_shares(result)
    return Replicate(shares, None)


def with_confidence(found: Comparison, drawn: Sequence[Replicate], replicates: int) -> Comparison:
    """The comparison with the confidence that these of so many replicates give."""
    finished = [one.shares for one in drawn if not one.stopped]

    def confident(test: EdgeTest) -> EdgeTest:
        again = (replace(test, shares=_means(found.groups, own, test.edge)) for own in finished)
        agreeing = sum(one.higher == test.higher for one in again)
        return replace(test, confidence=agreeing / replicates) if test.higher else test

    tests = map(confident, found.edges)
    ranked = sorted(
        tests, key=lambda one: (not one.differs, -(one.confidence or 0) * one.difference)
    )
    unfinished = replicates - len(finished)
    return replace(found, edges=tuple(ranked), replicates=replicates, unfinished=unfinished)


def _means(
    groups: Mapping[str, Sequence[str]], shares: Mapping[str, Mapping[Edge, float]], edge: Edge
) -> dict[str, float]:
    return {group: fmean(shares[name][edge] for name in names) for group, names in groups.items()}

"""What `cohort` gives back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from logicfit.family.family import Family
from logicfit.formats.common.reading import FilePath
from logicfit.values.network import Edge, edges_of
from logicfit.workflows.cohort.comparison import Comparison
from logicfit.workflows.cohort.differences import Difference, forced_differences
from logicfit.workflows.cohort.index import cohort_fingerprint, folder_names
from logicfit.workflows.cohort.joint import Joint
from logicfit.workflows.cohort.samples import Fitter, Sample
from logicfit.workflows.learn.result import Result, plain
from logicfit.workflows.questions.findings import figures


@dataclass(frozen=True)
class Cohort:
    """The samples' fits, and what differs between them.

    Attributes:
        samples: Each sample's separate fit, under its name.
        stopped: Why some of the work ended early, such as `time-limit` or `interrupt`.
        groups: The samples of each group, as they were given.
        comparison: None without groups, and unless two of them have a proved sample.
        has_evidence: Whether the evidence was asked for. Without it, no difference is known to
            be forced.
        notices: What the user should know, such as rows or samples that were left out.
    """

    samples: Mapping[str, Sample]
    stopped: str | None
    joint: Joint | None
    groups: Mapping[str, Sequence[str]]
    comparison: Comparison | None = field(repr=False)
    has_evidence: bool
    notices: tuple[str, ...]
    fitter: Fitter = field(repr=False)

    @property
    def complete(self) -> bool:
        """Whether all that was asked for is proved."""
        return self.stopped is None

    @property
    def status(self) -> str:
        """That of the joint fit, or else the weakest of the samples'."""
        if self.joint:
            return self.joint.status
        order = "infeasible", "unknown", "feasible", "optimal"
        return min((sample.status for sample in self.samples.values()), key=order.index)

    @property
    def results(self) -> dict[str, Result]:
        """The result of each sample that has one."""
        return {name: one.result for name, one in self.samples.items() if one.result}

    @property
    def families(self) -> dict[str, Family | None]:
        """Each sample's family, or None if it has no model. `control` works on these."""
        results = self.results
        return {n: results[n].family or None if n in results else None for n in self.samples}

    @property
    def fingerprint(self) -> str:
        """The same for the same samples with the same models."""
        return cohort_fingerprint(self.families)

    @cached_property
    def differences(self) -> list[Difference]:
        """The forced differences, the greatest first."""
        return forced_differences(self.samples.values())

    @cached_property
    def joint_edges(self) -> dict[str, set[Edge]]:
        """The edges of each sample's joint model."""
        models = self.joint.models if self.joint else {}
        return {name: {e for gate in models[name] for e in edges_of(gate)} for name in models}

    @cached_property
    def edges(self) -> list[Edge]:
        """The edges of some sample's lean models or joint model."""
        used = {e for one in self.samples.values() for e, share in one.shares.items() if share}
        return sorted(used.union(*self.joint_edges.values()))

    @cached_property
    def group_of(self) -> dict[str, str]:
        """The group of each sample that has one."""
        return {name: group for group, names in self.groups.items() for name in names}

    def sample_figures(self) -> dict[str, dict[str, Any]]:
        """Each sample in plain values. After a joint fit, they describe its joint model."""
        found = {}
        for name, folder in folder_names(self.samples).items():
            own = self.samples[name].figures()
            if joint := self.joint:
                state = {"status": joint.status, "stopped": joint.stopped}
                own = state | figures(joint.models.get(name)) | {"separate": own}
            labels = {"folder": folder, "resumed": self.samples[name].resumed}
            found[name] = own | labels | {"group": self.group_of.get(name)}
        return found

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        summary: dict[str, Any] = {
            "status": self.status,
            "complete": self.complete,
            "stopped": self.stopped,
            "backend": self.fitter.solver().name,
            "joint": bool(self.joint),
            "samples": self.sample_figures(),
        }
        if self.joint:
            summary |= {key: plain(getattr(self.joint, key)) for key in ("error", "union", "size")}
        forced = [one.summary() for one in self.differences]
        return summary | {
            "edges": [self._edge_summary(edge) for edge in self.edges],
            "differences": forced if self.has_evidence else None,
            "groups": self.comparison and self.comparison.summary(),
            "notices": list(self.notices),
        }

    def to_frame(self, table: str = "samples") -> Any:
        """One of the tables that `save` writes, as a pandas frame.

        Args:
            table: `samples`, `shares`, `edges`, `differences`, `joint` or `groups`.
        """
        import pandas

        from logicfit.workflows.cohort.tables import table_of

        header, rows = table_of(self, table)
        return pandas.DataFrame(rows, columns=header)

    def save(self, folder: FilePath) -> list[Path]:
        """Write what `--out` does: a folder for each sample, the tables and the report."""
        from logicfit.workflows.cohort.saving import save_cohort

        return save_cohort(self, folder, samples=True)

    def report(self, path: FilePath | None = None) -> Any:
        """The HTML page with its figures, as a `Report`. With a path, it is also written."""
        from logicfit.workflows.cohort.page import cohort_report

        made = cohort_report(self)
        if path is not None:
            made.save(path)
        return made

    def __repr__(self) -> str:
        counts = Counter(sample.status for sample in self.samples.values())
        states = ", ".join(f"{number:,} {status}" for status, number in counts.items())
        return f"<Cohort of {len(self.samples):,} samples: {states}>"

    def _edge_summary(self, edge: Edge) -> dict[str, Any]:
        samples = self.samples.items()
        costs = {name: one.evidence[edge] for name, one in samples if edge in one.evidence}
        return {
            "edge": str(edge),
            "shares": {name: one.shares.get(edge) for name, one in samples},
            "without": {name: plain(cost.without) for name, cost in costs.items()},
            "with": {name: plain(cost.having) for name, cost in costs.items()},
        }

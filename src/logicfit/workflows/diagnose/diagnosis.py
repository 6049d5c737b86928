"""The result of `diagnose`, in memory and in a folder."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from pathlib import Path
from typing import Any

from logicfit.errors import InputError
from logicfit.formats.common.cells import as_text
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.sif import write_sif
from logicfit.values.model import Model
from logicfit.values.network import Edge, Network
from logicfit.workflows.diagnose.changes import Change, changed
from logicfit.workflows.diagnose.residuals import Disagreement, Misfit, Residual
from logicfit.workflows.diagnose.shuffles import Chance, Comparison
from logicfit.workflows.diagnose.split import ReadoutError
from logicfit.workflows.diagnose.verdict import unproved, verdict
from logicfit.workflows.learn.result import plain
from logicfit.workflows.questions.findings import Findings, figures

_NETWORKS = tuple(f"repair-{rank}.sif" for rank in range(1, 11))
_TABLES = {
    "readouts": ReadoutError._fields,
    "residuals": Residual._fields,
    "misfits": Misfit._fields,
    "outliers": Residual._fields,
    "replicates": Disagreement._fields,
}


@dataclass(frozen=True)
class Repair:
    """One change to the network that lowers its optimum.

    Attributes:
        kind: `add` or `flip`.
        edge: The edge as it is after the repair.
        best: The proved optimum of the repaired network, with its error, size and mse.
        gain: How much lower its error is. Under a penalty, that is the error with its penalty.
        ties: The other added edges into the same node that gain as much, and are not listed.
        beats_chance: Whether it gains more than any trial of `Chance`. None if that is unknown.
    """

    kind: str
    edge: Edge
    best: Model
    gain: int | Decimal
    ties: tuple[Edge, ...]
    beats_chance: bool | None


@dataclass(frozen=True, kw_only=True)
class Diagnosis(Findings):
    """Why the best model fits as it does. The tables are empty if no model was found.

    Attributes:
        network: The user's network.
        misfits: The conditions that a model fitted to one readout alone still gets wrong.
        replicates: Those that disagree.
        shuffled_data: None if no shuffles were asked for, as is `shuffled_networks`.
        repairs: Best first.
        considered_repairs: How many changes the repairs were chosen from.
        open_repairs: How many of those were neither solved nor ruled out. With 0, the ranking is
            proved. None if the search for repairs did not begin.
        chance: None without repairs or without shuffles.
        seconds: The time that each stage took.
    """

    FILES = ("diagnosis.json", "repairs.csv", *(f"{name}.csv" for name in _TABLES), *_NETWORKS)
    COLUMNS = (
        *("kind", "edge", "source", "sign", "target"),
        *("error", "size", "mse", "gain", "beats_chance"),
    )

    network: Network = field(repr=False)
    readouts: Sequence[ReadoutError] = ()
    misfits: Sequence[Misfit] = field(default=(), repr=False)
    residuals: Sequence[Residual] = field(default=(), repr=False)
    replicates: Sequence[Disagreement] = field(default=(), repr=False)
    shuffled_data: Comparison | None = None
    shuffled_networks: Comparison | None = None
    repairs: Sequence[Repair] = ()
    considered_repairs: int = 0
    open_repairs: int | None = None
    chance: Chance | None = None
    seconds: Mapping[str, float] = field(default_factory=dict)

    @property
    def outliers(self) -> list[Residual]:
        """The observations that are likely outliers."""
        return [one for one in self.residuals if one.outlier]

    @property
    def constant_mse(self) -> float | None:
        """The mse of predicting each readout by its mean."""
        total = sum(one.observations * (one.constant_mse or 0) for one in self.readouts)
        return total / len(self.residuals) if self.residuals else None

    @property
    def verdict(self) -> list[str]:
        """What the diagnosis comes to, in sentences."""
        return list(verdict(self))

    @property
    def unproved(self) -> list[str]:
        """What a stop left open, in sentences."""
        return list(unproved(self))

    def repaired(self, *repairs: Repair) -> Network:
        """The user's network after these repairs, or else after the best one."""
        chosen = repairs or self.repairs[:1]
        return changed(self.network, (Change(one.kind, one.edge) for one in chosen))

    def rows(self) -> list[dict[str, Any]]:
        return [
            {
                "kind": one.kind,
                "edge": str(one.edge),
                **one.edge._asdict(),
                **figures(one.best),
                "gain": plain(one.gain),
                "ties": list(map(str, one.ties)),
                "beats_chance": one.beats_chance,
            }
            for one in self.repairs
        ]

    def summary(self) -> dict[str, Any]:
        tests = "shuffled_data", "shuffled_networks", "chance"
        return super().summary() | {
            "verdict": self.verdict,
            "unproved": self.unproved,
            "constant_mse": self.constant_mse,
            **{name: (test := getattr(self, name)) and _plain(test) for name in tests},
            **{name: self._table(name) for name in _TABLES if name != "residuals"},
            "repairs": self.rows(),
            "considered_repairs": self.considered_repairs,
            "open_repairs": self.open_repairs,
            "seconds": dict(self.seconds),
        }

    def to_frame(self, table: str = "repairs") -> Any:
        """One table as a pandas frame.

        Args:
            table: `repairs`, `readouts`, `residuals`, `misfits`, `outliers` or `replicates`.
        """
        if table == "repairs":
            return super().to_frame()
        if table not in _TABLES:
            raise InputError(f"table must be one of repairs, {', '.join(_TABLES)}, not {table!r}")
        import pandas

        return pandas.DataFrame(self._table(table), columns=list(_TABLES[table]))

    def save(self, folder: FilePath) -> list[Path]:
        return [path for path in super().save(folder) if path.exists()]

    def _write(self, paths: Sequence[Path]) -> None:
        super()._write(paths)
        folder = paths[0].parent
        for name, columns in _TABLES.items():
            write_rows(columns, map(_cells, self._table(name)), folder / f"{name}.csv")
        for name, repair in zip(_NETWORKS, self.repairs, strict=False):
            # SIF cannot hold every name, and that must not cost the user the other files.
            with suppress(InputError):
                write_sif(self.repaired(repair), folder / name)

    def _table(self, name: str) -> list[dict[str, Any]]:
        return list(map(_plain, getattr(self, name)))


def _plain(row: Any) -> dict[str, Any]:
    return {k: plain(v) if isinstance(v, Decimal) else v for k, v in row._asdict().items()}


def _cells(row: Mapping[str, Any]) -> list[Any]:
    return [as_text(cell) if isinstance(cell, str) else cell for cell in row.values()]

"""Clearing away the files that were computed from a result, when a new one takes its place."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from pathlib import Path

from logicfit.formats.common.batch import Batch
from logicfit.formats.common.ledger import LEDGER, Entry, read_ledger, saved_result

# What later commands wrote before there were ledgers.
_UNRECORDED = (
    *("report.html", "predictions.csv", "designs.csv", "designs.json", "strategies.csv"),
    *("stats-strategies.csv", "strategies.json", "crossval.csv", "bootstrap.csv"),
)
_UNRECORDED_FIGURES = (
    *("network", "best", "fit", "sizes", "prior", "gates", "behaviors", "design", "control"),
    *("crossval", "bootstrap"),
)


def discard_stale(batch: Batch, folder: Path, valid: Collection[str], inputs: list[Path]) -> None:
    """Add to a batch what the result in a folder leaves behind.

    A file is deleted only if logicfit named it, computed it from that result, and finds it
    unchanged. Any other that would be taken for a part of the new result is set aside.

    Args:
        valid: The fingerprints of sources that are the same for the new result.
        inputs: The files that the new result was learned from. They stay where they are.
    """
    if old := saved_result(folder):
        for path, entry in _stale(folder, set(old.get("fingerprints", {}).values()), valid):
            if path.exists() and not any(p.exists() and p.samefile(path) for p in inputs):
                batch.discard(path, entry)


def _stale(
    folder: Path, old: set[str], valid: Collection[str]
) -> Iterator[tuple[Path, Entry | None]]:
    ledger = read_ledger(folder)
    for name, entry in ledger.items():
        if entry.source and entry.source not in valid:
            yield folder / name, entry if entry.source in old else None
    for depth in "*", "*/*":
        for inner in (path.parent for path in folder.glob(f"{depth}/{LEDGER}")):
            if inner == inner.resolve() and not _in_another_result(inner, folder):
                for name, entry in read_ledger(inner).items():
                    if entry.source in old and entry.source not in valid:
                        yield inner / name, entry
    if "result.json" not in ledger:
        yield from ((folder / name, None) for name in _UNRECORDED if name not in ledger)
        for inner in (path.parent for path in folder.glob("*/sizes.svg")):
            if not (read_ledger(inner) or _in_another_result(inner, folder)):
                yield from ((inner / f"{name}.svg", None) for name in _UNRECORDED_FIGURES)


def _in_another_result(inner: Path, folder: Path) -> bool:
    return any((path / "result.json").exists() for path in {inner, inner.parent} - {folder})

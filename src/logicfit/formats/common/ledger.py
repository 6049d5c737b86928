"""The ledger of a folder, `.logicfit.json`: the files that logicfit wrote there, with their hashes.

It is how logicfit tells its own files from the user's, and which result each was computed from.
"""

from __future__ import annotations

import hashlib
import json
from pathlib import Path
from typing import Any, NamedTuple

LEDGER = ".logicfit.json"
RESULT_FILES = ("result.json", "networks.csv", "stats-networks.csv", "setup.json")


class Entry(NamedTuple):
    """One file as it was written.

    Attributes:
        source: The fingerprint of what it was computed from. None if no result can outdate it.
        named: Whether the user chose its name, which makes it theirs to keep.
    """

    sha256: str
    source: str | None = None
    named: bool = False


def read_ledger(folder: Path) -> dict[str, Entry]:
    """The entries of the files that are still there. A missing or damaged ledger has none."""
    try:
        stored = json.loads((folder / LEDGER).read_bytes())
        return {p.name: Entry(**stored[p.name]) for p in folder.iterdir() if p.name in stored}
    except (OSError, ValueError, TypeError):
        return {}


def ledger_text(entries: dict[str, Entry]) -> str:
    return json.dumps({name: entries[name]._asdict() for name in sorted(entries)}, indent=1) + "\n"


def file_hash(path: Path) -> str | None:
    """The SHA-256 of a file. None where there is no regular file."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def saved_result(folder: Path) -> dict[str, Any]:
    """The content of a folder's result.json. Empty unless it is one that logicfit wrote."""
    try:
        content = json.loads((folder / "result.json").read_bytes())
    except (OSError, ValueError):
        return {}
    ours = isinstance(content, dict) and {"logicfit", "format"} <= content.keys()
    return content if ours else {}

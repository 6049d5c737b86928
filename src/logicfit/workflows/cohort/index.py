"""A cohort's folder: its summary, and a folder with an ordinary result for each sample."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from unicodedata import normalize

from logicfit.errors import InputError
from logicfit.family.family import Family
from logicfit.values.digests import digest

SUMMARY = "cohort.json"
EDGE_COSTS = "edge-costs.json"
JOINT_MODEL = "joint-model.csv"

_LONGEST = 40
_RESERVED_ON_WINDOWS = re.compile(r"con|prn|aux|nul|(com|lpt)\d", re.IGNORECASE)


def folder_names(names: Iterable[str]) -> dict[str, str]:
    """A folder's name for each sample: its own, if that is safe and distinct on every system.

    Otherwise it is the name's letters and digits, followed by a hash of the whole name.
    """
    keys = {name: normalize("NFKC", name).casefold() for name in names}
    uses = Counter(keys.values())
    folders = {}
    for name, key in keys.items():
        safe = re.sub(r"[^\w-]+", "_", name).strip("_-")[:_LONGEST]
        usable = safe and safe == name and not _RESERVED_ON_WINDOWS.fullmatch(name)
        hashed = f"{safe or 'sample'}-{digest(name)[1:9]}"
        folders[name] = name if usable and uses[key] == 1 else hashed
    return folders


def sample_folders(folder: Path) -> dict[str, Path | None] | None:
    """The folder of each sample of a saved cohort, or None if this is not a cohort's folder.

    A sample that the last run has no model for gets None, since its folder may hold an older one.
    """
    path = folder if folder.name == SUMMARY else folder / SUMMARY
    if not path.is_file():
        return None
    try:
        samples = json.loads(path.read_bytes())["samples"]
        fitted = {name for name, own in samples.items() if own.get("separate", own)["models"]}
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InputError(f"{path} is not as `logicfit cohort` wrote it. Run that again") from None
    folders = folder_names(samples)
    return {name: path.with_name(folders[name]) if name in fitted else None for name in samples}


def cohort_fingerprint(families: Mapping[str, Family | None]) -> str:
    """The same for the same samples with the same models."""
    return digest(sorted((name, family.fingerprint) for name, family in families.items() if family))

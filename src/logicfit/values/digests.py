"""Short names for large things, by which files show what they were made from."""

import hashlib
from collections.abc import Mapping

ReadFiles = Mapping[str, Mapping[str, str]]
"""The "name" and the "sha256" of each file that a result was learned from, by the file's role."""


def digest(*parts: object) -> str:
    """A hash of values whose `repr` is the same in every run. It never reads as a number."""
    return "x" + hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

"""Saying once what holds for many samples."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from logicfit.messages import listing


def merged_notices(notices: Mapping[str, Iterable[str]]) -> list[str]:
    """Each distinct notice, after the names of its samples unless it holds for all."""
    samples: dict[str, list[str]] = {}
    for name, own in notices.items():
        for notice in own:
            samples.setdefault(notice, []).append(name)
    return [
        notice if len(names) == len(notices) else f"{listing(names, 5)}: {notice}"
        for notice, names in samples.items()
    ]

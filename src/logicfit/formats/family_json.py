"""A family in result.json: one model of each group or, if it is not whole groups, every model.

A model is stored as a hexadecimal number, whose bit i says whether it has gate i of `gates`.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from decimal import Decimal
from functools import reduce
from itertools import chain, islice
from operator import or_
from pathlib import Path
from typing import Any

from logicfit.errors import CheckError, InputError
from logicfit.family.buckets import Bucket, sizer
from logicfit.family.family import Family
from logicfit.family.groups import Groups
from logicfit.formats.caspo import read_networks
from logicfit.problem.checking import score
from logicfit.problem.problem import Problem
from logicfit.values.bits import members
from logicfit.values.labels import label, parse_label
from logicfit.values.model import Gate

Representatives = Mapping[int, Mapping[int, int]]
"""One model of each group, with the group's number of models of each size."""

_RESCORED = 10_000
"""About how many rows of a list in format 1 are simulated again. A million would take minutes."""


def family_record(family: Family, representatives: Representatives) -> dict[str, Any]:
    """What `stored_buckets` needs besides the problem."""
    listed = [
        (bucket, list(chain.from_iterable(bucket.batches())))
        for bucket in family.buckets
        if not (representatives and callable(bucket.source))
    ]
    used = reduce(or_, chain(representatives, *(selections for _, selections in listed)), 0)
    gates = [family.candidates[at] for at in members(used)]
    renumber = _renumbering(family.candidates, gates)
    return {
        "gates": list(map(label, gates)),
        "most": max((bucket.diagram_size for bucket in family.buckets), default=0),
        "groups": [f"{renumber(selection):x}" for selection in representatives],
        "counts": [sorted(counts.items()) for counts in representatives.values()],
        "listed": [
            [b.error, b.mse, b.size, b.units, " ".join(f"{renumber(s):x}" for s in selections)]
            for b, selections in listed
        ],
    }


def stored_buckets(
    content: Mapping[str, Any], problem: Problem, folder: Path, first: int | None = None
) -> tuple[list[Bucket], Representatives]:
    """The family's buckets, and the representatives of its groups.

    Args:
        first: How many models are wanted. The buckets may then hold only those.
    """
    stored, groups = content["family"], Groups(problem, content["family"]["most"])
    renumber = _renumbering(list(map(parse_label, stored["gates"])), problem.candidates)
    representatives = [renumber(int(digits, 16)) for digits in stored["groups"]]
    if content["format"] == 1:
        if stored["listed"]:
            return list(_rescored(folder / "networks.csv", stored["listed"], problem, first)), {}
        for selection in representatives:
            groups.expand(selection)
        return groups.buckets(), groups.representatives
    for selection, counts in zip(representatives, stored["counts"], strict=True):
        groups.restore(selection, dict(counts))
    listed, left = [], content["models"] if first is None or representatives else first
    for error, mse, size, units, models in stored["listed"]:
        if some := [renumber(int(digits, 16)) for digits in models.split(" ", left)[:left]]:
            listed.append(Bucket(_number(error), mse, _number(size), len(some), some, units=units))
            left -= len(some)
    if not representatives:
        return listed, {}
    for bucket in listed:
        for selection in chain.from_iterable(bucket.batches()):
            groups.add(selection)
    return groups.buckets(), groups.representatives


def _number(stored: int | str) -> int | Decimal:
    """An error or a size. Those that are Decimals are stored as text."""
    return Decimal(stored) if isinstance(stored, str) else stored


def _rescored(
    path: Path, scores: Sequence[Sequence[Any]], problem: Problem, first: int | None
) -> Iterator[Bucket]:
    """Format 1 kept a list's models in networks.csv alone, and stored no fingerprint of them."""
    gates, rows = read_networks(path)
    renumber = _renumbering(gates, problem.candidates)
    rows, size_of = islice(rows, first), sizer(problem.candidates)
    step = 1 + sum(models for *_, models in scores) // _RESCORED
    changed = InputError(
        f"{path} has been changed: its rows are not the models that result.json scored."
        " Learn again or, to use the rows as they are, give this file in place of the folder"
    )
    for text, mse, size, models in scores:
        own = list(islice(rows, models))
        some = [renumber(row.selection) for row in own]
        if not some and first:
            break
        error = Decimal(text) if problem.settings.discretization == "exact" else int(text)
        if len(set(some)) < (len(some) if first else models):
            raise changed
        if len({row.mse for row in own}) > 1 or set(map(size_of, some)) != {size}:
            raise changed
        for selection in {*some[::step], some[-1]}:
            if _scores(problem, selection) != (error, size):
                raise changed
        yield Bucket(error, mse, size, len(some), some)
    if next(rows, None) is not None:
        raise changed


def _scores(problem: Problem, selection: int) -> tuple[int | Decimal, int | Decimal] | None:
    """The error and size of a selection. None if it is not a model."""
    try:
        return score(problem, selection)[:2]
    except CheckError:
        return None


def _renumbering(old: Sequence[Gate], new: Sequence[Gate]) -> Callable[[int], int]:
    """A function that turns a selection of the old gates into the same one of the new."""
    if tuple(old) == tuple(new):
        return int
    places = {gate: at for at, gate in enumerate(new)}
    moved = {at: places[gate] for at, gate in enumerate(old) if gate in places}
    return lambda selection: sum([1 << moved[at] for at in members(selection)])

"""Cues that a user gives by name, to simulate one condition."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping

from logicfit.errors import InputError
from logicfit.messages import listing, nearest
from logicfit.values.dataset import Setup
from logicfit.values.treatments import Clamps


def named_clamps(
    stimuli: Iterable[str],
    inhibitors: Iterable[str],
    treatments: Iterable[str],
    setup: Setup | None,
    nodes: Collection[str],
) -> Clamps[int]:
    """What these cues do. Each list may also be one name, or a mapping from names to 0 or 1.

    Any of `nodes`, and any node of the setup, can be stimulated or inhibited.

    Raises:
        InputError: A name is unknown.
    """
    setup = setup or Setup((), (), ())
    stimulated, inhibited, treated = map(_applied, (stimuli, inhibitors, treatments))
    offered = {treatment.name: treatment for treatment in setup.treatments}
    known = {*nodes, *setup.nodes}
    for name in *stimulated, *inhibited:
        if name not in known:
            raise InputError(f"there is no node {name}{_advice(str(name), known, offered)}")
    for name in treated:
        if name not in offered:
            raise InputError(
                f"there is no treatment {name}: there are {listing(offered) or 'none'}"
            )
    used = tuple(offered[name] for name in treated)
    chosen = Setup(tuple(stimulated), tuple(inhibited), (), treatments=used)
    return chosen.clamps([*stimulated.values(), *inhibited.values(), *treated.values()])


def _applied(names: Iterable[str]) -> dict[str, int]:
    if isinstance(names, Mapping):
        for name, on in names.items():
            if on not in (0, 1):
                raise InputError(f"{name} is {on!r}, not 1 (applied) or 0 (not applied)")
        return {name: int(on) for name, on in names.items()}
    return dict.fromkeys([names] if isinstance(names, str) else names, 1)


def _advice(name: str, nodes: Collection[str], treatments: Collection[str]) -> str:
    if name in treatments:
        return f". It is a treatment: write treatments=[{name!r}]"
    if (target := name.removesuffix("i")) in nodes:
        return f". To inhibit {target}, write inhibitors=[{target!r}]"
    return nearest(name, nodes)

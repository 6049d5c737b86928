"""Numbers, gates and conditions as a reader would say them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Gate
from logicfit.values.network import Edge
from logicfit.values.treatments import EFFECTS, Treatment


def number(value: float | Decimal) -> str:
    """In full, unless it would not fit a line."""
    if isinstance(value, int):
        return f"{value:,}" if value < 10**15 else f"{Decimal(value):.2e}"
    return f"{value:,.6g}"


def written(value: Decimal) -> str:
    """A number that the user gave, with no exponent and no needless zeros."""
    return f"{value.normalize():f}"


def rule(gate: Gate) -> str:
    """Such as `STAT3 ← IL6 AND NOT p38`."""
    return f"{gate.target} ← {gate.formula}"


def chain(edges: Sequence[Edge]) -> str:
    """Such as `AKT ⊣ TSC2 ⊣ mTOR → S6K`."""
    return edges[0].source + "".join(f" {'→' if sign > 0 else '⊣'} {to}" for _, sign, to in edges)


def cue_names(setup: Setup) -> list[str]:
    """A name for each of the setup's cues. A treatment has its own."""
    inhibitors = (f"{name} inhibitor" for name in setup.inhibitors)
    return [*setup.stimuli, *inhibitors, *(one.name for one in setup.treatments)]


def applied(setup: Setup, condition: Condition) -> str:
    """Such as `EGF + MEK inhibitor`."""
    names = (name for name, on in zip(cue_names(setup), condition, strict=True) if on)
    return " + ".join(names) or "untreated"


def effects(treatment: Treatment) -> str:
    """Such as `inhibits MEK1, MEK2`."""
    targets = ((effect, getattr(treatment, effect)) for effect in EFFECTS)
    return "; ".join(f"{effect} {', '.join(nodes)}" for effect, nodes in targets if nodes)


def node_roles(node: str, setup: Setup) -> str:
    """Such as `inhibited by Trametinib, readout`."""
    words = ["stimulus"] * (node in setup.stimuli) + ["inhibited"] * (node in setup.inhibitors)
    for effect in EFFECTS:
        if names := [one.name for one in setup.treatments if node in getattr(one, effect)]:
            done = effect.removesuffix("s").removesuffix("e") + "ed"
            words.append(f"{done} by {' and by '.join(names)}")
    return ", ".join(words + ["readout"] * (node in setup.readouts)) or "not measured"


def always_off(node: str, setup: Setup) -> str:
    """What follows for a node from having no rule."""
    return f"no rule, so always off{' unless activated' if node in setup.activated else ''}"

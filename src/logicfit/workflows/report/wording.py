"""Numbers, gates and conditions as a reader would say them."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from logicfit.values.dataset import Condition, Setup
from logicfit.values.model import Gate
from logicfit.values.network import Edge


def percent(share: float) -> str:
    """A share that is never rounded to all or to none."""
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{share:.0%}"


def number(value: float | Decimal) -> str:
    """In full, unless it would not fit a line."""
    if isinstance(value, int):
        return f"{value:,}" if value < 10**15 else f"{Decimal(value):.2e}"
    return f"{value:,.6g}"


def term(gate: Gate) -> str:
    return " AND ".join(name if sign > 0 else f"NOT {name}" for name, sign in gate.inputs)


def rule(gate: Gate) -> str:
    return f"{gate.target} ← {term(gate)}"


def chain(edges: Sequence[Edge]) -> str:
    """Such as `AKT ⊣ TSC2 ⊣ mTOR → S6K`."""
    return edges[0].source + "".join(f" {'→' if sign > 0 else '⊣'} {to}" for _, sign, to in edges)


def cue_names(setup: Setup) -> list[str]:
    return [*setup.stimuli, *(f"{name} inhibitor" for name in setup.inhibitors)]


def treatment(setup: Setup, condition: Condition) -> str:
    applied = (name for name, on in zip(cue_names(setup), condition, strict=True) if on)
    return " + ".join(applied) or "untreated"

"""How a model is drawn, in DOT and in the report alike: the colours of the paper's Figure 1.

The green leans to blue and the red to orange, which keeps them apart for colour-blind readers.
"""

from __future__ import annotations

from typing import NamedTuple

from logicfit.values.dataset import Setup


class Colours(NamedTuple):
    fill: str
    line: str


NODE_COLOURS = {
    "stimulus": Colours("#b7e8cf", "#00855f"),
    "inhibitor": Colours("#f9b49a", "#c8401a"),
    "readout": Colours("#bcd9f7", "#1f66ad"),
    "hidden": Colours("#ffffff", "#66707a"),
}
EDGE_COLOURS = {1: "#00855f", -1: "#d5451b"}


def roles(node: str, setup: Setup) -> list[str]:
    """The keys of `NODE_COLOURS` that apply to a node. An inhibited node may be a readout too."""
    groups = {
        "stimulus": (*setup.stimulated, *setup.activated),
        "inhibitor": setup.inhibited,
        "readout": setup.readouts,
    }
    return [role for role, nodes in groups.items() if node in nodes] or ["hidden"]

"""One model as MaBoSS's two files: the network (.bnd) and the configuration (.cfg)."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from logicfit.formats.bnet import bnet_formula
from logicfit.values.model import Gate

RESERVED = re.compile(r"node|and|or|xor|not|true|false|log|exp", re.IGNORECASE)
"""The words that MaBoSS does not take for names."""

_SIMULATION = {"time_tick": 0.5, "max_time": 50, "sample_count": 1000, "discrete_time": 0}


def bnd_lines(rules: Mapping[str, Sequence[Gate] | None], comments: Iterable[str]) -> Iterator[str]:
    """Each node's rule. A node with None is an input, which keeps its initial value."""
    yield from (f"// {comment}" for comment in comments)
    for node, gates in rules.items():
        yield f"\nNode {node} {{"
        yield f"  logic = {node if gates is None else bnet_formula(gates)};"
        yield f"  rate_up = @logic ? $u_{node} : 0;"
        yield f"  rate_down = @logic ? 0 : $d_{node};\n}}"


def cfg_lines(nodes: Collection[str], shown: Collection[str]) -> Iterator[str]:
    """Untreated cells, with every rate 1. MaBoSS reports on the nodes that are `shown`."""
    yield "// Set an input's istate to 1 to apply it. The rates are not fitted to the data."
    for node in nodes:
        yield f"$u_{node} = 1;\n$d_{node} = 1;"
        yield f"{node}.istate = 0;\n{node}.is_internal = {int(node not in shown)};\n"
    yield from (f"{key} = {value};" for key, value in _SIMULATION.items())

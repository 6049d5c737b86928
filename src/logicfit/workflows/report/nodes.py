"""What the page tells of a node when the reader clicks it or searches for it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from logicfit.values.dataset import Setup
from logicfit.values.model import Gate
from logicfit.values.network import Network
from logicfit.workflows.report.network import bypassed
from logicfit.workflows.report.wording import node_roles, rule

_MOST_GATES = 30
_HEADINGS = "Gates that switch it on", "Gates that read it", "Gates whose edges pass through it"


def node_index(
    gates: Mapping[Gate, str], network: Network, setup: Setup, remarks: Mapping[str, str]
) -> list[dict[str, Any]]:
    """For each node in name order, its role and its gates, as the page's script reads them.

    Args:
        gates: The words to put beside each gate, such as its share. The first gates are listed.
        remarks: A further sentence about some of the nodes.
    """
    passed = {edge.source for paths in network.paths.values() for p in paths for edge in p[1:]}
    kept = {*network.nodes, *setup.nodes}
    lists: dict[str, list[list[Gate]]] = {node: [[], [], []] for node in kept | passed}
    for gate in gates:
        kinds = [gate.target], {one.node for one in gate.inputs}, bypassed(gate, network)
        for kind, nodes in enumerate(kinds):
            for node in nodes:
                lists[node][kind].append(gate)
    return [
        {
            "name": node,
            "role": node_roles(node, setup) if node in kept else "bypassed by compression",
            "remark": remarks.get(node, ""),
            "lists": [
                {
                    "heading": heading,
                    "gates": [[rule(gate), gates[gate]] for gate in some[:_MOST_GATES]],
                    "more": len(some[_MOST_GATES:]),
                }
                for heading, some in zip(_HEADINGS, lists[node], strict=True)
                if some
            ],
        }
        for node in sorted(lists, key=name_order)
    ]


def name_order(name: str) -> tuple[str, str]:
    """The key that sorts names as a reader would, whatever their case."""
    return name.casefold(), name

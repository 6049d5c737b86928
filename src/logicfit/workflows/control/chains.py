"""Presolve for `control`: along a chain, forcing any one node does the same.

A node is linked to the next if only that node reads it, and that node reads nothing else. No
minimal strategy forces two nodes of one chain, as the later overrides the earlier. So the search
needs only one node of each chain, and what it finds stands for every choice of the others.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from logicfit.values.model import Gate
from logicfit.workflows.control.circuits import real_node
from logicfit.workflows.control.ensemble import Ensemble, Fact, facts


def interchangeable(options: Iterable[Fact], samples: Iterable[Ensemble]) -> dict[Fact, list[Fact]]:
    """These forced values in sets that do the same in every model, each under its first member."""
    links = list(map(_links, samples))
    by_effect: dict[tuple[Fact, ...], list[Fact]] = {}
    for option in sorted(options):
        by_effect.setdefault(tuple(_effect(option, own) for own in links), []).append(option)
    return {same[0]: same for same in by_effect.values()}


def _effect(option: Fact, links: Mapping[str, tuple[str, int]]) -> Fact:
    """The value that forcing this gives to the end of its chain. A ring has no end."""
    node, sign = option
    passed = set()
    while node in links and node not in passed:
        passed.add(node)
        node, link_sign = links[node]
        sign *= link_sign
    return option if node in passed else (node, sign)


def _links(models: Ensemble) -> Mapping[str, tuple[str, int]]:
    """For each node that is linked to a next one, that node and the sign of the link."""
    rules: dict[str, list[Gate]] = {}
    readers: dict[str, list[Gate]] = {}
    for gate in models.having:
        rules.setdefault(gate.target, []).append(gate)
        for source, _ in gate.inputs:
            readers.setdefault(source, []).append(gate)
    if any(real_node(name) not in ("", name) for name in rules):
        # In a time course, forcing a node also acts through its copies at the earlier times.
        return {}
    goals = {node for one in models.scenarios for node, _ in facts(one.goals)}
    constrained = {node for one in models.scenarios for node, _ in facts(one.constraints)}
    links = {}
    for node, (gate, *others) in readers.items():
        target = gate.target
        if others or gate.inputs[1:] or rules[target][1:] or node in goals or target in constrained:
            continue
        # The link must be in every model in which the target's value matters.
        needed = [models.having[reader] for reader in readers.get(target, ())]
        needed += [models.all] * (target in goals)
        if all(some & ~models.having[gate] == 0 for some in needed):
            links[node] = target, gate.inputs[0].sign
    return links

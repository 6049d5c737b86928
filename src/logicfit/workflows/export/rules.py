"""A model as plain Boolean rules, for formats that know nothing of treatments or delays."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import pairwise

from logicfit.errors import InputError
from logicfit.formats.common.validation import valid_name
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input, Model, nodes_of


@dataclass
class Rules:
    """The nodes of a file.

    Attributes:
        gates: Each node's gates. None marks an input, and a node with no gates is 0.
        comments: What a reader must know about the nodes that were added, with `{}` for each of
            the names that follow the text.
    """

    gates: dict[str, list[Gate] | None]
    comments: list[tuple[str, ...]] = field(default_factory=list)

    def add(self, name: str) -> str:
        """Add an input with this name or, if that is taken, a like one. Give the name."""
        self.gates[name := _free(name, lambda other: other not in self.gates)] = None
        return name

    def define(self, node: str, *terms: Iterable[Input]) -> None:
        """Make a node the OR of some ANDs."""
        self.gates[node] = [Gate(node, tuple(sorted(term))) for term in terms]

    def renamed(self, names: Mapping[str, str]) -> dict[str, list[Gate] | None]:
        """The gates, with every name replaced."""
        return {
            names[node]: gates
            and [
                Gate(names[node], tuple(Input(names[source], sign) for source, sign in g.inputs))
                for g in gates
            ]
            for node, gates in self.gates.items()
        }


def rules_of(model: Model, setup: Setup | None) -> Rules:
    """The model's nodes and the setup's. Without a setup, a node with no gate is a stimulus."""
    undriven = nodes_of(model.gates) - set(model.rules)
    gates: dict[str, list[Gate] | None] = dict.fromkeys(
        setup.stimulated if setup else sorted(undriven)
    )
    for node in (
        *sorted({*undriven, *(setup.nodes if setup else ())} - set(model.rules)),
        *model.rules,
    ):
        gates.setdefault(valid_name(node), list(model.rules.get(node, ())))
    if not gates:
        raise InputError("the model has no gates, so without a setup there is no node to export")
    return Rules(gates)


def add_treatments(rules: Rules, setup: Setup) -> None:
    """Make each treatment an input, and write its effects into the rules of its targets."""
    switches = [(rules.add(treatment.name), treatment) for treatment in setup.treatments]
    for switch, _ in switches:
        rules.comments.append(("{} is 1 where that treatment is applied", switch))
    for node in setup.nodes:
        on = [Input(s, 1) for s, one in switches if node in (*one.stimulates, *one.activates)]
        off = [Input(s, -1) for s, one in switches if node in one.inhibits]
        if on or off:
            if node in setup.stimuli:
                on.append(Input(rules.add(f"{node}_applied"), 1))
                rules.comments.append(("{} is 1 where {} itself is applied", on[-1].source, node))
            terms = [*(gate.inputs for gate in rules.gates[node] or ()), *((one,) for one in on)]
            rules.define(node, *({*term, *off} for term in terms))


def add_memories(rules: Rules, model: Model) -> None:
    """Give each delayed input a memory node, so that synchronous updates replay the time course.

    Inputs with no delay act within one time of the data, which takes one update for each node on
    the longest path. A clock counts those updates, and only then may a memory change. Otherwise a
    memory would catch values that are still on their way.
    """
    length = _longest_path(rules.gates)
    clock = [*(rules.add(f"clock_{n}") for n in range(1, length)), rules.add("settled")]
    rules.define(clock[0], (Input(node, -1) for node in clock))
    for before, node in pairwise(clock):
        rules.define(node, [Input(before, 1)])
    nodes: dict[tuple[str, int], str] = {}
    for node, longest in model.memories.values():
        for delay in range(1, longest + 1):
            if (node, delay) not in nodes:
                nodes[node, delay] = memory = rules.add(f"{node}_memory_{delay}")
                earlier = Input(nodes.get((node, delay - 1), node), 1)
                rules.define(memory, [Input(memory, 1)], [earlier, Input(clock[-1], 1)])
                text = f"{{}} is 1 once {{}} has been on, at least {delay} of the times earlier"
                rules.comments.append((text, memory, node))
    sources = {source: nodes[parts] for source, parts in model.memories.items()}
    for node in model.rules:
        if gates := rules.gates[node]:
            rules.define(
                node, *([Input(sources.get(s, s), sign) for s, sign in g.inputs] for g in gates)
            )
    usage = "Set the inputs, start all other nodes at 0, and update synchronously"
    rules.comments += [(usage,), ("Each state with {} = 1 is the next time of the data", clock[-1])]


def file_names(nodes: Collection[str], suits: Callable[[str], bool]) -> dict[str, str]:
    """Each node's name in the file: its own where that suits, and else a like one that is free."""
    names = {node: node for node in nodes if suits(node)}
    taken = set(names)
    for node in sorted(set(nodes) - taken):
        stem = re.sub(r"[^A-Za-z0-9_]", "_", node)
        # No number at its end would help a name that does not start as one should.
        stem = stem if stem[0].isalpha() and suits(f"{stem}_2") else f"n_{stem}"
        names[node] = _free(stem, lambda name: name not in taken and suits(name))
        taken.add(names[node])
    return names


def _free(stem: str, usable: Callable[[str], bool]) -> str:
    name, number = stem, 1
    while not usable(name):
        name = f"{stem}_{(number := number + 1)}"
    return name


def _longest_path(gates: Mapping[str, Sequence[Gate] | None]) -> int:
    """The most updates that it takes for every node to have its value, where memories stay."""
    sources = {node: [s for g in some for s, _ in g.inputs] for node, some in gates.items() if some}
    depths: dict[str, int] = {}
    for node in TopologicalSorter(sources).static_order():
        depths[node] = 1 + max((depths[source] for source in sources.get(node, ())), default=-1)
    return max(depths.values())

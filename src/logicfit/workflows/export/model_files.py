"""One model in the formats that other tools read: SBML-qual, .bnet, SIF and DOT."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.validation import valid_name
from logicfit.formats.common.writing import atomic
from logicfit.formats.sif import AND_NODE, write_sif
from logicfit.values.colours import EDGE_COLOURS, NODE_COLOURS, roles
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input, Model
from logicfit.values.network import Edge, Network

MODEL_FORMATS = ("sbml", "bnet", "sif", "dot")

Rules = Mapping[str, Sequence[Gate] | None]
"""Each node's gates. None marks a stimulus, and a node with no gates is 0."""

_SYNONYMS = {"xml": "sbml", "sbml-qual": "sbml", "gv": "dot"}
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
# The words that readers of .bnet take for a constant, an operator or the header.
_RESERVED = re.compile(
    r"true|false|and|or|not|all|any|maj|(sum|time)(is|gt|lt)|targets|factors", re.IGNORECASE
)


def export_model(
    model: Model, path: FilePath, format: str | None = None, setup: Setup | None = None
) -> dict[str, str]:
    """Write a model, with no inhibitor applied, for another tool.

    A stimulus becomes an input, and any other node with no gate the constant 0. SIF can state
    neither: there, both are nodes that no edge enters, and the data says which are stimuli.

    Args:
        format: One of `MODEL_FORMATS`. By default, the path's suffix decides.
        setup: Says which nodes are stimuli, and adds the cues and readouts that the model does not
            use. Without it, every node with no gate is taken for a stimulus.

    Returns:
        For each name that the format cannot hold, the one written in its place. A .bnet file
        lists these in comments. SBML-qual and DOT keep every name.
    """
    chosen = (format or Path(path).suffix.removeprefix(".")).lower()
    chosen = _SYNONYMS.get(chosen, chosen)
    if chosen not in MODEL_FORMATS:
        cause = f"{format!r} is not a model format" if format else f"{path} does not name a format"
        raise InputError(f"{cause}: choose from {', '.join(MODEL_FORMATS)}")
    rules = _rules(model, setup)
    names = _names(list(rules), _suits_sif if chosen == "sif" else _is_identifier)
    renamed = {old: new for old, new in names.items() if old != new}
    if chosen == "sif":
        write_sif(_network(rules, names), path)
        return renamed
    if chosen == "sbml":
        from logicfit.formats.sbml import sbml

        lines = iter([sbml(rules, names)])
    else:
        lines = _bnet(rules, names) if chosen == "bnet" else _dot(rules, names, setup)
    with atomic(path) as file:
        file.writelines(f"{line}\n" for line in lines)
    return renamed if chosen == "bnet" else {}


def _rules(model: Model, setup: Setup | None) -> Rules:
    sources = {source for gate in model.gates for source, _ in gate.inputs}
    stimuli = setup.stimuli if setup else sorted(sources - set(model.rules))
    others = {*sources, *setup.inhibitors, *setup.readouts} if setup else sources
    rules: dict[str, Sequence[Gate] | None] = dict.fromkeys(stimuli)
    for node in (*sorted(others - set(model.rules)), *model.rules):
        rules.setdefault(node, model.rules.get(node, ()))
    if not rules:
        raise InputError("the model has no gates, so without a setup there is no node to export")
    return {valid_name(node): gates for node, gates in rules.items()}


def _is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(name)) and not _RESERVED.fullmatch(name)


def _suits_sif(name: str) -> bool:
    return not AND_NODE.fullmatch(name)


def _names(nodes: Sequence[str], suits: Callable[[str], bool]) -> dict[str, str]:
    """Each node's name in the file: its own where that suits, and else a like one that is free."""
    names = {node: node for node in nodes if suits(node)}
    taken = set(names)
    for node in sorted(set(nodes) - taken):
        stem = re.sub(r"[^A-Za-z0-9_]", "_", node)
        name = stem = stem if stem[0].isalpha() else f"n_{stem}"
        number = 1
        while name in taken or not suits(name):
            name = f"{stem}_{(number := number + 1)}"
        names[node] = name
        taken.add(name)
    return names


def _bnet(rules: Rules, names: Mapping[str, str]) -> Iterator[str]:
    yield "targets, factors"
    yield from (f"# {new} stands for {old}" for old, new in names.items() if old != new)
    for node, gates in rules.items():
        terms = []
        for gate in gates or ():
            term = " & ".join(str(Input(names[source], sign)) for source, sign in gate.inputs)
            terms.append(f"({term})" if len(gate.inputs) > 1 and len(gates or ()) > 1 else term)
        # A node that keeps its own value is this format's input.
        yield f"{names[node]}, {names[node] if gates is None else ' | '.join(terms) or 0}"


def _network(rules: Rules, names: Mapping[str, str]) -> Network:
    """The AND gates are not also edges here, for each edge would be read as a gate of its own."""
    gates = [
        Gate(names[gate.target], tuple(Input(names[source], sign) for source, sign in gate.inputs))
        for some in rules.values()
        for gate in some or ()
    ]
    used = {gate.target for gate in gates} | {i.source for gate in gates for i in gate.inputs}
    return Network(
        tuple(Edge(*gate.inputs[0], gate.target) for gate in gates if len(gate.inputs) == 1),
        tuple(set(names.values()) - used),
        tuple(gate for gate in gates if len(gate.inputs) > 1),
    )


def _dot(rules: Rules, names: Mapping[str, str], setup: Setup | None) -> Iterator[str]:
    yield "digraph model {"
    yield '  node [shape=box, style="rounded,filled", fontname=Helvetica];'
    for node, gates in rules.items():
        own = roles(node, setup) if setup else ["stimulus" if gates is None else "hidden"]
        # Graphviz reads both escapes and entities in a label.
        label = node.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        look = f'fillcolor="{NODE_COLOURS[own[-1]].fill}", color="{NODE_COLOURS[own[0]].line}"'
        if gates is not None and not gates:
            look += ', style="rounded,filled,dashed", xlabel="= 0"'
        yield f'  "{names[node]}" [label="{label}", {look}];'
    for number, gate in enumerate((g for some in rules.values() for g in some or ()), 1):
        end = target = f'"{names[gate.target]}"'
        if len(gate.inputs) > 1:
            end = f'"and {number}"'
            yield f'  {end} [label="", shape=point, width=0.12, fillcolor=black];'
            yield f'  {end} -> {target} [color="{EDGE_COLOURS[1]}"];'
        for source, sign in gate.inputs:
            head = "tee" if sign < 0 else "normal" if end == target else "none"
            yield f'  "{names[source]}" -> {end} [color="{EDGE_COLOURS[sign]}", arrowhead={head}];'
    yield "}"

"""One model in Graphviz's DOT language."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from logicfit.values.colours import EDGE_COLOURS, NODE_COLOURS, roles
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate
from logicfit.values.treatments import EFFECTS


def dot_lines(
    rules: Mapping[str, Sequence[Gate] | None],
    ids: Mapping[str, str],
    setup: Setup | None,
    caption: Sequence[str],
) -> Iterator[str]:
    """The graph of each node's gates. A node with None is a stimulus, and one with none is 0."""
    yield "digraph model {"
    if caption:
        text = "\\n".join(map(_text, caption))
        yield f'  graph [fontname=Helvetica, label="{text}"];'
    yield '  node [shape=box, style="rounded,filled", fontname=Helvetica];'
    for node, gates in rules.items():
        own = roles(node, setup) if setup else ["stimulus" if gates is None else "hidden"]
        look = f'fillcolor="{NODE_COLOURS[own[-1]].fill}", color="{NODE_COLOURS[own[0]].line}"'
        if gates is not None and not gates and not (setup and node in setup.activated):
            look += ', style="rounded,filled,dashed", xlabel="= 0"'
        yield f'  "{ids[node]}" [label="{_text(node)}", {look}];'
    for number, gate in enumerate((g for some in rules.values() for g in some or ()), 1):
        end = target = f'"{ids[gate.target]}"'
        if len(gate.inputs) > 1:
            end = f'"and {number}"'
            yield f'  {end} [label="", shape=point, width=0.12, fillcolor=black];'
            yield f'  {end} -> {target} [color="{EDGE_COLOURS[1]}"];'
        for one in gate.inputs:
            head = "tee" if one.sign < 0 else "normal" if end == target else "none"
            look = f'color="{EDGE_COLOURS[one.sign]}", arrowhead={head}'
            if one.delay:
                look += f', style=dashed, label=" delay {one.delay}", fontname=Helvetica'
            yield f'  "{ids[one.node]}" -> {end} [{look}];'
    for number, treatment in enumerate(setup.treatments if setup else (), 1):
        yield f'  "treatment {number}" [label="{_text(treatment.name)}", shape=plain, style=""];'
        for effect in EFFECTS:
            head = "tee" if effect == "inhibits" else "normal"
            for node in getattr(treatment, effect):
                yield f'  "treatment {number}" -> "{ids[node]}" [style=dotted, arrowhead={head}];'
    yield "}"


def _text(text: str) -> str:
    """Graphviz reads both escapes and entities in a label."""
    return text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")

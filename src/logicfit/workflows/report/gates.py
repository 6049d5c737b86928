"""The part of the page on a family's gates, edges and rules. Shares lead with the lean models."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping
from typing import NamedTuple, TypeVar

from logicfit.family.family import Family
from logicfit.messages import count, listing
from logicfit.values.dataset import Setup
from logicfit.values.model import Gate, Input, Model, formula
from logicfit.values.network import Edge, Network, edges_of
from logicfit.values.shares import percent
from logicfit.workflows.learn.result import Result
from logicfit.workflows.report.draft import Draft
from logicfit.workflows.report.family_charts import MOST_BARS, gates_figure
from logicfit.workflows.report.network import Look, network_figure
from logicfit.workflows.report.nodes import name_order, node_index
from logicfit.workflows.report.wording import always_off

MOST_EDGES = 600
"""A prior network with more edges than this is too dense to read, and is not drawn."""

_RARE, _EXTRA_INPUTS = 0.05, 80

Key = TypeVar("Key")


class Share(NamedTuple):
    """The share of the lean models that have a gate or an edge, and that of all models."""

    lean: float = 0
    whole: float = 0


class EdgeRow(NamedTuple):
    """A row of the table of edges. `slow` is the share of the lean models in which it is slow."""

    edge: Edge
    share: Share
    slow: float
    commonest: Gate | None


def add_gates(draft: Draft, result: Result) -> None:
    """Add the drawings of the network, the rules of the best model, and the tables of shares."""
    family, prior = result.family, result.problem.network
    best, setup = family[0], family.setup
    padded = family.lean.total < family.total
    found = "" if result.complete else " found"
    models = f"{'lean ' * padded}models{found}"
    shares = _shares(family, Family.frequencies)
    words = {
        gate: f"in {percent(share.lean)} of the {models}"
        + f", and {percent(share.whole)} of all" * padded
        for gate, share in shares.items()
    }
    edges = _edge_rows(family, shares, prior)
    rules = _rules(best, prior, setup)
    _add_family_network(draft, best, shares, words, prior, setup, models)
    name = best_name(result)
    _add_best_network(draft, best, prior, setup, name)
    if len(prior.edges) <= MOST_EDGES:
        _add_prior_network(draft, edges, prior, setup, f"model{found}")
    if open_gates := {gate: share for gate, share in shares.items() if share.whole < 1}:
        bars = {gate: share.lean for gate, share in open_gates.items()}
        others = {gate: share.whole for gate, share in open_gates.items() if padded}
        draft.figures["gates"] = gates_figure(
            "Gates that only some models have", bars, f"the {models}", others, draft.caveats
        )
    remarks = {
        node: f"In {name}, {f'{node} =' if node in best.rules else 'it has'} {rule}."
        for node, rule in rules.items()
    }
    draft.facts |= {
        "padded": padded,
        "shares": shares,
        "always": len(shares) - len(open_gates),
        "sometimes": len(open_gates),
        "most_bars": MOST_BARS,
        "edges": edges,
        "rules": {node: rules[node] for node in rules if node in best.rules},
        "off": [node for node in rules if node not in best.rules],
        "nodes": node_index(words, prior, setup, remarks),
    }


def best_name(result: Result) -> str:
    return "the best model" if result.status == "optimal" else "the best model found"


def _shares(family: Family, of: Callable[[Family], Mapping[Key, float]]) -> dict[Key, Share]:
    """The shares of all that some model has, the commonest first."""
    lean = of(family.lean)
    shares = {key: Share(lean[key], share) for key, share in of(family).items() if share}
    return dict(sorted(shares.items(), key=lambda pair: pair[1], reverse=True))


def _edge_rows(family: Family, gates: Collection[Gate], prior: Network) -> list[EdgeRow]:
    shares = _shares(family, Family.edge_frequencies)
    slow = family.lean.edge_frequencies(slow=True) if family.setup.times else {}
    commonest: dict[Edge, Gate] = {}
    for gate in gates:
        for edge in edges_of(gate):
            commonest.setdefault(edge, gate)
    return [
        EdgeRow(edge, shares.get(edge, Share()), slow.get(edge, 0), commonest.get(edge))
        for edge in dict.fromkeys([*shares, *prior.edges])
    ]


def _rules(best: Model, prior: Network, setup: Setup) -> dict[str, str]:
    """Each node that is no stimulus, in name order, with its rule or what follows from none."""
    nodes = sorted({*prior.nodes, *setup.nodes} - {*setup.stimulated}, key=name_order)
    return {n: formula(best.rules[n]) if n in best.rules else always_off(n, setup) for n in nodes}


def _without_rule(gates: Collection[Gate], prior: Network, setup: Setup) -> set[str]:
    return {*prior.nodes, *setup.nodes} - {*setup.stimulated, *(gate.target for gate in gates)}


def off_notes(model: Model, name: str) -> list[str]:
    """The sentence that names the nodes which a model reads although they have no rule."""
    off = model.always_off
    words = "has no rule, and is" if len(off) == 1 else "have no rule, and are"
    return [f"In {name}, {listing(off)} {words} always off."] if off else []


def _add_family_network(
    draft: Draft,
    best: Model,
    shares: Mapping[Gate, Share],
    words: Mapping[Gate, str],
    prior: Network,
    setup: Setup,
    models: str,
) -> None:
    """Draw the best model's gates, and as many of the commonest others as stay legible."""
    drawn, room = set(best.gates), _EXTRA_INPUTS
    for gate, share in shares.items():
        if gate not in drawn:
            room -= len(gate.inputs)
            if share.lean < _RARE or room < 0:
                break
            drawn.add(gate)
    notes = [*draft.caveats, *off_notes(best, "the best model")]
    if undrawn := [share.lean for gate, share in shares.items() if gate not in drawn]:
        most = f"each in at most {percent(max(undrawn))}" if any(undrawn) else "in none"
        notes.append(f"{count(len(undrawn), 'gate')} not drawn, {most} of the {models}.")
    key = Look(0.1, "10%"), Look(0.5, "50%"), Look(1, f"100% of the {models}")
    draft.figures["network"] = network_figure(
        "The family's network",
        {gate: Look(shares[gate].lean, words[gate]) for gate in drawn},
        prior,
        setup,
        key=key if any(share.lean < 1 for share in shares.values()) else [],
        off=_without_rule(shares, prior, setup),
        notes=notes,
    )


def _add_best_network(draft: Draft, best: Model, prior: Network, setup: Setup, name: str) -> None:
    draft.figures["best"] = network_figure(
        name.capitalize(),
        dict.fromkeys(best.gates, Look(1, f"in {name}")),
        prior,
        setup,
        off=_without_rule(best.gates, prior, setup),
        notes=[*draft.caveats, *off_notes(best, "this model")],
    )


def _add_prior_network(
    draft: Draft, edges: Collection[EdgeRow], prior: Network, setup: Setup, model: str
) -> None:
    used, unused = Look(0.6, f"in some {model}"), Look(0, f"in no {model}")
    looks = {
        Gate(edge.target, (Input(edge.source, edge.sign),)): used if share.whole else unused
        for edge, share, _, _ in edges
    }
    draft.figures["prior"] = network_figure(
        "The prior network", looks, prior, setup, key=[used, unused], notes=draft.caveats
    )

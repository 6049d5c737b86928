"""Random networks, setups and experimental conditions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import product
from math import comb
from random import Random

from logicfit.errors import InputError
from logicfit.messages import count
from logicfit.values.dataset import Condition, Setup
from logicfit.values.network import Edge, Network
from logicfit.values.treatments import Treatment

_INHIBITING = 0.18
"""The share of edges with sign -1."""

_MOST_CUES, _MOST_READOUTS = 20, 60
"""No experiment perturbs or measures a fixed share of a network cut from a database."""


def cascade(nodes: int, random: Random) -> tuple[Network, Setup]:
    """About 2.5 edges a node, each from one of the last 3/8 of the nodes, and some leading back."""
    cues = max(nodes // 8, 1)
    edges: dict[tuple[int, int], int] = {}
    for target in range(cues, nodes):
        earlier = range(max(target - max(3 * nodes // 8, 2), 0), target)
        inputs = min(random.choice((1, 2, 2, 3, 3, 4, 5)), len(earlier))
        edges |= {(source, target): _sign(random) for source in random.sample(earlier, inputs)}
    _add_feedback(edges, range(cues, nodes), 2 * nodes // 25, random)
    inner = range(cues, nodes)
    inhibitors, readouts = random.sample(inner, cues), random.sample(inner, 3 * len(inner) // 5)
    return _named(nodes, edges, range(cues), inhibitors, readouts)


def signalling(nodes: int, random: Random) -> tuple[Network, Setup]:
    """Receptors, kinases and effectors. 30 nodes have 56 edges, 7 + 7 cues and 12 readouts."""
    cues, feedback = max(7 * nodes // 30, 1), nodes // 15
    edges: dict[tuple[int, int], int] = {}
    # Each node feeds one of the next few, so that every stimulus has a path to the last nodes.
    effectors = nodes - max(nodes // 5, 1)
    for source in range(effectors):
        first = max(source + 1, cues)
        edges[source, random.randrange(first, min(first + cues, nodes))] = 1
    fed = {target for _, target in edges}
    for target in range(cues, nodes):
        if target not in fed:
            edges[random.randrange(min(target, effectors)), target] = 1
    inputs = [0] * nodes
    for _, target in edges:
        inputs[target] += 1
    # Crosstalk goes by preference to nodes that have some already, which makes a few hubs.
    targets = [target for _, target in edges]
    for _ in range(20 * nodes):
        target = random.choice(targets)
        source = random.randrange(max(min(target, effectors) - 2 * cues, 0), min(target, effectors))
        if len(edges) >= 56 * nodes // 30 - feedback:
            break
        if inputs[target] < 5 and (source, target) not in edges:
            edges[source, target] = _sign(random)
            inputs[target] += 1
            targets.append(target)
    _add_feedback(edges, range(cues, nodes), feedback, random)
    kinases = range(cues, effectors)
    measured = random.sample(kinases, max(2 * nodes // 5 - (nodes - effectors), 0))
    readouts = [*measured, *range(effectors, nodes)]
    return _named(nodes, edges, range(cues), random.sample(kinases, cues), readouts)


KINDS = {"cascade": cascade, "signalling": signalling}


def random_setup(network: Network, random: Random) -> Setup:
    """Stimulate the sources, measure the sinks and half of the rest, and inhibit a third of it."""
    links = [(source, target) for source, _, target in network.edges if source != target]
    sources, targets = {source for source, _ in links}, {target for _, target in links}
    if not sources - targets:
        raise InputError("every node has an input, so name the stimuli in a setup.json (--setup)")
    inner = sorted(sources & targets)
    inhibitors = random.sample(inner, -(-len(inner) // 3))
    readouts = [*random.sample(inner, len(inner) // 2), *targets - sources]

    def at_most(most: int, nodes: Iterable[str]) -> tuple[str, ...]:
        nodes = sorted(nodes)
        return tuple(sorted(random.sample(nodes, most)) if len(nodes) > most else nodes)

    cues = at_most(_MOST_CUES, sources - targets), at_most(_MOST_CUES, inhibitors)
    return Setup(*cues, at_most(_MOST_READOUTS, readouts))


def random_treatments(
    network: Network, setup: Setup, number: int, random: Random
) -> tuple[Treatment, ...]:
    """In turn, a drug that inhibits two nodes and a mutation that activates one."""
    stimuli = set(setup.stimulated)
    inner = sorted({edge.source for edge in network.edges} - stimuli)
    if number > len(inner):
        raise InputError(f"the network has room for at most {count(len(inner), 'treatment')}")
    return tuple(
        Treatment(f"mutation{at}", activates=(random.choice(inner),))
        if at % 2 == 0
        else Treatment(
            f"drug{at}", inhibits=tuple(sorted(random.sample(inner, min(2, len(inner)))))
        )
        for at in range(1, number + 1)
    )


def kinds_of_cue(setup: Setup) -> tuple[list[int], list[int]]:
    """The positions of the cues that stimulate, and of the others."""
    stimulating = [bool(cue.stimulates) for cue in setup.effects]
    return (
        [at for at, stimulates in enumerate(stimulating) if stimulates],
        [at for at, stimulates in enumerate(stimulating) if not stimulates],
    )


def pairwise_conditions(setup: Setup) -> list[Condition]:
    """One stimulus or none, by one other cue or none."""
    cues = len(setup.cues)
    pairs = product(*([-1, *some] for some in kinds_of_cue(setup)))
    return [tuple(int(cue in pair) for cue in range(cues)) for pair in pairs]


def random_conditions(setup: Setup, number: int, random: Random) -> list[Condition]:
    """Distinct conditions with up to two cues of each kind, or more where those are too few."""
    roles = kinds_of_cue(setup)
    if number > 1 << len(setup.cues):
        raise InputError(f"{len(setup.cues)} cues allow only {1 << len(setup.cues):,} conditions")
    most = 2
    while _choices(roles[0], most) * _choices(roles[1], most) < 2 * number and most < len(
        setup.cues
    ):
        most += 1
    chosen: set[frozenset[int]] = set()
    while len(chosen) < number:
        # A condition without a stimulus says little, so it comes up only on a second draw.
        counts = max(random.randint(0, most), random.randint(0, 1)), random.randint(0, most)
        picks = [random.sample(r, min(n, len(r))) for r, n in zip(roles, counts, strict=True)]
        chosen.add(frozenset(picks[0] + picks[1]))
    cues = range(len(setup.cues))
    return sorted((tuple(int(cue in some) for cue in cues) for some in chosen), reverse=True)


def _choices(cues: Sequence[int], most: int) -> int:
    return sum(comb(len(cues), size) for size in range(most + 1))


def _sign(random: Random) -> int:
    return -1 if random.random() < _INHIBITING else 1


def _add_feedback(
    edges: dict[tuple[int, int], int], inner: range, number: int, random: Random
) -> None:
    """Add edges that each close a cycle, from the end of a short walk to its start."""
    forward: dict[int, list[int]] = {}
    for source, target in edges:
        forward.setdefault(source, []).append(target)
    starts = [node for node in inner if node in forward]
    for start in random.sample(starts, min(number, len(starts))):
        end = start
        for _ in range(random.randint(1, 3)):
            end = random.choice(forward.get(end, [end]))
        edges[end, start] = random.choice((1, -1))


def _named(
    nodes: int, edges: dict[tuple[int, int], int], *roles: Sequence[int]
) -> tuple[Network, Setup]:
    names = [f"n{node:0{len(str(nodes - 1))}}" for node in range(nodes)]
    signed = tuple(Edge(names[s], sign, names[t]) for (s, t), sign in edges.items())
    setup = Setup(*(tuple(names[node] for node in sorted(role)) for role in roles))
    return Network(signed, tuple(names)), setup

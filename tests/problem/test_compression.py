import random
from itertools import pairwise
from math import prod

import pytest

from logicfit import Edge, Gate, Input, InputError, Network, Setup, read_inputs
from logicfit.problem.candidates import candidates
from logicfit.problem.compression import compress
from logicfit.problem.contraction import MAX_PATHS

SETUP = Setup(("s", "t"), (), ("r",))


def edges(text):
    """`a>b` activates and `a|b` inhibits."""
    return tuple(sorted(Edge(w[0], 1 if w[1] == ">" else -1, w[2]) for w in text.split()))


def gate(target, inputs):
    return Gate(target, tuple(Input(w[-1], -1 if w[0] == "!" else 1) for w in inputs.split()))


def random_case(seed):
    """A network with cycles, self-loops, two-signed edges, twins and declared gates."""
    rng = random.Random(seed)
    nodes = [f"n{i}" for i in range(rng.randint(4, 12))]
    found = {
        Edge(rng.choice(nodes), rng.choice((1, -1)), rng.choice(nodes))
        for _ in range(rng.randint(len(nodes), 2 * len(nodes)))
    }
    ring = rng.sample(nodes, rng.randint(2, 4))
    found |= {Edge(a, 1, b) for a, b in pairwise([*ring, ring[0]])}
    found |= {Edge(a, -s, b) for a, s, b in sorted(found) if rng.random() < 0.1}
    twins = {node: f"{node}twin" for node in rng.sample(nodes, rng.randint(0, 3))}
    found |= {Edge(twins.get(a, a), s, twins.get(b, b)) for a, s, b in found}
    gates = []
    for target in nodes:
        inputs = {a: Input(a, s) for a, s, b in sorted(found) if b == target != a}
        if len(inputs) > 1:
            chosen = rng.sample(sorted(inputs.values()), rng.randint(2, len(inputs)))
            gates.append(Gate(target, tuple(sorted(chosen))))
    setup = Setup((nodes[0],), tuple(nodes[1 : rng.randint(1, 2)]), tuple(nodes[-2:]))
    return Network(tuple(found), tuple(nodes), tuple(gates)), setup


def renamed(network, names):
    return Network(
        tuple(Edge(names[a], s, names[b]) for a, s, b in network.edges),
        tuple(names[node] for node in network.nodes),
        tuple(
            Gate(names[target], tuple(sorted(Input(names[n], s) for n, s in inputs)))
            for target, inputs in network.gates
        ),
    )


@pytest.mark.parametrize("method", ["structural", "caspo"])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("s|a a|b b>r", "s>r"),
        ("s>a t|a a|r", "s|r t>r"),
        ("s>a s|a a>r", "s>r s|r"),
        ("s>r a>r s>b", "s>r"),
        ("s>r r>a a|r", "s>r r>a a|r"),
        ("s>a t>a a>r a>t", "s>a t>a a>r a>t"),
    ],
)
def test_relays_are_joined_and_dead_ends_dropped(method, before, after):
    assert compress(Network(edges(before)), SETUP, method).edges == edges(after)


def test_cues_and_readouts_stay_without_any_edge():
    assert compress(Network(edges("s>a b>r t>c")), SETUP, "structural").nodes == ("r", "s", "t")


def test_none_keeps_every_node_and_other_words_are_refused():
    network = Network(edges("s>a a>r"))
    assert compress(network, SETUP, "none") is network
    with pytest.raises(InputError, match="structural, caspo or none"):
        compress(network, SETUP, "all")


def test_caspo_makes_one_pass_where_structural_goes_on():
    network = Network(edges("s>a t>a a>r a>z"))
    assert compress(network, SETUP, "caspo").edges == edges("s>a t>a a>r")
    assert compress(network, SETUP, "structural").edges == edges("s>r t>r")


def test_a_ring_that_nothing_feeds_goes_whole():
    network = Network(edges("a>b b>c c>a a>r b>r c>r s>r"))
    assert compress(network, SETUP, "structural").edges == edges("s>r")


@pytest.mark.parametrize(
    ("before", "declared", "expected"),
    [
        ("s|a a>r t>r", gate("r", "a t"), [gate("r", "!s t")]),
        ("s>a t|a a>r", gate("a", "s !t"), [gate("r", "s !t")]),
        ("s>a t>a a|r", gate("a", "s t"), []),
        ("a>r s>r t>r", gate("r", "a s t"), [gate("r", "s t")]),
        ("s|a a>r s>r", gate("r", "a s"), []),
    ],
)
def test_declared_gates_follow_their_inputs(before, declared, expected):
    network = Network(edges(before), gates=(declared,))
    assert list(compress(network, SETUP, "structural").gates) == expected


def test_structural_depends_on_no_name():
    for seed in range(1000):
        network, setup = random_case(seed)
        shuffled = random.Random(seed).sample(network.nodes, len(network.nodes))
        names = dict(zip(network.nodes, shuffled, strict=True))
        roles = (setup.stimuli, setup.inhibitors, setup.readouts)
        other = Setup(*(tuple(map(names.get, role)) for role in roles))
        expected = renamed(compress(network, setup, "structural"), names)
        assert compress(renamed(network, names), other, "structural") == expected, seed


def test_structural_leaves_no_node_that_a_rule_removes():
    for seed in range(1000):
        network, setup = random_case(seed)
        result = compress(network, setup, "structural")
        for node in set(result.nodes) - {*setup.cues, *setup.readouts}:
            up = {a for a, _, b in result.edges if b == node}
            down = {b for a, _, b in result.edges if a == node}
            assert up and down, seed
            assert (len(up) > 1 or up <= down) and (len(down) > 1 or down <= up), seed


@pytest.mark.parametrize("method", ["structural", "caspo"])
def test_each_edge_is_an_original_path_and_each_gate_is_made_of_edges(method):
    for seed in range(300):
        network, setup = random_case(seed)
        result = compress(network, setup, method)
        for edge in result.edges:
            for path in result.paths.get(edge, [[edge]]):
                assert set(path) <= set(network.edges)
                assert all(a.target == b.source for a, b in pairwise(path))
                assert (path[0].source, prod(e.sign for e in path), path[-1].target) == edge
        for target, inputs in result.gates:
            assert {Edge(*one, target) for one in inputs} <= set(result.edges)


def test_a_long_ladder_keeps_a_bounded_number_of_its_paths():
    rungs = ["s", *(f"x{i}" for i in range(1000)), "r"]
    ladder = [
        edge
        for a, b in pairwise(rungs)
        for side in "lr"
        for edge in ((a, 1, a + side), (a + side, 1, b))
    ]
    result = compress(Network(ladder), SETUP, "structural")
    assert result.edges == edges("s>r")
    assert len(set(result.paths[result.edges[0]])) == MAX_PATHS


def test_caspo_gives_the_candidates_that_caspo_wrote_for_liver(shared):
    folder = shared / "data/liver"
    inputs = read_inputs(folder / "pkn.sif", folder / "data.csv")
    setup = inputs.dataset.setup
    header = (folder / "caspo/networks.csv").read_text().partition("\n")[0].split(",")[:-2]
    ours = map(str, candidates(compress(inputs.network, setup, "caspo"), setup))

    def parts(name):
        target, sources = name.split("<-")
        return target, frozenset(sources.split("+"))

    assert len(header) == 130
    assert set(map(parts, ours)) == set(map(parts, header))

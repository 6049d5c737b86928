import random
from functools import partial
from itertools import pairwise
from math import prod

import pytest

from logicfit import Edge, Gate, Input, InputError, Model, Network, Setup, read_inputs
from logicfit.problem.candidates import candidates
from logicfit.problem.compression import compress, decompress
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
def test_caspo_joins_relays_and_drops_dead_ends(before, after):
    assert compress(Network(edges(before)), SETUP, "caspo").edges == edges(after)


@pytest.mark.parametrize(
    ("before", "connected", "unconnected"),
    [
        ("s|a a|b b>r", "s>r", "s|a a|r"),
        ("s>a s|a a>r", "s>r s|r", "s>r s|r"),
        ("s>a t|a a>r a>s", "s>r t|r", "s>r t|r"),
        ("s>r a>r s>b", "s>r", "s>r"),
        ("s>r a|r b>a", "s>r", "s>r a|r"),
        ("s>r r>a a|r", "s>r", "s>r r>a a|r"),
        ("s>a s>b a>r b>r", "s>r", "s>r"),
        ("a>b b>c c>a a>r b>r c>r s>r", "s>r", "s>r"),
    ],
)
def test_structural_removes_more_where_models_are_connected(before, connected, unconnected):
    network = Network(edges(before))
    assert compress(network, SETUP, "structural", connected=True).edges == edges(connected)
    assert compress(network, SETUP, "structural").edges == edges(unconnected)


@pytest.mark.parametrize(
    "text",
    ["s>a t>a a>r s|r", "s>a t|a a|r", "s>a t>a a>r a|r", "s>a s|b a>r b>r", "s>a a>r s>r"],
)
def test_structural_keeps_a_node_that_does_more_than_pass_a_signal_on(text):
    assert compress(Network(edges(text)), SETUP, "structural", connected=True).edges == edges(text)


def test_structural_bypasses_no_relay_that_can_be_delayed():
    network = Network(edges("s>a a>r a|a s>b"))
    assert compress(network, SETUP, "structural", delay=1).edges == edges("s>a a>r a|a")


@pytest.mark.parametrize("method", ["structural", "caspo"])
def test_named_nodes_stay(method):
    network = Network(edges("s>a a>b b>c c>r r>z"))
    assert compress(network, SETUP, method, keep="bz").edges == edges("s>b b>r r>z")


@pytest.mark.parametrize("method", ["structural", "caspo"])
def test_an_edge_costs_what_the_dearest_edge_on_its_cheapest_path_does(method):
    costs = {"s>a": 3, "a>b": 3, "b>r": "2.5", "s>c": 4, "c>r": 1, "t>d": "0.5", "d|r": "0.25"}
    network = Network(edges(" ".join(costs)), costs={edges(e)[0]: c for e, c in costs.items()})
    result = compress(network, SETUP, method, connected=True)
    assert {str(edge): cost for edge, cost in result.costs.items()} == {"s->r": 3, "t-|r": 0.5}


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
def test_under_caspo_declared_gates_follow_their_inputs(before, declared, expected):
    network = Network(edges(before), gates=(declared,))
    assert list(compress(network, SETUP, "caspo").gates) == expected


def test_structural_depends_on_no_name():
    for seed in range(300):
        network, setup = random_case(seed)
        shuffled = random.Random(seed).sample(network.nodes, len(network.nodes))
        names = dict(zip(network.nodes, shuffled, strict=True))
        roles = (setup.stimuli, setup.inhibitors, setup.readouts)
        other = Setup(*(tuple(map(names.get, role)) for role in roles))
        structural = partial(compress, method="structural", connected=seed % 2 == 0)
        expected = renamed(structural(network, setup), names)
        assert structural(renamed(network, names), other) == expected, seed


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


def test_a_model_gets_its_bypassed_nodes_back():
    network = Network(edges("s|a a>h t>h h|b b|r"))
    small = compress(network, SETUP, "structural", connected=True)
    whole = decompress(Model(frozenset([gate("r", "!s t")])), small)
    assert whole.gates == {gate("a", "!s"), gate("h", "a t"), gate("b", "!h"), gate("r", "!b")}


def test_a_model_that_caspo_compression_invented_has_no_counterpart():
    small = compress(Network(edges("s>h t>h h>r h|r")), SETUP, "caspo")
    assert decompress(Model(frozenset([gate("r", "s !t"), gate("r", "!s t")])), small) is None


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

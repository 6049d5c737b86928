import pickle
from decimal import Decimal

import pytest

from logicfit import Edge, Input, InputError, Network
from logicfit.values.network import parse_edge


@pytest.mark.parametrize("edge", [Edge("A", 1, "B"), Edge("IL-1", -1, "NF-kB"), Edge("a-", 1, "|")])
def test_an_edge_is_read_as_it_is_written(edge):
    assert parse_edge(str(edge)) == edge


def test_the_nodes_decide_between_two_arrows():
    assert parse_edge("a->b -| c", {"a->b", "c"}) == Edge("a->b", -1, "c")
    for text in "a->b-|c", "a", "->b":
        with pytest.raises(InputError, match="not an edge"):
            parse_edge(text)


def test_only_costs_other_than_one_tell_networks_apart():
    edges = [("a", 1, "b"), ("b", -1, "c")]
    assert Network(edges, costs={edges[0]: 1.0}) == Network(edges)
    dear = Network(edges, costs={edges[0]: 0.1})
    assert dear != Network(edges)
    assert list(map(dear.cost, dear.edges)) == [Decimal("0.1"), 1]


@pytest.mark.parametrize("costs", [{("a", 1, "b"): 0}, {("a", 1, "b"): -1}, {("a", -1, "b"): 2}])
def test_a_cost_is_positive_and_belongs_to_an_edge(costs):
    with pytest.raises(InputError, match="cost"):
        Network([("a", 1, "b")], costs=costs)


def test_a_node_that_is_spelled_like_a_memory_stays_a_node():
    network = pickle.loads(pickle.dumps(Network([("Ras[-2]", 1, "Erk")])))
    given = Input(*network.edges[0][:2])
    assert (given.node, given.delay) == ("Ras[-2]", 0)

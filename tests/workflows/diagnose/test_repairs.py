"""The ranked repairs, against one `learn` for each possible change."""

from dataclasses import replace
from fractions import Fraction
from itertools import product

import pytest
from diagnosing import CROSSED, problem_keywords, responses

from logicfit import InputError, Network, learn
from logicfit.testing.features import random_features
from logicfit.testing.instances import random_instance
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, edges_of
from logicfit.workflows.diagnose.diagnose import diagnose
from logicfit_compare import generate


def damaged(seed, features=None):
    """A random problem whose network has lost an edge, so that there is something to repair."""
    instance = random_instance(seed, 60, random_features(seed) if features is None else features)
    network, settings = instance.network, instance.settings
    if seed % 2 and not (settings.require or settings.forbid or settings.constraints):
        method = ("structural", "caspo", "structural")[seed % 3]
        instance = replace(instance, settings=replace(settings, compress=method))
        if not network.gates:
            costs = {edge: network.cost(edge) for edge in network.edges[1:]}
            network = Network(network.edges[1:], network.nodes, costs=costs)
    return replace(instance, network=network)


def every_change(instance, any_node):
    network, setup = instance.network, instance.dataset.setup
    for old in network.edges:
        new = Edge(old.source, -old.sign, old.target)
        if new not in network.edges:
            swap = {(old.target, old[:2]): Input(*new[:2])}
            gates = [
                Gate(target, tuple(sorted(swap.get((target, one), one) for one in inputs)))
                for target, inputs in network.gates
            ]
            costs = {new if edge == old else edge: network.cost(edge) for edge in network.edges}
            yield "flip", new, Network(tuple(costs), network.nodes, gates, costs=costs)
    ends = network.nodes if any_node else setup.nodes
    for new in map(Edge._make, product(ends, (1, -1), ends)):
        if new.source != new.target and new not in network.edges:
            nodes = *network.nodes, *setup.nodes
            yield "add", new, replace(network, edges=(*network.edges, new), nodes=nodes)


def objective(result):
    problem, best = result.problem, result.best
    price = problem.price * problem.error_unit / problem.size_unit
    return Fraction(best.error) + price * Fraction(best.size)


def gaining_changes(instance, any_node):
    """By brute force, best first."""
    before, found = instance.learn(one=True, backend="asp"), []
    for kind, edge, network in every_change(instance, any_node) if before.best is not None else ():
        if edge.target in instance.dataset.setup.stimulated:
            continue
        try:
            after = replace(instance, network=network).learn(one=True, backend="asp")
        except InputError:
            continue
        if after.best is not None and (gain := objective(before) - objective(after)) > 0:
            found.append(
                (-gain, after.best.size, kind != "flip", str(edge), after.best.error, edge)
            )
    return sorted(found)


def listed(instance, **more):
    found = diagnose(
        instance.network, instance.dataset, shuffles=0, **problem_keywords(instance), **more
    )
    assert found.complete
    rows = [
        (-Fraction(r.gain), r.best.size, r.kind != "flip", str(r.edge), r.best.error, r.edge)
        for r in found.repairs
    ]
    return rows, found


def check_ranking(instance, any_node=False):
    truth = gaining_changes(instance, any_node)
    assert listed(instance, repairs=None, per_node=None, any_node=any_node)[0] == truth
    added = [row for row in truth if row[2]]
    leaders = {row[-1].target: row for row in reversed(added)}
    rows, found = listed(instance, repairs=3, any_node=any_node)
    assert rows == [row for row in truth if not row[2] or row in leaders.values()][:3]
    for row, repair in zip(rows, found.repairs, strict=True):
        alike = [r[-1] for r in added if (r[0], r[-1].target) == (row[0], row[-1].target)]
        assert list(repair.ties) == (alike[1:] if row[2] else [])
        relearned = replace(instance, network=found.repaired(repair)).learn(one=True).best
        assert (relearned.error, relearned.size) == (repair.best.error, repair.best.size)
    return truth


@pytest.mark.parametrize("seed", range(16))
def test_the_repairs_are_those_that_learning_each_changed_network_gives(seed):
    check_ranking(damaged(seed))


@pytest.mark.parametrize(
    "feature", ["times", "treatments", "penalty", "costs", "max_size", "require", "compression"]
)
def test_each_feature_keeps_the_ranking_right(feature):
    assert any(check_ranking(damaged(seed, [feature])) for seed in range(100, 130))


def test_edges_at_hidden_nodes_are_ranked_too():
    instances = (damaged(seed, ["compression"]) for seed in range(0, 200, 2))
    assert any(
        {edge.source, edge.target} - {*instance.dataset.setup.nodes}
        for instance in instances
        for _, _, added, *_, edge in check_ranking(instance, any_node=True)
        if added
    )


@pytest.mark.parametrize("backend", ["asp", "sat", "cpsat", "ilp", "reference"])
def test_every_backend_gives_the_same_diagnosis(backend):
    found = diagnose(CROSSED, responses(), backend=backend, shuffles=1, repairs=3, jobs=1)
    assert found.complete
    assert [(one.kind, str(one.edge), one.gain) for one in found.repairs] == [
        ("flip", "MEK->ERK", 4 * (90**2 - 10**2)),
        ("add", "MEK->ERK", 4 * (90**2 - 10**2)),
        ("add", "IL6->JNK", 4 * (80**2 - 20**2)),
    ]


def test_two_repairs_can_be_made_together():
    found = diagnose(CROSSED, responses(), shuffles=0)
    chosen = [one for one in found.repairs if str(one.edge) in ("MEK->ERK", "IL6->JNK")]
    assert learn(found.repaired(*chosen), responses()).best.mse == pytest.approx(0.02)


@pytest.mark.parametrize("flipped", [False, True])
def test_the_first_repair_makes_up_for_a_spoiled_edge_of_the_gold_model(flipped):
    made = generate(nodes=14, seed=5)
    true = learn(made.network, made.dataset, one=True).best
    nodes = made.dataset.setup.nodes
    edges = (edge for gate in true for edge in edges_of(gate))
    edge = next(e for e in edges if e in made.network.edges and {e.source, e.target} <= {*nodes})
    kept = [other for other in made.network.edges if other != edge]
    spoiled = Network(kept + [edge._replace(sign=-edge.sign)] * flipped, made.network.nodes)
    found = diagnose(spoiled, made.dataset, shuffles=0, repairs=1)
    assert found.best.error > found.repairs[0].best.error == true.error

"""Demands, costs and the penalty, on problems small enough to work out by hand."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import combinations, product
from pathlib import Path

import pytest

import logicfit
from logicfit import Backend, CheckError, Dataset, Edge, InputError, Network, Setup, learn
from logicfit.problem.constraints import Constraint, On
from logicfit.problem.demands import demands_of, with_only
from logicfit.testing import random_instance

BACKENDS = ["asp", "reference", "ilp", "cpsat"]
EDGES = [("a", 1, "x"), ("a", 1, "y"), ("x", 1, "r"), ("y", 1, "r"), ("b", 1, "r"), ("r", -1, "x")]
CONDITIONS = tuple(product((0, 1), repeat=2))
# r follows a, by way of x or of y.
DATA = Dataset(Setup(("a", "b"), (), ("r",)), CONDITIONS, tuple((a,) for a, _ in CONDITIONS))
BY_X, BY_Y = "Model(r<-x, x<-a)", "Model(r<-y, y<-a)"


def learned(network=EDGES, **keywords):
    return learn(network, DATA, **{"compress": "none", **keywords})


def models(**keywords):
    return sorted(map(repr, learned(**keywords).family))


@pytest.mark.parametrize("backend", BACKENDS)
@pytest.mark.parametrize(
    "demand",
    [
        {"forbid": "x->r"},
        {"forbid": ["x<-a"]},
        {"require": [Edge("a", 1, "y")]},
        {"require": "r<-y"},
        {"constraints": [Constraint.clause(false=["r<-x", "a->x"])]},
        {"constraints": [Constraint.at_least(1, [On("y", stimuli=["a"])])]},
        {"constraints": [Constraint.at_most(2, {"a->x": 2, "x->r": 1, "a->y": 1})]},
    ],
    ids=str,
)
def test_each_kind_of_demand_leaves_the_other_route(demand, backend):
    assert models(backend=backend, **demand) == [BY_Y]


def test_compression_keeps_the_nodes_that_a_demand_names():
    assert models(compress="structural") == ["Model(r<-a)"]
    assert learned(compress="structural", require="y->r").size == 2


def test_a_required_gate_may_be_a_loose_end_only_where_those_are_allowed():
    demands = {"require": "a->x", "forbid": "x->r"}
    assert models(connected=False, **demands) == ["Model(r<-y, x<-a, y<-a)"]
    assert learned(**demands).status == "infeasible"


def test_a_value_can_be_demanded_in_a_condition_that_was_not_measured():
    data = DATA.take([0, 2])
    on_with_b = Constraint.clause([On("r", stimuli="b")])
    result = learn(EDGES, data, compress="none", constraints=[on_with_b])
    assert (result.error, result.size, result.models) == (0, 3, 2)


@pytest.mark.parametrize("backend", BACKENDS)
def test_costs_are_added_exactly(backend):
    costs = {
        ("a", 1, "x"): "0.1",
        ("x", 1, "r"): "0.2",
        ("a", 1, "y"): "0.15",
        ("y", 1, "r"): "0.15",
    }
    tied = learned(Network(EDGES, costs=costs), backend=backend)
    assert (tied.models, tied.size, tied.best.size) == (2, Decimal("0.3"), Decimal("0.3"))
    dearer = Network(EDGES, costs=costs | {("y", 1, "r"): "0.15000000000000000001"})
    assert models(network=dearer, backend=backend) == [BY_X]
    assert learned(dearer, size="1e-20", backend=backend).models == 2


@pytest.mark.parametrize(("penalty", "size"), [("0.99", 2), ("1", 0)])
def test_an_input_must_save_more_than_the_penalty(penalty, size):
    result = learned(penalty=penalty)
    assert (result.size, result.gap) == (size, 0)
    assert result.bound == result.objective == result.error + Decimal(penalty) * 100**2 * size


def test_under_a_penalty_the_optimum_leads_a_family_that_holds_better_fits():
    result = learned(penalty=2, size=2)
    assert (result.error, result.size, result.best.gates) == (20_000, 0, frozenset())
    assert result.family.distribution() == {(20_000, 0): 1, (20_000, 1): 1, (0, 2): 2}


@pytest.mark.parametrize("backend", BACKENDS)
def test_the_demands_that_conflict_are_named_and_no_others(backend):
    result = learned(require=["b->r", "x->r"], forbid=["a->y", "a->x"], max_size=9, backend=backend)
    assert (result.status, result.complete, result.models) == ("infeasible", True, 0)
    assert result.conflict == ("--require x->r", "--forbid a->x")


@pytest.mark.parametrize("seed", range(25))
def test_no_fewer_demands_conflict(seed):
    instance = random_instance(seed, 300, ("require", "forbid", "constraints", "max_size"))
    instance = replace(instance, settings=replace(instance.settings, compress="none"))
    settings, result = instance.settings, instance.learn()

    def conflict(demands):
        return not replace(instance, settings=with_only(settings, demands)).oracle().family

    everything = demands_of(settings)
    named = [demand for demand in everything if demand.describe(settings) in result.conflict]
    assert bool(named) == conflict(everything) == conflict(named)
    assert not (named and any(map(conflict, combinations(everything, len(named) - 1))))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"require": "A->x"}, r"no node A \(nearest: a\)"),
        ({"forbid": "a-|x"}, r"no edge a-\|x.*a->x"),
        ({"forbid": "r<-a+b"}, "no edge a->r"),
        ({"forbid": "a"}, "not an edge"),
        ({"require": 3}, "must be a list"),
        ({"constraints": ["a->x"]}, "list of Constraint"),
        ({"constraints": [Constraint.clause([On("r", inhibitors=["a"])])]}, "no inhibitor a"),
        ({"penalty": -1}, "penalty must be"),
        ({"max_size": "big"}, "max-size must be"),
    ],
)
def test_a_mistaken_demand_is_named(keywords, message):
    with pytest.raises(InputError, match=message):
        learned(**keywords)


@pytest.mark.parametrize(
    "demand", [{"require": "a->x"}, {"constraints": [Constraint.at_least(2, ["a->x", "a->y"])]}]
)
def test_a_backend_that_ignores_a_demand_is_caught(demand):
    class Empty(Backend):
        name = "empty"

        def solve(self, program, run):
            return frozenset()

    with pytest.raises(CheckError, match="backend empty is wrong"):
        learned(backend=Empty(), **demand)


def test_a_constrained_result_comes_back_as_it_was_saved(tmp_path):
    either = Constraint.clause(["a->y", On("x", stimuli=["b"])])
    result = learned(constraints=[either], penalty="0.001", size=3, forbid="b->r")
    logicfit.save(result, tmp_path)
    again = logicfit.read_result(tmp_path)
    assert (list(again.family), again.summary()) == (list(result.family), result.summary())


def test_on_liver_no_model_keeps_a_gate_that_is_forbidden_by_option_or_by_clause(shared):
    files = shared / "bench/liver/pkn.sif", shared / "bench/liver/data.csv"
    for gate in learn(*files).best:
        by_option = learn(*files, forbid=[gate]).family
        by_clause = learn(*files, constraints=[Constraint.clause(false=[gate])]).family
        assert by_option.complete
        assert not by_option.occurrences()[gate]
        assert list(by_option.selections()) == list(by_clause.selections())


def test_the_manuals_examples_run_and_obey_their_constraints():
    page = (Path(__file__).parents[2] / "docs/knowledge.md").read_text("utf-8")
    names = {}
    exec("".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["result"].complete
    assert not any(model.simulate(["c"]).get("g") for model in names["result"].family)
    assert "e<-b" not in map(str, names["wiring"].model(names["solved"].best))


def test_a_small_conflict_is_found_among_many_demands_that_also_conflict_in_larger_sets():
    """Any five of the short routes pass the limit together, and the long one does with any two."""
    short = [(f"s{n}", 1, "r") for n in range(9)]
    long = [("s0", 1, "x"), ("x", 1, "y"), ("y", 1, "r")]
    data = Dataset(Setup(tuple(s for s, _, _ in short), (), ("r",)), ((0,) * 9,), ((0,),))
    require = ["x->y", *(f"{source}->r" for source, _, _ in short)]
    result = learn(short + long, data, length=1, compress="none", require=require, max_size=4)
    assert len(result.conflict) == 4
    assert {"--require x->y", "--max-size 4"} < set(result.conflict)


def test_a_statement_with_a_list_of_cues_can_be_given_a_weight():
    assert Constraint.at_most(1, {On("r", ["a"]): 2}).terms == ((2, On("r", ("a",))),)

from collections import Counter
from decimal import Decimal
from fractions import Fraction

import pytest

from logicfit import Dataset, Edge, InputError, Network, Settings, Setup
from logicfit.problem.constraints import Constraint, On
from logicfit.testing import Judge, oracle, random_instance
from logicfit.testing.experiments import in_order
from logicfit.values.labels import parse_label
from logicfit.values.treatments import Treatment


def gates(*labels):
    return frozenset(map(parse_label, labels))


def data(stimuli, readout, *rows):
    conditions = tuple(row[:-1] for row in rows)
    values = tuple((Decimal(row[-1]),) for row in rows)
    return Dataset(Setup(tuple(stimuli), (), (readout,)), conditions, values)


TWO_INPUTS = Network([("a", 1, "c"), ("b", 1, "c")])
LIKE_AND = data("ab", "c", (1, 0, "0.1"), (0, 1, "0.4"), (1, 1, "0.9"))


def test_every_model_of_two_inputs_is_scored():
    truth = oracle(TWO_INPUTS, LIKE_AND, Settings(factor=10, compress="none"))
    assert truth.models == {
        gates(): (1 + 16 + 81, 0),
        gates("c<-a"): (81 + 16 + 1, 1),
        gates("c<-b"): (1 + 36 + 1, 1),
        gates("c<-a", "c<-b"): (81 + 36 + 1, 2),
        gates("c<-a+b"): (1 + 16 + 1, 2),
    }
    assert truth.family == {gates("c<-a+b"): (18, 2)}
    assert truth.judge.mse(gates("c<-a+b")) == Fraction(18, 300)


def test_the_family_reaches_exactly_to_its_tolerance_and_holds_smaller_models():
    def family(fit_abs):
        return oracle(TWO_INPUTS, LIKE_AND, Settings(factor=10, fit=1, fit_abs=fit_abs)).family

    assert family("1.99").keys() == {gates("c<-a+b")}
    assert family(2).keys() == {gates("c<-a+b"), gates("c<-b")}


@pytest.mark.parametrize(
    ("method", "value", "error"),
    [
        ("floor", "0.29", 29**2),
        ("ceil", "0.07", 7**2),
        ("round", "0.125", 12**2),
        ("round", "0.135", 14**2),
        ("binary", "0.5", 1),
        ("exact", "0.29", Fraction(29**2, 10**4)),
    ],
)
def test_values_are_discretized_as_written(method, value, error):
    judge = Judge(TWO_INPUTS, data("a", "c", (1, value)), Settings(method))
    assert judge.score(gates()).error == error


@pytest.mark.parametrize(
    ("labels", "flaw"),
    [
        (("b<-a", "c<-b"), None),
        (("b<-c", "c<-b"), "it has a cycle"),
        (("b<-a", "b<-a+c"), "b<-a makes b<-a+c redundant"),
        (("c<-c",), "c<-c is no candidate"),
        (("a<-b",), "a<-b is no candidate"),
        (("c<-b",), "b is not connected"),
        (("b<-a",), "b is not connected"),
    ],
)
def test_the_judge_says_why_gates_are_no_model(labels, flaw):
    network = Network([(u, 1, v) for u, v in ("ab", "ba", "bc", "cb", "cc")])
    judge = Judge(network, data("a", "c", (1, "1")), Settings(connected=True))
    assert judge.flaw(gates(*labels)) == flaw


def test_models_that_differ_only_in_untested_conditions_are_different_behaviors():
    truth = oracle(TWO_INPUTS, data("ab", "c", (1, 1, "1")), Settings(size=1))
    assert len(truth.behaviors()) == len(truth.family) == 4


def test_a_model_is_lean_unless_a_smaller_one_predicts_the_observations_alike():
    truth = oracle(TWO_INPUTS, data("ab", "c", (1, 1, "1")), Settings(size=1))
    assert truth.lean() == {gates("c<-a"), gates("c<-b")}


@pytest.mark.parametrize(
    ("settings", "optimum"),
    [
        ({"forbid": "a->c"}, (38, 1)),
        ({"forbid": "c<-a+b", "require": "a->c"}, (98, 1)),
        ({"require": ["c<-a", "b->c"]}, (118, 2)),
        ({"max_size": 1}, (38, 1)),
        ({"penalty": "0.19"}, (18, 2)),
        ({"penalty": "0.2"}, (38, 1)),
        ({"penalty": "0.6"}, (98, 0)),
        ({"constraints": Constraint.clause([On("c", "b")])}, (38, 1)),
    ],
)
def test_knowledge_and_a_penalty_move_the_optimum(settings, optimum):
    assert oracle(TWO_INPUTS, LIKE_AND, Settings(factor=10, **settings)).optimum == optimum


def test_the_smallest_conflict_leaves_out_the_demands_that_play_no_part():
    settings = Settings(require=["a->c", "c<-b"], forbid="c<-a+b", max_size=1)
    truth = oracle(TWO_INPUTS, LIKE_AND, settings)
    assert (truth.optimum, truth.family) == (None, {})
    assert truth.conflicts() == [{"--require a->c", "--require c<-b", "--max-size 1"}]


def test_the_front_and_the_evidence_count_costs():
    costly = Network(TWO_INPUTS.edges, costs={Edge("b", 1, "c"): Decimal("2.5")})
    truth = oracle(costly, LIKE_AND, Settings(factor=10))
    assert truth.front() == [(98, 0), (38, 2.5), (18, 3.5)]
    assert truth.evidence() == {("a", 1, "c"): (38, 2.5), ("b", 1, "c"): (98, 0)}


def test_an_activated_node_follows_its_rule_elsewhere_and_inhibition_wins():
    treatments = Treatment("mutant", activates=("c",)), Treatment("drug", inhibits=("b", "c"))
    setup = Setup(("a",), (), ("c",), treatments=treatments)
    rows = (0, 0, 0), (1, 0, 0), (0, 1, 0), (1, 1, 1)
    judge = Judge(TWO_INPUTS, Dataset(setup, rows, ((Decimal(0),),) * 4), Settings())
    assert judge.predictions(gates("c<-a")) == (False, True, True, False)


@pytest.mark.parametrize(
    ("labels", "course", "size"),
    [
        (("b<-a+!c[-1]", "c<-b"), "1000", 4),
        (("b<-a+!c[-2]", "c<-b"), "1100", 4),
        (("b<-a[-1]", "c<-b[-2]"), "0001", 4),
        (("b<-a+!b[-1]", "c<-b[-1]"), "0111", 5),
    ],
)
def test_a_delayed_input_is_on_once_its_source_has_been_on(labels, course, size):
    network = Network([("a", 1, "b"), ("b", 1, "c"), ("c", -1, "b"), ("b", -1, "b")])
    setup = Setup(("a",), (), ("c",), times=tuple(map(Decimal, "1234")))
    dataset = Dataset(setup, ((1,),) * 4, tuple((Decimal(v),) for v in course), steps=(0, 1, 2, 3))
    judge = Judge(network, dataset, Settings(delay=2))
    assert (judge.flaw(gates(*labels)), judge.score(gates(*labels))) == (None, (0, size))
    assert judge.flaw(gates("b<-!c[-1]", "c<-b")) == "b is not connected"


@pytest.mark.parametrize("inputs", [6, 40])
def test_a_problem_too_large_for_brute_force_is_refused(inputs):
    network = Network([(f"s{i}", 1, t) for i in range(inputs) for t in "cd"] + [("a", 1, "s0")])
    with pytest.raises(InputError, match="smaller network"):
        oracle(network, data("a", "c", (1, "1")), Settings(compress="none"))


def test_random_instances_repeat_and_have_every_awkward_feature():
    assert random_instance(7) == random_instance(7) != random_instance(8)
    seen = Counter()
    for instance in (random_instance(seed, 500) for seed in range(100)):
        network, dataset, settings = instance.network, instance.dataset, instance.settings
        setup, pairs = dataset.setup, [(u, v) for u, _, v in network.edges]
        judge = Judge(network, dataset, settings)
        features = {
            "loop": in_order(g for v in network.nodes for g in judge.candidates(v)) is None,
            "self-loop": any(u == v for u, v in pairs),
            "two signs": len(set(pairs)) < len(pairs),
            "into a stimulus": any(v in setup.stimuli for _, v in pairs),
            "hidden": set(network.nodes) - {*setup.cues, *setup.readouts},
            "declared": network.gates,
            "replicates": len(set(dataset.conditions)) < len(dataset.conditions),
            "missing": any(None in row for row in dataset.values),
            "inhibited readout": set(setup.inhibitors) & set(setup.readouts),
            "inhibited stimulus": set(setup.inhibitors) & set(setup.stimuli),
            "measured stimulus": set(setup.readouts) & set(setup.stimuli),
            "huge factor": settings.factor == 10**12,
            "connected": settings.connected,
            "not connected": not settings.connected,
            "no presolve": not settings.presolve,
        }
        features |= {n: getattr(settings, n) for n in ("length", "fit", "fit_abs", "size")}
        seen.update({name: bool(has) for name, has in features.items()})
        seen[settings.discretization] += 1
    assert len(seen) == len(features) + 5
    assert min(seen.values()) >= 4, seen

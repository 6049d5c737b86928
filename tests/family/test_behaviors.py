import pickle
import subprocess
import sys
from collections import Counter
from decimal import Decimal

import pytest
from families import family_of, random_course_family, truth_table

from logicfit import Dataset, Network, Setup, Stopped, classify, learn
from logicfit.family import functions
from logicfit.values.treatments import Treatment


def assert_behaviors_equal_brute_force(family):
    tables = [(truth_table(model, family.setup), model.size) for model in family]
    found = {truth_table(b.model, family.setup): b for b in family.behaviors()}
    assert len(found) == len(family.behaviors())
    assert {table: b.models for table, b in found.items()} == Counter(t for t, _ in tables)
    assert all(found[table].size <= size for table, size in tables)


@pytest.mark.parametrize("seed", range(40))
def test_behaviors_under_treatments_and_feedback_equal_brute_force(seed):
    assert_behaviors_equal_brute_force(random_course_family(seed, 30))


@pytest.mark.parametrize("connected", [True, False])
def test_so_they_do_for_a_learned_time_course_with_edge_costs(connected):
    edges = [("a", 1, "x"), ("x", 1, "h"), ("h", 1, "y"), ("y", -1, "x"), ("h", -1, "x")]
    costs = {edges[1]: Decimal("0.5"), edges[3]: Decimal("1.25")}
    mutant, times = Treatment("mutant", activates=("h",)), tuple(map(Decimal, (1, 2, 3)))
    setup = Setup(("a",), (), ("x", "y"), treatments=(mutant,), times=times)
    data = Dataset(setup, ((1, 0),) * 3, ((1, 0), (None, None), (0, 1)), steps=(0, 1, 2))
    settings = {"delay": 2, "size": 2, "fit_abs": 10_000, "connected": connected}
    family = learn(Network(edges, costs=costs), data, **settings).family
    assert len(family.behaviors()) > 5
    assert_behaviors_equal_brute_force(family)
    for model in family:
        inputs = [(one, gate.target) for gate in model for one in gate.inputs]
        paid = (costs.get((one.node, one.sign, to), 1) + (one.delay > 0) for one, to in inputs)
        assert model.size == sum(paid)


def test_under_a_penalty_the_first_behavior_is_that_of_the_optimum():
    data = Dataset(Setup(("a",), (), ("r",)), ((0,), (1,)), ((0,), (1,)))
    result = learn([("a", 1, "r")], data, penalty=2, size=1)
    assert [(b.error, b.size) for b in classify(result)] == [(10_000, 0), (0, 1)]


def pairs_far_apart(pairs):
    """A model whose BDD is small only if each a is ordered next to its b."""
    stimuli = tuple(f"{side}{n:02}" for side in "ab" for n in range(pairs))
    gates = [f"r{name}<-{name}" for name in stimuli]
    gates += [f"z<-ra{n:02}+rb{n:02}" for n in range(pairs)]
    return family_of(Setup(stimuli, (), (*(f"r{name}" for name in stimuli), "z")), gates)


def test_cues_that_meet_only_after_relays_are_ordered_together(monkeypatch):
    monkeypatch.setattr(functions, "MAX_NODES", 1 << 16)
    assert len(classify(pairs_far_apart(30))) == 1


def test_functions_that_outgrow_their_memory_stop_with_that_reason(monkeypatch):
    monkeypatch.setattr(functions, "MAX_NODES", 1 << 16)
    monkeypatch.setattr("logicfit.family.signals.neighbourly", lambda gates: [])
    with pytest.raises(Stopped) as stop:
        classify(pairs_far_apart(30))
    assert stop.value.reason == "memory"


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit")
def test_behaviors_are_found_under_a_limit_on_address_space():
    script = (
        "import resource; resource.setrlimit(resource.RLIMIT_AS, (900 << 20,) * 2);"
        "from logicfit import Family, Model, Setup, predict;"
        "predict(Family.of([Model(frozenset())], Setup(('a',), (), ('a',))))"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_stopped_sorting_says_so_and_is_not_remembered():
    family = random_course_family(1)
    early = classify(family, time_limit=0)
    assert (early.stopped, early.complete, early.models) == ("time-limit", False, 0)
    assert (classify(family).stopped, classify(family).models) == (None, family.total)
    assert pickle.loads(pickle.dumps(early)).stopped == "time-limit"


def test_behaviors_make_a_frame():
    family = family_of(Setup(("a", "b"), (), ("r",)), ["r<-a+!b"], ["r<-a"], ["r<-a", "x<-b"])
    frame = classify(family).to_frame()
    assert frame[["models", "rules"]].values.tolist() == [[2, "r = a"], [1, "r = a AND NOT b"]]

from collections import Counter

import pytest
from families import family_of, random_course_family

import logicfit
from logicfit import Edge, Family, InputError, Setup
from logicfit.testing import random_instance
from logicfit.testing.features import random_features
from logicfit.values.labels import parse_label
from logicfit.values.network import edges_of
from logicfit.values.shares import percent, share


@pytest.mark.parametrize("seed", range(5000, 5040))
def test_lean_models_and_edge_shares_equal_brute_force(seed):
    instance = random_instance(seed, 200, random_features(seed))
    family = instance.learn(count=True).family
    models = list(family)
    by_definition = set(instance.oracle().lean())
    lean = [model for model in models if model.gates in by_definition]
    assert list(family.lean) == lean
    assert list(Family.of(models, family.setup, instance.dataset).lean) == lean
    assert +Counter(family.lean.occurrences()) == Counter(gate for m in lean for gate in m)
    edges = (edge for m in models for edge in {e for gate in m for e in edges_of(gate)})
    assert +Counter(family.edge_occurrences()) == Counter(edges)


def test_padding_hides_a_gate_that_every_optimum_has(shared):
    files = shared / "cohorts/liver/pkn.sif", shared / "cohorts/liver/data.csv"
    settings = {"cell_line": "prihu", "fit": 0.02, "compress": "caspo", "rest": "never"}
    family, gate = logicfit.learn(*files, **settings).family, parse_label("akt<-pi3k")
    assert (family.lean.total, family.total) == (20, 300)
    assert [percent(some.frequencies()[gate]) for some in (family.lean, family)] == ["80%", "29%"]


def test_an_edge_counts_once_in_a_model_and_slow_inputs_can_be_told_apart():
    models = ["r<-a+b", "r<-a+c"], ["r<-a[-1]"], ["r<-a", "r<-a[-1]+b"], ["r<-b"]
    family, edge = family_of(Setup(("a", "b", "c"), (), ("r",)), *models), Edge("a", 1, "r")
    assert [family.edge_occurrences(slow)[edge] for slow in (None, True, False)] == [3, 2, 2]
    assert family.edge_frame().loc["a->r", "share"] == 0.75
    assert family.gate_frame().loc["r<-a+b"].tolist() == ["r", "a AND b", 0.25]
    assert "r <- a AND b" in family.to_frame(readable=True)


def test_without_the_data_no_model_is_called_lean():
    with pytest.raises(InputError, match="depends on the data"):
        random_course_family(0).lean  # noqa: B018


def test_nearly_all_is_never_shown_as_all():
    assert share(2**70 - 1, 2**70) < 1 == share(2**70, 2**70)
    assert [percent(n, 10_000) for n in (0, 1, 9_999, 10_000)] == ["0%", "<1%", ">99%", "100%"]

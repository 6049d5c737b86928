"""Each readout's error in three parts, the reasons, the outliers and the replicates."""

from dataclasses import replace
from decimal import Decimal
from itertools import product

import pytest
from diagnosing import CROSSED, problem_keywords, responses, table

from logicfit import Setup, Treatment
from logicfit.testing.definitions import Judge
from logicfit.testing.features import random_features
from logicfit.testing.instances import random_instance
from logicfit.workflows.diagnose.diagnose import diagnose


def split(network, dataset, **keywords):
    return diagnose(network, dataset, shuffles=0, repairs=0, **keywords)


@pytest.mark.parametrize("seed", range(40))
def test_the_parts_are_those_of_brute_force(seed):
    instance = random_instance(seed, 150, random_features(seed))
    backend = ("auto", "sat", "reference")[seed % 3]
    found = split(instance.network, instance.dataset, backend=backend, **problem_keywords(instance))
    truth, dataset = instance.oracle(), instance.dataset
    assert found.complete
    assert (found.status == "infeasible") == (truth.optimum is None)
    for column, one in enumerate(found.readouts):
        values = [[v if at == column else None for at, v in enumerate(r)] for r in dataset.values]
        judge = Judge(truth.judge.network, replace(dataset, values=values), instance.settings)
        assert one.error == judge.score(found.best.gates).error
        assert one.boolean + one.network == min(judge.score(gates).error for gates in truth.models)
        assert one.boolean + one.network + one.other_readouts == one.error
        assert min(one.boolean, one.network, one.other_readouts) >= 0 == one.undecided
        assert bool(one.network) == any(miss.readout == one.readout for miss in found.misfits)
    if found.residuals:
        squares = [one.residual**2 for one in found.residuals]
        assert sum(squares) / len(squares) == pytest.approx(found.best.mse)


def test_each_kind_of_error_is_told_apart():
    # A and B can only copy X. A must be off with S, and B pulls X on. Their replicates differ.
    setup = Setup(("S",), (), ("X", "A", "B"))
    dataset = table(setup, [((0,), (0, 0.2, 1)), ((1,), (0.4, 0, 1))])
    found = split([("S", 1, "X"), ("X", 1, "A"), ("X", 1, "B")], dataset)
    parts = {one.readout: (one.boolean, one.network, one.other_readouts) for one in found.readouts}
    assert parts == {"X": (1600, 0, 2000), "A": (400, 0, 0), "B": (0, 10_000, 0)}
    wrong = {(one.readout, one.condition): one.part for one in found.residuals if one.part}
    assert wrong == {("X", "S"): "other_readouts", ("B", "untreated"): "network"}


def reasons(found):
    return {(one.readout, one.condition): one.reason for one in found.misfits}


def test_reasons_name_the_path_that_is_missing():
    said = reasons(split(CROSSED, responses()))
    assert said["JNK", "IL6"] == "no path from IL6"
    assert said["ERK", "EGF"].startswith("no path by which EGF raises it, so it cannot be higher")


def test_a_reason_names_the_drug_that_cuts_a_path():
    setup = Setup(("S",), (), ("R",), treatments=(Treatment("drug", inhibits=("K",)),))
    dataset = table(setup, [((0, 0), (0,)), ((1, 0), (1,)), ((1, 1), (1,))])
    assert reasons(split([("S", 1, "K"), ("K", 1, "R")], dataset)) == {
        ("R", "S + drug"): "each activating path from S is cut by drug"
    }


def test_a_transient_without_feedback_is_a_misfit_at_its_time():
    setup = Setup(("S",), (), ("R",), times=(Decimal(5), Decimal(30)))
    dataset = table(setup, [((1,), (1,)), ((1,), (0.1,))], steps=(0, 1))
    (misfit,) = split([("S", 1, "R")], dataset).misfits
    assert (misfit.time, misfit.observed) == (30, 0.1)


def test_a_stray_replicate_is_an_outlier_and_an_even_split_is_none():
    setup = Setup(("S",), (), ("R",))
    rows = [((1,), (v,)) for v in (0.9, 0.95, 0.1, 1)] + [((0,), (v,)) for v in (0, 0, 0.7, 0.7)]
    found = split([("S", 1, "R")], table(setup, rows))
    assert [(one.condition, one.observed) for one in found.outliers] == [("S", 0.1)]
    assert {one.condition: (one.lowest, one.highest) for one in found.replicates} == {
        "S": (0.1, 1),
        "untreated": (0, 0.7),
    }


def test_a_lone_value_is_an_outlier_but_a_missing_path_is_none():
    setup = Setup(tuple("ABCD"), (), ("lone", "unreached"))
    rows = [(c, (int(c == (0, 1, 1, 0)), c[1])) for c in product((0, 1), repeat=4)]
    network = [("A", 1, "lone"), ("A", 1, "unreached"), *((cue, 1, "other") for cue in "BCD")]
    found = split(network, table(setup, rows))
    assert [(one.readout, one.condition) for one in found.outliers] == [("lone", "B + C")]

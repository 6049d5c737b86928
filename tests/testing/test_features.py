"""Each feature of the problem, alone and together with others, against brute force."""

from collections import Counter
from decimal import Decimal
from random import Random

import pytest

import logicfit
from logicfit.formats.midas import write_midas
from logicfit.testing import (
    FEATURES,
    assert_matches_oracle,
    oracle,
    random_features,
    random_instance,
    with_resting_state,
)


@pytest.mark.parametrize(
    "features", [*FEATURES, "require,forbid,max_size", "costs,penalty,times", ",".join(FEATURES)]
)
def test_the_default_backend_and_reference_give_the_oracles_answer(features):
    for seed in range(8):
        instance = random_instance(seed, 150, features)
        truth = instance.oracle()
        assert_matches_oracle(instance.learn(behaviors=True), truth)
        assert_matches_oracle(instance.learn(backend="reference"), truth)


def test_reference_lists_a_model_once_where_a_program_has_a_bound_and_no_clause():
    setup = logicfit.Setup(("a",), (), ("c",), times=(Decimal(1), Decimal(2)))
    data = logicfit.Dataset(setup, ((1,), (1,)), ((Decimal(0),), (Decimal(0),)), steps=(0, 1))
    weights = {"b<-a[-1]": 1, "c<-b[-1]": 1, logicfit.On("c", ("a",)): -1}
    limit = logicfit.Constraint.at_most(0, weights)
    network = [("a", 1, "b"), ("b", 1, "c")]
    assert logicfit.learn(network, data, "all", backend="reference", constraints=limit).models == 1


@pytest.mark.parametrize("rest", ["auto", "always", "never"])
def test_rows_at_time_0_observe_the_untreated_condition(tmp_path, rest):
    scored = 0
    for seed in range(10):
        instance, random = random_instance(seed, 100), Random(seed)
        data = instance.dataset
        resting = [tuple(Decimal(random.randint(0, 10)) / 10 for _ in data.setup.readouts)] * 2
        # The cues of a row at time 0 had no time to act, so they are those of any other row.
        early = logicfit.Dataset(data.setup, data.conditions[:1] * 2, tuple(resting), Decimal(0))
        late = logicfit.Dataset(data.setup, data.conditions, data.values, Decimal(30))
        for part in early, late:
            write_midas(part, tmp_path / f"{part.time}.csv")
        rows = (tmp_path / "30.csv").read_text().partition("\n")[2]
        (tmp_path / "data.csv").write_text((tmp_path / "0.csv").read_text() + rows)
        expected = with_resting_state(data, resting, rest)
        scored += expected != data
        truth = oracle(instance.network, expected, instance.settings)
        for backend in "asp", "reference":
            keywords = {"backend": backend, "rest": rest, **vars(instance.settings)}
            result = logicfit.learn(instance.network, tmp_path / "data.csv", **keywords)
            assert_matches_oracle(result, truth)
    assert scored in {"auto": range(1, 10), "always": [10], "never": [0]}[rest]


def test_the_features_come_alone_and_together_and_reach_the_answer():
    seen = Counter()
    for seed in range(150):
        features = random_features(seed)
        truth = (instance := random_instance(seed, 100, features)).oracle()
        inputs = [one for gates in truth.family for gate in gates for one in gate.inputs]
        seen.update(features)
        seen[min(len(features), 3)] += 1
        seen["infeasible"] += truth.optimum is None
        seen["a delay in the family"] += any(one.delay for one in inputs)
        seen["a size that is not whole"] += any(s.size % 1 for s in truth.family.values())
        seen["padding"] += len(truth.lean()) < len(truth.family)
        seen["activation"] += bool(instance.dataset.setup.activated)
    assert len(seen) == len(FEATURES) + 9
    assert min(seen.values()) >= 3, seen

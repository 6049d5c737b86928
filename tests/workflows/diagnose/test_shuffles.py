"""The comparison with shuffles, and what a diagnosis that was stopped may claim."""

from collections import Counter
from random import Random

import pytest
from diagnosing import CROSSED, responses

from logicfit import InputError, Stopped, learn
from logicfit.workflows.diagnose import ranking, trials
from logicfit.workflows.diagnose.diagnose import diagnose
from logicfit.workflows.diagnose.shuffling import (
    shuffled_data,
    shuffled_network,
    shuffled_residuals,
)
from logicfit_compare import generate

RIGHT = [("EGF", 1, "MEK"), ("MEK", 1, "ERK"), ("TNF", 1, "JNK"), ("IL6", 1, "JNK")]


def test_the_p_values_count_the_shuffles_that_learning_finds_as_good():
    made = generate(nodes=8, seed=2, noise=0.7)
    found = diagnose(made.network, made.dataset, shuffles=9, repairs=0, seed=4, jobs=1)
    small, setup = found.problem.network, made.dataset.setup
    data = [shuffled_data(made.dataset, Random(f"data 4 {n}")) for n in range(9)]
    networks = [shuffled_network(small, setup, Random(f"network 4 {n}")) for n in range(9)]
    for test, results in (
        (found.shuffled_data, [learn(made.network, one, one=True) for one in data]),
        (found.shuffled_networks, [learn(n, made.dataset, compress="none") for n in networks]),
    ):
        as_good = sum(result.best.error <= found.best.error for result in results)
        assert test == (9, as_good, 0, (1 + as_good) / 10)
    assert 0 < found.shuffled_data.as_good + found.shuffled_networks.as_good < 18


def test_workers_give_the_same_answer():
    alone, shared = (diagnose(CROSSED, responses(), shuffles=3, jobs=jobs) for jobs in (1, 2))
    assert alone.summary() | {"seconds": 0} == shared.summary() | {"seconds": 0}


def test_the_right_network_is_better_than_chance_and_needs_no_repair():
    found = diagnose(RIGHT, responses(), jobs=1)
    assert found.shuffled_data.p_value == 1 / 21
    assert found.verdict[0].startswith("Overall, the model fits better than a constant")
    assert found.verdict[1].startswith("The fit is better than with shuffled data")
    assert (found.repairs, found.open_repairs, found.unproved) == ([], 0, [])


def test_a_shuffled_network_keeps_each_nodes_degrees():
    made = generate(nodes=20, seed=1)
    before = made.network.edges
    after = shuffled_network(made.network, made.dataset.setup, Random(0)).edges
    assert len(set(before) - set(after)) > len(before) / 2
    assert Counter(e.source for e in before) == Counter(e.source for e in after)
    assert Counter(e[1:] for e in before) == Counter(e[1:] for e in after)


def test_shuffled_residuals_leave_a_real_fault_nothing_to_gain():
    # ERK is on in most rows and the network can never switch it on, which is no matter of chance.
    dataset = responses()
    values = tuple((1 - erk, jnk) for erk, jnk in dataset.values)
    result = learn(
        [*RIGHT[2:], ("EGF", 1, "MEK"), ("X", 1, "ERK")],
        type(dataset)(dataset.setup, dataset.conditions, values),
    )
    shuffled = shuffled_residuals(result.problem, 0, Random(0))
    assert sum(row[0] for row in shuffled.values) < len(values) / 2 < sum(row[0] for row in values)


def test_an_unproved_shuffle_counts_against_the_model(monkeypatch):
    solve = trials.Trial._optimum

    def sometimes(self, *arguments):
        if self.number < 4:
            raise Stopped
        return solve(self, *arguments)

    monkeypatch.setattr(trials.Trial, "_optimum", sometimes)
    found = diagnose(RIGHT, responses(), jobs=1)
    assert found.shuffled_data == (20, 0, 4, 5 / 21)
    assert found.verdict[1].startswith("It is undecided")
    assert not found.complete


def test_ctrl_c_keeps_the_repairs_that_are_proved(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(ranking.Ranking, "_bound_together", interrupt)
    found = diagnose(CROSSED, responses(), shuffles=2, jobs=1)
    assert found.stopped == "interrupt"
    assert found.open_repairs
    assert found.unproved[0].startswith("Neither solved nor ruled out")
    assert {one.beats_chance for one in found.repairs} == {None}
    for one in found.repairs:
        assert learn(found.repaired(one), responses()).best.error == one.best.error


def test_with_no_time_nothing_is_claimed():
    found = diagnose(CROSSED, responses(), time_limit=0)
    assert (found.stopped, found.verdict, found.repairs) == ("time-limit", [], ())
    assert found.unproved == ["No model was found, so nothing was diagnosed."]


@pytest.mark.parametrize("keyword", ["shuffles", "repairs", "per_node", "jobs"])
def test_a_negative_number_is_refused(keyword):
    with pytest.raises(InputError, match=keyword.replace("_", "-")):
        diagnose(CROSSED, responses(), **{keyword: -1})

from itertools import product
from random import Random

import pytest

from logicfit_compare.benchmark import inference
from logicfit_compare.benchmark.inference import holm, mean_interval, ranks, signed_rank_test


@pytest.mark.parametrize("seed", range(20))
def test_the_signed_rank_test_counts_the_choices_of_signs_that_are_as_extreme(seed):
    random = Random(seed)
    differences = [random.randint(-3, 5) for _ in range(9)]
    kept = [one for one in differences if one]
    places = ranks([abs(one) for one in kept])

    def statistic(signs):
        return abs(sum(p if sign > 0 else -p for p, sign in zip(places, signs, strict=True)))

    totals = list(map(statistic, product((1, -1), repeat=len(kept))))
    share = sum(total >= statistic(kept) for total in totals) / len(totals)
    assert signed_rank_test(differences) == pytest.approx(share)


def test_the_approximation_for_many_values_is_near_the_exact_test(monkeypatch):
    random = Random(1)
    differences = [random.gauss(0.15, 1) for _ in range(80)]
    exact = signed_rank_test(differences)
    monkeypatch.setattr(inference, "_EXACT_UP_TO", 10)
    assert signed_rank_test(differences) == pytest.approx(exact, rel=0.1)


def test_equal_values_share_their_ranks():
    assert ranks([7, 1, 7, 3]) == [3.5, 1, 3.5, 2]


def test_holms_method_scales_by_the_tests_left_and_keeps_the_order():
    assert holm([0.04, 0.01, 0.03, 0.6]) == pytest.approx([0.09, 0.04, 0.09, 0.6])


def test_an_interval_is_about_two_standard_errors_wide_and_gains_nothing_from_copies():
    groups = [[float(n % 2)] for n in range(100)]
    assert mean_interval(groups) == pytest.approx((0.4, 0.6), abs=0.015)
    assert mean_interval([group * 9 for group in groups]) == mean_interval(groups)
    assert mean_interval(groups[:4]) is None

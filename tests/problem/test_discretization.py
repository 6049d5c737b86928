from decimal import Decimal

import pytest

from logicfit.problem.discretization import discretize, scale


@pytest.mark.parametrize(
    ("value", "method", "factor", "expected"),
    [
        ("0.29", "floor", 100, 29),
        ("0.07", "ceil", 100, 7),
        ("0.125", "round", 100, 12),
        ("0.135", "round", 100, 14),
        ("0.125" + "0" * 40 + "1", "round", 100, 13),
        ("0.5", "binary", 1, 1),
        ("0.4999", "binary", 1, 0),
        ("0.1", "floor", 10**50 + 10, 10**49 + 1),
    ],
)
def test_values_count_as_written(value, method, factor, expected):
    assert discretize([Decimal(value), None], method, factor) == [expected, None]


def test_exact_scales_by_the_longest_value():
    columns = [[Decimal("0.5"), None], [Decimal("1e-40"), Decimal(1)]]
    assert scale(columns, "exact", 100) == 10**40

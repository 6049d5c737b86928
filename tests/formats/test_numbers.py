from decimal import Decimal

import pytest

from logicfit import InputError
from logicfit.formats.common.numbers import notation_of


def read(cells, separator):
    return list(map(notation_of([cells], separator).read, cells))


@pytest.mark.parametrize(
    ("cells", "separator", "expected"),
    [
        ([".5", "1.", "+1E-2", "\N{MINUS SIGN}3", "1.234"], ",", "0.5 1 0.01 -3 1.234"),
        (["0,5", "1,234", "1.234", "1.234,5", "2,5e-3"], ";", "0.5 1.234 1234 1234.5 0.0025"),
        (["0.5", "1,234", "1.234", "1,234,567.5"], ",", "0.5 1234 1.234 1234567.5"),
        (["0.125", "1.000"], ";", "0.125 1"),
        (["12 345,5", "1'234"], ";", "12345.5 1234"),
        (["0,5", "1.234"], None, "0.5 1.234"),
        (["0." + "123456789" * 9], ",", "0." + "123456789" * 9),
    ],
)
def test_numbers_are_read_in_the_notation_of_their_table(cells, separator, expected):
    assert read(cells, separator) == list(map(Decimal, expected.split()))


def test_the_usual_words_for_missing_are_missing():
    assert read(["", "NA", "NaN", "nan", "#N/A", "n/a"], ",") == [None] * 6


@pytest.mark.parametrize(
    ("cells", "separator", "message"),
    [
        (["1,234", "17"], ",", "decimals or thousands"),
        (["1.234", "17"], ";", "decimals or thousands"),
        (["0.5", "0,5", "1,234"], "\t", "decimals or thousands"),
        (["1e-999999"], ",", "exponent"),
        (["0e" + "9" * 5000], ",", "exponent"),
        *(([cell], ",", "not a number") for cell in ("inf", "1_0", "<0.1", "#DIV/0!", "1.2.3")),
    ],
)
def test_what_could_be_misread_is_refused(cells, separator, message):
    with pytest.raises(InputError, match=message):
        read(cells, separator)

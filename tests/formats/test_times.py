from decimal import Decimal

import pytest

from logicfit import InputError, read_inputs

NETWORK = [("EGF", 1, "MEK"), ("MEK", 1, "ERK"), ("MEK", 1, "AKT")]
TREATED = "TR:EGF,TR:MEKi,DA:ALL,DV:ERK\n1,0,0,0.1\n1,1,0,0.2\n1,0,30,0.9\n1,1,30,0.3\n"


@pytest.fixture
def read(tmp_path):
    def run(text, time=None, **options):
        (tmp_path / "data.csv").write_text(text)
        return read_inputs(NETWORK, tmp_path / "data.csv", time, **options)

    return run


def untreated(inputs):
    rows = zip(inputs.dataset.conditions, inputs.dataset.values, strict=True)
    return [str(value) for condition, row in rows if not any(condition) for value in row]


@pytest.mark.parametrize(
    ("more", "rest", "expected"),
    [
        ("", "auto", ["0.1", "0.2"]),
        ("", "never", []),
        ("0,0,30,0.4\n", "auto", ["0.4"]),
        ("0,0,30,0.4\n", "always", ["0.4", "0.1", "0.2"]),
        ("0,0,30,NA\n", "auto", ["None", "0.1", "0.2"]),
        ("0,1,30,0.4\n", "auto", ["0.1", "0.2"]),
        ("0,0,60,0.4\n", "auto", ["0.1", "0.2"]),
    ],
)
def test_rows_of_time_0_observe_the_untreated_condition(read, more, rest, expected):
    assert untreated(read(TREATED + more, 30, rest=rest)) == expected


def test_the_rows_at_rest_are_counted_and_announced(read):
    inputs = read(TREATED)
    assert inputs.rest_rows == 2
    assert inputs.notices == ("using 2 rows of time 0 as the untreated condition (--rest auto)",)
    assert read(TREATED, rest="never").notices == ("using time 30: left out 2 rows of time 0",)


def test_time_0_itself_is_taken_as_written(read):
    assert read(TREATED, 0, rest="always").dataset.conditions == ((1, 0), (1, 1))


def test_a_readout_at_time_0_beside_a_later_one_is_at_rest(read):
    dataset = read("TR:EGF,DA:ERK,DA:AKT,DV:ERK,DV:AKT\n1,30,0,0.9,0.1\n").dataset
    assert dataset.conditions == ((1,), (0,))
    assert dataset.values == ((Decimal("0.9"), None), (None, Decimal("0.1")))


def test_an_unknown_rest_is_refused(read):
    with pytest.raises(InputError, match="auto, always or never"):
        read(TREATED, rest=True)

from decimal import Decimal

import pytest

from logicfit import InputError, read_inputs
from logicfit.formats.caspo import read_setup
from logicfit.formats.midas import write_midas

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


COURSE = """TR:EGF,DA:ERK,DA:AKT,DV:ERK,DV:AKT
1,0,0,0.1,0.2
1,30,180,0.9,0.8
0,180,180,0.3,0.4
1,60,60,0.5,0.6
"""


@pytest.mark.parametrize("time", ["30,180", "180, 30.0", [180, 30], (0, "30", 180.0)])
def test_a_course_has_a_row_for_each_time_of_a_condition(read, time):
    dataset = read(COURSE, time).dataset
    assert (dataset.setup.times, dataset.time) == ((30, 180), None)
    rows = zip(dataset.steps, dataset.conditions, dataset.values, strict=True)
    assert [(step, *cues, *map(str, values)) for step, cues, values in rows] == [
        (0, 1, "0.9", "None"),
        (1, 1, "None", "0.8"),
        (1, 0, "0.3", "0.4"),
        (0, 0, "0.1", "0.2"),
    ]


def test_all_is_each_time_after_0_and_one_time_is_no_course(read):
    assert read(COURSE, "all").dataset.setup.times == (30, 60, 180)
    assert read(TREATED, "all").dataset == read(TREATED, [30]).dataset == read(TREATED).dataset


def test_a_course_survives_writing_and_a_setup_keeps_its_times(read, tmp_path):
    dataset = read(COURSE, "all").dataset
    write_midas(dataset, tmp_path / "course.csv")
    again = read_inputs(NETWORK, tmp_path / "course.csv", "all").dataset
    assert again.take([0, 2, 3, 4, 1]) == dataset
    assert read_inputs(NETWORK, dataset, "30,60,180").dataset == dataset
    assert read_setup(dataset.setup.as_json()) == dataset.setup


@pytest.mark.parametrize(
    ("time", "message"),
    [("30,90", "no time 90"), ("30,", "'' is not a number"), (None, "such as 30,60, or all")],
)
def test_a_faulty_list_of_times_is_refused(read, time, message):
    with pytest.raises(InputError, match=message):
        read(COURSE, time)


def test_data_that_is_a_half_throughout_time_0_is_not_taken_in_silence(read):
    text = TREATED.replace("0.1", "0.5").replace("0.2", ".50") + "0,0,30,0.4\n"
    with pytest.raises(InputError, match="--scale cnorode"):
        read(text)
    assert "--scale cnorode" in read(text, rest="never").notices[-1]

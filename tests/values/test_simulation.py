from decimal import Decimal
from itertools import product

import pytest

from logicfit import Dataset, InputError, Model, Setup
from logicfit.values.labels import parse_label
from logicfit.values.simulation import Plate
from logicfit.values.treatments import Treatment

SETUP = Setup(
    ("tnf",),
    ("jun",),
    ("jnk",),
    treatments=(Treatment("mutant", activates=("jun",)), Treatment("serum", stimulates=("tnf",))),
    times=tuple(map(Decimal, (5, 10, 30, 60))),
)
MODEL = Model(frozenset(map(parse_label, ["jnk<-tnf+!jun[-2]", "jun<-jnk"])))
CONDITIONS = list(product((0, 1), repeat=4))


def test_a_plate_holds_each_condition_at_each_time():
    plate = Plate(SETUP, CONDITIONS)
    (vector,) = plate.readouts(MODEL)
    for number, (tnf, inhibitor, _, serum) in enumerate(CONDITIONS):
        on = tnf | serum
        course = [vector >> plate.position(number, step) & 1 for step in range(4)]
        assert course == [on, on, on & inhibitor, on & inhibitor]


def test_a_memory_is_a_shifted_running_or():
    plate = Plate(SETUP, CONDITIONS)
    values = plate.values(MODEL)
    assert values["jun[-2]"] == plate.memory(values["jun"], 2) != 0


def test_each_row_of_a_time_course_needs_its_time():
    rows = CONDITIONS[:2], [(None,)] * 2
    assert Dataset(SETUP, *rows, steps=(3, 1)).take([1]).steps == (1,)
    for steps in (), (0, 4):
        with pytest.raises(InputError, match="steps"):
            Dataset(SETUP, *rows, steps=steps)

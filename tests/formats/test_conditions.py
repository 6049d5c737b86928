import pytest

from logicfit import InputError, Setup
from logicfit.formats.common.reading import File
from logicfit.formats.conditions import read_conditions

SETUP = Setup(("EGF",), ("MEK",), ("ERK",))


def read(text):
    return read_conditions(File("conditions.csv", text.encode()), SETUP)


@pytest.mark.parametrize(
    "text",
    [
        "name,TR:EGF,TR:MEKi\ncontrol,,\nboth,1,1\n",
        "TR:MEKi,TR:EGF,DA:ALL,DV:ERK\n-,-,30,NA\n+,+,30,0.1\n",
        "treatment,readout,value\nnone,ERK,0\nEGF+MEKi,ERK,0\n",
    ],
)
def test_a_row_with_blank_treatments_is_the_untreated_condition(text):
    assert read(text) == ((0, 0), (1, 1))


@pytest.mark.parametrize(
    "text",
    [
        "TR:EGF,TR:MEKi,DA:ALL\n,,min\n1,1,30\n",
        "TR:EGF,TR:MEKi\n-,-\n1,0\n",
        "TR:EGF,TR:MEKi,volume\n-,-,ul\n1,1,50\n",
        "TR:EGF,TR:MEKi,name\n,,(text)\n1,1,both\n",
    ],
)
def test_a_row_of_units_is_no_condition(text):
    with pytest.raises(InputError, match=r"line 2: .* row of units"):
        read(text)

from decimal import Decimal

import pandas as pd
import pytest

from logicfit import InputError, read_family
from logicfit.formats.caspo import read_setup

SETUP = {"stimuli": ["a"], "inhibitors": [], "readouts": ["b"]}
PULSE = pd.DataFrame({"b<-a+!c[-1]": [1], "c<-b": [1]})


def test_a_delayed_input_is_read_with_the_times_of_its_setup():
    family = read_family(PULSE, {**SETUP, "times": [5, "7.5"]})
    assert family.setup.times == (5, Decimal("7.5"))
    assert {(one.node, one.delay) for one in family.candidates[0].inputs} == {("a", 0), ("c", 1)}


def test_a_setup_with_too_few_times_does_not_drop_a_delay():
    with pytest.raises(InputError, match=r"c\[-1\], which needs a setup with at least 2 times"):
        read_family(PULSE, SETUP)


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ({"times": [30, 5]}, "different numbers, in order"),
        ({"times": [5]}, "two or more"),
        ({"times": "5,30"}, "must be lists"),
        ({"treatments": [{"name": "x", "blocks": ["b"]}]}, "some of stimulates, inhibits"),
        ({"treatments": [{"name": "x", "inhibits": ["b"]}] * 2}, "the treatment x 2 times"),
    ],
)
def test_a_faulty_setup_is_refused_by_cause(more, message):
    with pytest.raises(InputError, match=message):
        read_setup({**SETUP, **more})

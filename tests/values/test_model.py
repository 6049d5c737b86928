import pytest

from logicfit import Gate, Input, InputError, Model
from logicfit.values.labels import label, parse_label

TOY = Model(frozenset(map(parse_label, ["d<-a", "e<-b", "e<-c", "f<-d+e", "g<-!c+e"])))


def test_a_model_prints_as_rules_with_inputs_first():
    lines = str(TOY).splitlines()
    assert sorted(lines) == ["d = a", "e = b OR c", "f = d AND e", "g = NOT c AND e"]
    assert lines.index("e = b OR c") < lines.index("f = d AND e")


@pytest.mark.parametrize("stimuli", [["a", "c"], {"a": 1, "b": 0, "c": True}])
def test_an_inhibited_node_is_off_and_switches_nothing_on(stimuli):
    values = TOY.simulate(stimuli, "d")
    assert values == {"a": 1, "b": 0, "c": 1, "d": 0, "e": 1, "f": 0, "g": 0}


def test_a_cycle_is_named():
    with pytest.raises(InputError, match=r"cycle: \w -> \w -> \w"):
        Model(frozenset(map(parse_label, ["a<-b", "b<-a"]))).simulate()


@pytest.mark.parametrize("name", ["Ca2+", "!x", "a<-b", "50%2B", "5%", "a;b", "GSK3A/GSK3B", "x<"])
def test_any_name_survives_a_label(name):
    gate = Gate(name, tuple(sorted([Input(name, -1), Input("b", 1)])))
    assert parse_label(label(gate)) == gate

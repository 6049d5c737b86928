import pytest

from logicfit import Gate, Input, InputError, Model, Setup
from logicfit.values.labels import label, parse_label
from logicfit.values.treatments import Treatment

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


def model_of(*labels, **fields):
    return Model(frozenset(map(parse_label, labels)), **fields)


@pytest.mark.parametrize(
    ("cues", "advice"),
    [
        ({"stimuli": ["a", "di"]}, r"inhibitors=\['d'\]"),
        ({"inhibitors": "di"}, r"inhibitors=\['d'\]"),
        ({"stimuli": {"A": 1}}, "nearest: a"),
        ({"stimuli": {"a": -1}}, "a is -1, not 1"),
        ({"treatments": "aspirin"}, "no treatment aspirin"),
    ],
)
def test_a_cue_that_would_be_misread_is_refused(cues, advice):
    with pytest.raises(InputError, match=advice):
        TOY.simulate(**cues)


def test_a_cue_of_the_setup_is_known_though_the_model_does_not_use_it():
    model = model_of("r<-a", setup=Setup(("a", "b"), ("k",), ("r",)))
    assert model.simulate(["a", "b"], ["k"]) == {"a": 1, "b": 1, "r": 1}


def test_a_node_that_is_read_but_has_no_rule_is_said_to_be_always_off():
    model = model_of("r<-a+!k", setup=Setup(("a",), (), ("r",)))
    assert str(model) == "r = a AND NOT k\nk is always off: it has no rule"


def test_a_mutant_is_on_where_applied_follows_its_rule_elsewhere_and_yields_to_a_drug():
    treatments = Treatment("G12D", activates=("ras",)), Treatment("drug", inhibits=("ras", "x"))
    model = model_of(
        "ras<-egf", "erk<-ras", setup=Setup(("egf",), (), ("erk",), treatments=treatments)
    )
    assert model.simulate()["erk"] == 0
    assert model.simulate("egf")["erk"] == 1
    assert model.simulate(treatments="G12D")["erk"] == 1
    assert model.simulate("egf", treatments=["G12D", "drug"])["erk"] == 0


def test_slow_feedback_makes_a_transient_and_counts_twice():
    model = model_of("jnk<-tnf+!jun[-2]", "jun<-jnk")
    assert [values["jnk"] for values in model.simulate_course("tnf")] == [1, 1, 0]
    assert model.simulate("tnf") == {"jnk": 0, "jun": 0, "tnf": 1}
    assert model.size == 4
    assert (Input("jun[-2]", -1).node, Input("jun[-2]", -1).delay) == ("jun", 2)

"""The report on a time course, and on data with named treatments."""

from decimal import Decimal
from xml.etree.ElementTree import fromstring

import pytest
from pages import SVG, dataset, report, text_of, texts

import logicfit
from logicfit import Setup, learn
from logicfit.values.treatments import Treatment

TIMES = Decimal(10), Decimal(60)


def dashed(figure):
    return {
        gate.findtext(SVG + "title").partition(":")[0]: [
            "stroke-dasharray" in line.attrib for line in gate.iter(SVG + "path")
        ]
        for gate in fromstring(figure.svg).iterfind(".//*[@class='gate']")
    }


@pytest.fixture(scope="module")
def transient():
    """b comes on early, and c, which it switches on, then shuts it off."""
    setup = Setup(("a",), ("b",), ("b", "c"), times=TIMES)
    table = "00 0 0, 10 0.9 1, 11 0 0, 00 0 0, 10 0.1 0"
    edges = [("a", 1, "b"), ("b", 1, "c"), ("c", -1, "b")]
    return report(learn(edges, dataset(setup, table, (0, 0, 0, 1, 1))))


def test_only_the_slow_input_of_a_gate_is_dashed(transient):
    lines = {"c ← b": [False], "b ← a AND NOT c[-1]": [False, True, False]}
    assert dashed(transient.figures["best"]) == lines
    assert "slow: acts at a later time" in texts(transient.figures["best"])
    assert "c ⊣ b 100% 100% b ← a" in text_of(transient, "edges")
    assert "a → b 100% 0% b ← a" in text_of(transient, "edges")


def test_each_readouts_course_is_shown_beside_its_prediction(transient):
    tips = texts(transient.figures["courses"], "title")
    assert len(tips) == 6
    assert (
        "b, a\nat 10: measured 0.90, predicted 1.00\nat 60: measured 0.10, predicted 0.00" in tips
    )
    assert any(tip.endswith("at 60: measured nothing, predicted 0.00") for tip in tips)
    assert "c, a, at time 60\nmeasured 0.00\npredicted 0.00" in texts(
        transient.figures["fit"], "title"
    )


def test_a_slow_edge_from_a_node_to_itself_is_drawn():
    data = dataset(Setup(("a",), (), ("b",), times=TIMES), "1 1, 1 0, 0 0, 0 0", (0, 1, 0, 1))
    page = report(learn([("a", 1, "b"), ("b", -1, "b")], data))
    assert dashed(page.figures["best"]) == {"b ← a AND NOT b[-1]": [False, True, False]}
    assert set(dashed(page.figures["prior"])) == {"b ← a", "b ← NOT b"}


def test_a_design_says_when_to_measure():
    data = dataset(Setup(("a",), (), ("b",), times=TIMES), "1 1, 0 0", (1, 0))
    result = learn([("a", 1, "b")], data, size=1)
    page = report(result, design=logicfit.design(result.family))
    words = texts(page.figures["design"])
    assert words[words.index("Measure at time") + 1] == "10"
    assert "Already in the data" not in words


def test_treatments_go_by_their_own_names():
    drug, mutant = Treatment("Drug", inhibits=("k", "m")), Treatment("Mutant", activates=("k",))
    setup = Setup(("a",), (), ("b",), treatments=(drug, mutant))
    data = dataset(setup, "000 0, 100 1, 110 0, 001 1, 011 0.9")
    page = report(learn([("a", 1, "k"), ("k", 1, "b"), ("a", 1, "m")], data))
    assert {"Drug", "Mutant"} <= set(texts(page.figures["fit"]))
    assert "b Drug + Mutant 0.90 0.00" in text_of(page, "fit")
    assert "treatments Drug inhibits k, m Mutant activates k" in text_of(page, "settings")
    assert "k: inhibited by Drug, activated by Mutant" in texts(page.figures["best"], "title")
    assert not {"Drug", "Mutant"} & set(texts(page.figures["best"]))

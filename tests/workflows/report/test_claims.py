"""The page and its figures claim what was proved, and no more."""

import dataclasses
from xml.etree.ElementTree import fromstring

import pytest
from pages import SVG, Page, dataset, notes, report, text_of, texts

import logicfit
from logicfit import Family, Setup, learn

FILES = logicfit.example()
CLAIMS = (
    "optimum is proved",
    "no smaller model fits as well",
    "in every model,",
    "has every model",
    "no experiment",
    "No model of the family",
)


@pytest.fixture(scope="module")
def optimum():
    return learn(FILES.network, FILES.data)


def stopped(result):
    """The result as a time limit would have left it, with one model and a fifth unproved."""
    whole = result.family
    first = [whole.buckets[0].first(1)]
    family = Family(whole.candidates, whole.setup, first, False, result.problem.dataset)
    changes = {"status": "feasible", "stopped": "time-limit", "bound": result.error * 4 // 5}
    return dataclasses.replace(result, family=family, **changes)


def test_a_stopped_search_makes_none_of_the_claims_of_a_complete_one():
    result = learn([("a", 1, "b")], dataset(Setup(("a",), (), ("b",)), "0 0, 1 0.9"))
    whole, cut = (" ".join(report(one).html.split()) for one in (result, stopped(result)))
    assert [claim for claim in CLAIMS if claim not in whole] == []
    assert [claim for claim in CLAIMS if claim in cut] == []


def test_a_stopped_search_gives_its_gap_on_the_page_and_under_every_figure(optimum):
    page = report(cut := stopped(optimum))
    assert "the gap is 20.0%" in Page(page.html).text
    assert f"none is below {cut.bound:,}" in Page(page.html).text
    for figure in page.figures.values():
        assert "Incomplete result" in notes(figure)
        assert "gap 20.0%" in notes(figure)


@pytest.mark.parametrize(
    ("limit", "cause"), [({"max_models": 5}, "--max-models"), ({"one": True}, "Only one optimum")]
)
def test_an_incomplete_family_says_so_before_anything_else(limit, cause):
    text = Page(report(learn(FILES.network, FILES.data, fit="0.05", **limit)).html).text
    assert cause in text.partition("Incomplete result.")[2].partition("Logic models")[0]
    assert "gap" not in text


def test_an_edge_that_every_model_has_in_some_gate_reads_100_percent():
    # Either of x and y is needed beside a, so each gate is in half of the models.
    data = dataset(Setup(("a", "x", "y"), (), ("b",)), "111 1, 100 0, 011 0")
    page = report(learn([(source, 1, "b") for source in "axy"], data))
    assert "a → b 100% b ← a AND x" in text_of(page, "edges")
    assert "x → b 50% b ← a AND x" in text_of(page, "edges")


def test_a_gate_that_one_model_in_hundreds_lacks_does_not_read_100_percent():
    stimuli = tuple(f"s{number}" for number in range(8))
    data = dataset(Setup(("a", *stimuli), (), ("b",)), "100000000 0.5")
    edges = [(source, 1, "b") for source in ("a", *stimuli)]
    result = learn(edges, data, length=1, size=9)
    whole = result.family
    models = [m for m in whole if "b<-a" in map(str, m.gates) or not m.gates]
    family = Family.of(models, whole.setup, data)
    edges = text_of(report(dataclasses.replace(result, family=family)), "edges")
    assert "b ← a 50% >99%" in edges
    assert "100%" not in edges


@pytest.fixture(scope="module")
def padded():
    """Two lean models, b = a and b = x, and three more that add a gate to no effect."""
    data = dataset(Setup(("a", "x", "idle"), (), ("b",)), "110 1, 000 0")
    edges = [(source, 1, "b") for source in ("a", "x", "idle")]
    return report(learn(edges, data, length=1, size=1))


def test_shares_lead_with_the_lean_models(padded):
    assert "5 models in the family, 2 of them lean" in Page(padded.html).text
    table = "Gate Lean models All models b ← a 50% 60% b ← x 50% 60% b ← idle 0% 40%"
    assert table in text_of(padded, "edges")
    assert texts(padded.figures["gates"])[:3] == ["b ← a", "50%", "60%"]


def test_a_saved_network_says_how_many_gates_are_not_drawn(padded, tmp_path):
    padded.figures["network"].save(tmp_path / "network.svg")
    assert "1 gate not drawn" in (tmp_path / "network.svg").read_text(encoding="utf-8")


def test_an_edge_is_thicker_the_more_lean_models_have_it():
    data = dataset(Setup(("a", "x"), (), ("b", "c")), "11 1 1, 00 0 0")
    page = report(learn([("a", 1, "b"), ("x", 1, "b"), ("a", 1, "c")], data))
    widths = {
        gate.findtext(SVG + "title")[:5]: float(gate.find(SVG + "path").get("stroke-width"))
        for gate in fromstring(page.figures["network"].svg).iterfind(".//*[@class='gate']")
    }
    assert widths["c ← a"] > widths["b ← a"] == widths["b ← x"]


def test_a_node_that_is_read_but_has_no_rule_is_said_to_be_always_off():
    data = dataset(Setup(("a",), ("k",), ("b",)), "00 1, 10 1")
    page = report(learn([("a", 1, "k"), ("k", -1, "b")], data, connected=False))
    for name in "network", "best":
        assert "k has no rule, and is always off" in notes(page.figures[name])
        assert "k: inhibited; no rule, so always off" in texts(page.figures[name], "title")
    assert "b = NOT k These nodes have no rule, so they are always off: k" in Page(page.html).text

import dataclasses
import re
from decimal import Decimal
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest
from pages import SVG, Page, dataset, notes, report, text_of, texts, tiny

import logicfit
from logicfit import Dataset, Family, InputError, Network, Setup, learn

FILES = logicfit.example()


@pytest.fixture(scope="module")
def result():
    return learn(FILES.network, FILES.data, fit="0.05")


@pytest.fixture(scope="module")
def made(result):
    return report(result)


def test_the_page_states_the_result_and_its_settings(made, result):
    text = Page(made.html).text
    assert f"{result.models} models in the family" in text
    assert f"{len(result.family.behaviors())} behaviors" in text
    for words in f"{result.mse:.4f}", "within 5%", "fit 0.05", "The optimum is proved":
        assert words in text
    assert "Incomplete" not in text


@pytest.mark.parametrize("term", ["gate", "error", "tolerance", "size", "lean", "misfits"])
def test_a_term_is_explained_where_it_first_stands(made, term):
    body = made.html.partition("<body>")[2]
    assert body.index(f"<dfn>{term}</dfn>") + len("<dfn>") == re.search(rf"\b{term}", body).start()


def test_the_page_needs_nothing_outside_itself(made):
    assert set(re.findall(r"\w+://[^\"]*", made.html)) == {SVG[1:-1]}
    assert not re.search(r"\ssrc=|<link|url\(|@import|href=\"[^#]", made.html)
    anchors = set(re.findall(r'href="#(\w+)"', made.html))
    assert anchors == set(re.findall(r'<section id="(\w+)"', made.html))


def test_a_compressed_edge_is_traced_to_its_original_path():
    edges = [("a", -1, "x"), ("x", -1, "b"), ("a", 1, "y"), ("y", -1, "c")]
    page = report(
        learn(edges, dataset(Setup(("a",), (), ("b", "c")), "0 0 0, 1 1 0"), compress="caspo")
    )
    assert "b ← a: in 100% of the models\na ⊣ x ⊣ b" in texts(page.figures["network"], "title")
    assert "a → b 100% b ← a a ⊣ x ⊣ b a ⊣ c 0% in no model a → y ⊣ c" in text_of(page, "edges")


def test_rules_are_in_name_order_with_the_nodes_that_stay_off():
    edges = [("s", 1, "Z"), ("Z", 1, "a"), ("a", 1, "M"), ("s", 1, "idle")]
    data = dataset(Setup(("s",), (), ("Z", "a", "M", "idle")), "0 0 0 0 0, 1 1 1 1 0")
    text = text_of(report(learn(edges, data)), "network")
    assert "a = Z M = a Z = s These nodes have no rule, so they are always off: idle" in text


def test_a_misfit_is_judged_on_the_mean_of_the_replicates():
    # No model can switch b on without a, and the stray 0.1 is outweighed.
    page = report(tiny([(0, "0.9"), (0, "0.7"), (1, "1"), (1, "0.9"), (1, "0.1"), (1, None)]))
    assert "1 of 2 measured cells" in Page(page.html).text
    tips = texts(page.figures["fit"], "title")
    assert "b, untreated\nmeasured 0.90, 0.70\npredicted 0.00" in tips
    assert "b, a\nmeasured 1.00, 0.90, 0.10\npredicted 1.00" in tips
    assert "The 1 misfit" in text_of(page, "fit")
    assert text_of(page, "fit").endswith("b untreated 0.80 0.00 0.90, 0.70")
    assert "0.424" in texts(page.figures["fit"])


def test_the_behaviors_figure_gives_the_share_of_conditions_that_differ():
    page = report(tiny([(1, "0.6")], fit_abs=10_000))
    assert texts(page.figures["behaviors"])[-5:] == ["2", "0.3600", "0", "1", "50%"]


def test_the_bubbles_hold_every_model(made, result):
    tips = texts(made.figures["sizes"], "title")
    assert sum(int(tip.split()[0]) for tip in tips) == result.models


def test_behaviors_that_take_too_long_are_left_out_with_a_notice():
    page = report(learn(FILES.network, FILES.data, fit="0.05"), time_limit=0)
    assert "behaviors" not in page.figures
    assert "Predicted by the best model" in texts(page.figures["fit"])
    assert page.notices[0] in Page(page.html).text


@pytest.mark.parametrize(
    "settings",
    [{}, {"discretization": "exact", "fit_abs": 2}, {"factor": 10**400, "fit": 100, "size": 1}],
)
@pytest.mark.parametrize("values", [("0", "0"), ("0", "1"), ("0.2", "0.7"), (None, "1")])
def test_empty_models_perfect_fits_and_any_scale_of_error_are_shown(values, settings):
    result = tiny(list(enumerate(values)), **settings)
    page = logicfit.report(result)
    assert f"{result.mse:.4f}" in Page(page.html).text
    assert {"a", "b"} <= set(texts(page.figures["network"]))


def test_a_result_with_no_model_is_refused(result):
    empty = Family(result.family.candidates, result.family.setup, [], False)
    with pytest.raises(InputError, match="nothing to report"):
        report(dataclasses.replace(result, family=empty))


def test_names_stay_text():
    a, via, b = "<img src=x>", "</svg><b>&amp;", "\"'{{7*7}}%s]]>"
    data = Dataset(Setup((a,), (), (b,)), ((1,),), ((Decimal("0.6"),),))
    result = learn([(a, 1, via), (via, 1, b)], data, fit_abs=10_000)
    inputs = dataclasses.replace(result.inputs, cell_line="<img>", notices=("<img>",))
    page = logicfit.report(dataclasses.replace(result, inputs=inputs))
    assert "<img" not in page.html
    assert Page(page.html).tags.count("svg") == len(page.figures)
    assert f"{a} → {via} → {b}" in Page(page.html).text
    for name in "evidence", "network", "best", "prior", "fit":
        assert {a, b} <= set(texts(page.figures[name]))


def test_a_large_study_shows_its_worst_conditions_and_says_so():
    stimuli = tuple(f"s{number}" for number in range(8))
    conditions = tuple(tuple(n >> bit & 1 for bit in range(8)) for n in range(256))
    values = tuple((Decimal(c[0] != (n == 255)),) for n, c in enumerate(conditions))
    result = learn(
        Network([("s0", 1, "b")], stimuli), Dataset(Setup(stimuli, (), ("b",)), conditions, values)
    )
    page = report(result)
    assert "the 100 of 256 conditions" in notes(page.figures["fit"])
    tips = [tip for tip in texts(page.figures["fit"], "title") if tip.startswith("b, ")]
    assert (len(tips), tips.count(f"b, {' + '.join(stimuli)}\nmeasured 0.00\npredicted 1.00")) == (
        200,
        2,
    )


def test_a_family_of_billions_is_reported_without_being_listed():
    readouts = tuple(f"r{number}" for number in range(32))
    edges = [("s", 1, "x"), ("s", 1, "y"), *((via, 1, r) for via in "xy" for r in readouts)]
    data = Dataset(Setup(("s",), (), ("x", "y", *readouts)), ((1,),), ((Decimal(1),) * 34,))
    result = learn([*edges], data, count=True)
    assert f"{2**32:,} models in the family" in Page(report(result).html).text


def test_notebooks_get_the_figures_and_the_page(made):
    assert fromstring(made.figures["network"]._repr_svg_()).tag == SVG + "svg"
    assert unescape(re.search(r'srcdoc="([^"]*)"', made._repr_html_())[1]) == made.html


def test_knowledge_costs_and_the_penalty_are_stated_at_the_top(made):
    edges = [("a", 1, "b"), ("x", 1, "b"), ("x", -1, "b")]
    network = Network(edges, costs={edges[0]: Decimal("2.5")})
    data = dataset(Setup(("a", "x"), (), ("b",)), "00 0, 10 1")
    demands = {"require": ["a->b"], "forbid": ["b<-x"], "max_size": 4, "penalty": "0.2"}
    page = report(learn(network, data, **demands))
    top = Page(page.html.partition("<nav>")[0]).text
    for words in (
        "Required in every model: a->b",
        "Forbidden in every model: b<-x",
        "larger than 4",
        "penalty of 0.2",
        "the sum of the costs",
        "a size of at most 2.5",
    ):
        assert words in top
    assert "least error" not in top
    assert "a → b 100% 2.5 b ← a" in text_of(page, "edges")
    assert 'id="knowledge"' not in made.html


def test_a_family_in_place_of_its_result_is_refused_clearly():
    toy = logicfit.example("toy")
    with pytest.raises(logicfit.InputError, match="not a Family"):
        logicfit.report(logicfit.learn(toy.network, toy.data).family)

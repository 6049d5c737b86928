import dataclasses
import re
from decimal import Decimal
from html import unescape
from html.parser import HTMLParser
from xml.etree.ElementTree import fromstring

import pytest

import logicfit
from logicfit import Dataset, Family, InputError, Network, Setup, learn, report
from logicfit.workflows.report.wording import percent

SVG = "{http://www.w3.org/2000/svg}"
FILES = logicfit.example()


class Page(HTMLParser):
    """The tags of a page, and the text that a reader sees outside the figures."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.words = [], []
        self.feed(re.sub(r"<(svg|style|script)\b.*?</\1>", r"<\1></\1>", html, flags=re.S))
        self.text = " ".join(" ".join(self.words).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.words.append(data)


def texts(figure, tag="text"):
    return [element.text for element in fromstring(figure.svg).iter(SVG + tag)]


def tiny(rows, **settings):
    """One stimulus, one readout, and (dose, value) rows."""
    conditions, values = zip(*(((d,), (v and Decimal(v),)) for d, v in rows), strict=True)
    data = Dataset(Setup(("a",), (), ("b",)), conditions, values)
    return learn([("a", 1, "b")], data, **settings)


@pytest.fixture(scope="module")
def result():
    return learn(FILES.network, FILES.data, fit="0.05")


@pytest.fixture(scope="module")
def made(result):
    return report(result)


def test_the_page_states_the_result_and_its_settings(made):
    text = Page(made.html).text
    for words in "98 models in the family", "11 behaviors", "0.0364", "within 5%", "fit 0.05":
        assert words in text
    assert "Incomplete" not in text


def test_the_page_needs_nothing_outside_itself(made):
    assert set(re.findall(r"\w+://[^\"]*", made.html)) == {SVG[1:-1]}
    assert not re.search(r"\ssrc=|<link|url\(|@import|href=\"[^#]", made.html)
    anchors = set(re.findall(r'href="#(\w+)"', made.html))
    assert anchors == set(re.findall(r'<section id="(\w+)"', made.html))


def test_an_edge_is_thicker_the_more_models_have_it(made, result):
    widths = {
        group.findtext(SVG + "title").partition(":")[0]: float(
            group.find(SVG + "path").get("stroke-width")
        )
        for group in fromstring(made.figures["network"].svg).iterfind(".//*[@class='gate']")
    }
    shares = {str(gate): share for gate, share in result.family.frequencies().items()}
    assert shares["STAT3<-IL6+!p38"] > shares["CREB<-ERK"] > shares["PI3K<-IL6"]
    assert widths["STAT3 ← IL6 AND NOT p38"] > widths["CREB ← ERK"] > widths["PI3K ← IL6"]


def test_a_compressed_edge_is_traced_to_its_original_path(made):
    path = "AKT ⊣ TSC2 ⊣ mTOR → S6K"
    assert f"S6K ← AKT: in 100% of the models\n{path}" in texts(made.figures["network"], "title")
    assert f"AKT → S6K S6K ← AKT 100% {path}" in Page(made.html).text
    assert "AKT ⊣ MEK in no model AKT ⊣ RAF → MEK" in Page(made.html).text


def test_a_misfit_is_judged_on_the_mean_of_the_replicates():
    # No model can switch b on without a, and the stray 0.1 is outweighed.
    page = report(tiny([(0, "0.9"), (0, "0.7"), (1, "1"), (1, "0.9"), (1, "0.1"), (1, None)]))
    assert "1 of 2 measured cells" in Page(page.html).text
    tips = texts(page.figures["fit"], "title")
    assert "b, untreated\nmeasured 0.90, 0.70\npredicted 0.00" in tips
    assert "b, a\nmeasured 1.00, 0.90, 0.10\npredicted 1.00" in tips
    assert "0.424" in texts(page.figures["fit"])


def test_the_behaviors_figure_gives_the_share_of_conditions_that_differ():
    page = report(tiny([(1, "0.6")], fit_abs=10_000))
    assert texts(page.figures["behaviors"])[-5:] == ["2", "0.3600", "0", "1", "50%"]


def test_the_bubbles_hold_every_model(made):
    tips = texts(made.figures["sizes"], "title")
    assert sum(int(tip.split()[0]) for tip in tips) == 98


@pytest.mark.parametrize(
    ("limit", "cause"), [({"max_models": 5}, "--max-models"), ({"one": True}, "Only one optimum")]
)
def test_an_incomplete_result_says_so_before_anything_else(limit, cause):
    text = Page(report(learn(FILES.network, FILES.data, fit="0.05", **limit)).html).text
    top = text.partition("Incomplete result.")[2].partition("Logic models")[0]
    assert cause in top
    assert "Every model" not in text


def test_an_unproved_optimum_is_not_called_proved(result):
    family = Family(result.family.candidates, result.family.setup, result.family.buckets, False)
    cut = dataclasses.replace(
        result, status="feasible", stopped="time-limit", bound=1234, family=family
    )
    text = Page(report(cut).html).text
    assert "not proved optimal" in text
    assert "none is below 1,234" in text
    assert "optimum is proved" not in text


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
    page = report(result)
    assert f"{result.mse:.4f}" in Page(page.html).text
    assert {"a", "b"} <= set(texts(page.figures["network"]))


def test_a_result_with_no_model_is_refused(result):
    empty = Family(result.family.candidates, result.family.setup, [], False)
    with pytest.raises(InputError, match="nothing to report"):
        report(dataclasses.replace(result, family=empty))


def test_names_stay_text(made):
    a, via, b = "<img src=x>", "</svg><b>&amp;", "\"'{{7*7}}%s]]>"
    data = Dataset(Setup((a,), (), (b,)), ((1,),), ((Decimal("0.6"),),))
    result = learn([(a, 1, via), (via, 1, b)], data, fit_abs=10_000)
    inputs = dataclasses.replace(result.inputs, cell_line="<img>", notices=("<img>",))
    page = report(dataclasses.replace(result, inputs=inputs))
    assert "<img" not in page.html
    assert set(Page(page.html).tags) <= set(Page(made.html).tags)
    assert f"{a} → {via} → {b}" in Page(page.html).text
    for name in "network", "best", "prior", "fit":
        assert {a, b} <= set(texts(page.figures[name]))


def test_a_large_study_shows_its_worst_conditions_and_says_so():
    stimuli = tuple(f"s{number}" for number in range(8))
    conditions = tuple(tuple(n >> bit & 1 for bit in range(8)) for n in range(256))
    values = tuple((Decimal(c[0] != (n == 255)),) for n, c in enumerate(conditions))
    result = learn(
        Network([("s0", 1, "b")], stimuli), Dataset(Setup(stimuli, (), ("b",)), conditions, values)
    )
    page = report(result)
    assert "the 100 of 256 conditions" in Page(page.html).text
    tips = texts(page.figures["fit"], "title")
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


def test_a_share_is_never_rounded_to_all_or_none():
    assert list(map(percent, (0, 0.001, 0.5, 0.999, 1))) == ["0%", "<1%", "50%", ">99%", "100%"]

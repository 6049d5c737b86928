import dataclasses

import pytest
from pages import dataset, notes, text_of, texts

import logicfit
from logicfit import Setup, learn, report
from logicfit.workflows.evidence.evidence import evidence
from logicfit.workflows.front.front import front
from logicfit.workflows.report import findings

# b needs a. d follows b or, by a longer way, a through two inhibitions. Nothing needs x.
EDGES = [("a", 1, "b"), ("x", -1, "b"), ("b", 1, "d"), ("a", -1, "m"), ("m", -1, "d")]
DATA = dataset(Setup(("a", "x"), (), ("b", "d")), "00 0 0, 10 0.9 1, 11 0.8 1")
PLAIN = {"compress": "none"}


@pytest.fixture(scope="module")
def result():
    return learn(EDGES, DATA, **PLAIN)


@pytest.fixture
def no_solver(monkeypatch):
    monkeypatch.setattr(findings, "get_backend", lambda name: pytest.fail("a solver was started"))


def test_the_page_leads_with_what_each_edge_is_worth(result):
    page = report(result)
    assert page.html.index("<section") == page.html.index('<section id="evidence"')
    # The optimum misses by 0.1 and 0.2. Without a -> b, b = NOT x misses by 1, 0.1 and 0.8.
    assert result.error == 500
    assert "1 of the 5 edges is needed" in text_of(page, "evidence")
    assert texts(page.figures["evidence"], "title") == ["without a → b: +14,000 (2800.0%)"]
    assert "does as well without any one of these: b → d." in text_of(page, "evidence")
    assert "b → d 100% as good, at size +1" in text_of(page, "edges")
    assert "x ⊣ b 0% as good in no model" in text_of(page, "edges")
    assert "front" in page.figures


def test_an_edge_that_the_demands_need_leaves_no_model():
    page = report(learn(EDGES, DATA, require=["b->d"], **PLAIN))
    assert "without b → d: no model is left" in texts(page.figures["evidence"], "title")


def test_under_a_penalty_the_rise_includes_it():
    page = report(learn(EDGES, DATA, penalty="0.1", **PLAIN))
    assert "without b → d: +1,000 (40.0%)" in texts(page.figures["evidence"], "title")
    assert "Rise in error with its penalty without the edge" in texts(page.figures["evidence"])


def test_saved_or_given_findings_need_no_solver(result, tmp_path, request):
    solved = report(result).html
    logicfit.save(result, tmp_path)
    found = {"evidence": evidence(EDGES, DATA, **PLAIN), "front": front(EDGES, DATA, **PLAIN)}
    for one in found.values():
        one.save(tmp_path)
    request.getfixturevalue("no_solver")
    assert report(tmp_path).html == report(result, **found).html == solved


def test_without_a_solver_the_page_says_how_to_get_them(result, no_solver):
    slow = dataclasses.replace(result, seconds={**result.seconds, "solve": 60})
    for page in report(result, solve=False), report(slow):
        assert not {"evidence", "front"} & set(page.figures)
        assert "logicfit evidence" in text_of(page, "evidence")


def test_findings_for_other_settings_are_not_used(result, tmp_path):
    logicfit.save(result, tmp_path)
    (other := evidence(EDGES, DATA, forbid=["b->d"], **PLAIN)).save(tmp_path)
    for page in report(tmp_path, solve=False), report(result, evidence=other, solve=False):
        assert "evidence" not in page.figures
        assert "is not used" in page.notices[0]


def test_an_edge_that_was_left_open_is_shown_with_its_bound_only(result):
    whole = evidence(EDGES, DATA, **PLAIN)
    first = dataclasses.replace(whole.edges[0], proved=False, bound=600, increase=None)
    cut = dataclasses.replace(whole, edges=(first, *whole.edges[1:]), stopped="time-limit")
    page = report(result, evidence=cut, solve=False)
    assert texts(page.figures["evidence"], "title") == ["without a → b: at least +100 (20.0%)"]
    assert "Incomplete" in notes(page.figures["evidence"])
    assert "14,000" not in page.html

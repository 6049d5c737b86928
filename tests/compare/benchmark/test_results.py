import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from logicfit_compare import Benchmark
from logicfit_compare.benchmark.page import write_page
from logicfit_compare.benchmark.plan import read_plan
from logicfit_compare.benchmark.runs import Row


def benchmark(rows, **settings):
    plan = {
        "instances": {row.instance: {"generate": {"nodes": 4}} for row in rows},
        "solvers": {name: {} for name in "abc"} | {"peer": {"caspo": sys.executable}},
        "settings": settings,
        "baseline": ["b", "c"],
        "time_limit": 10,
    }
    return Benchmark(read_plan(plan), tuple(rows))


def run(solver, outcome=1.0, instance="i", **columns):
    row = Row(instance, "default", solver, 0, 1)
    if isinstance(outcome, str):
        return replace(row, status=outcome, **columns)
    answer = {"proved": True, "error": 5, "size": 3, "models": 2, "fingerprint": "f"}
    return replace(row, status="solved", search=outcome, **answer | columns)


TIMES = {
    "both": {"a": [0.5, 1, "time-limit"], "b": [8], "c": [2]},
    "one baseline": {"a": [0.5], "b": [4], "c": ["time-limit"]},
    "no baseline": {"a": [0.3125], "b": ["time-limit"], "c": ["time-limit"]},
    "only baseline": {"a": ["crash"], "b": [5], "c": [6]},
    "crashed baseline": {"a": [1], "b": ["crash"], "c": ["unsupported"]},
    "nobody": {"a": ["time-limit"], "b": ["time-limit"], "c": ["time-limit"]},
}
ROWS = [run(s, t, name) for name, case in TIMES.items() for s, own in case.items() for t in own]


def test_speed_is_the_geometric_mean_of_medians_against_the_better_baseline():
    score = benchmark(ROWS).scores["a"]
    assert score.speed == (pytest.approx((2 * 8) ** (1 / 2)), 2)
    assert score.speed_at_limit == (pytest.approx((2 * 8 * 32 * 0.5) ** (1 / 4)), 4)


def test_par2_charges_twice_the_limit_for_a_failure_and_nothing_for_an_unsupported_run():
    score = benchmark(ROWS).scores["c"]
    assert (score.solved, score.runs, score.par2) == (2, 5, (2 + 6 + 3 * 20) / 5)


NONE, SAME = {"compress": "none"}, {"compress": "none", "connected": True}


@pytest.mark.parametrize(
    ("other", "settings", "verdict", "reason"),
    [
        (run("b"), {}, "agree", ""),
        (run("a"), {}, "inconclusive", ""),
        (run("b", "time-limit", error=5, size=3), {}, "inconclusive", ""),
        (
            run("b", "time-limit", error=4, size=9),
            {},
            "disagree",
            "a calls error 5, size 3 optimal",
        ),
        (run("b", size=4), {}, "disagree", "b calls error 5, size 4 optimal, but a has"),
        (run("b", models=3), {}, "disagree", "a has 2, b has 3"),
        (run("b", fingerprint="g"), {}, "disagree", "fingerprint"),
        (run("peer", error=4), {}, "inconclusive", ""),
        (run("peer", error=6), NONE, "inconclusive", ""),
        (run("peer", error=4), NONE, "disagree", "a calls"),
        (run("peer", error=6), SAME, "disagree", "peer calls"),
        (run("peer", fingerprint=None), SAME, "agree", ""),
    ],
)
def test_agreement_needs_two_finished_solvers_and_names_who_is_refuted(
    other, settings, verdict, reason
):
    (found,) = benchmark([run("a"), other], **settings).agreements.values()
    assert found.verdict == verdict and reason in found.reason


def test_the_page_stands_alone_and_keeps_names_as_text(tmp_path):
    name = "<script>alert(1)</script>"
    rows = [
        *ROWS,
        run("a", 1, name),
        run("b", 1, name, size=4),
        run("c", "crash", name, message=name),
    ]
    write_page(benchmark(rows), tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text()
    assert not re.search(r"<script|<link|\b(src|href)=", page)
    assert "Disagreement on &lt;script&gt;" in page
    cactus, *scatters = map(ElementTree.fromstring, re.findall(r"<svg.*?</svg>", page, re.S))
    assert len(cactus.findall("{*}circle")) == 5 + 4 + 2
    assert [len(svg.findall("{*}circle")) for svg in scatters] == [7, 6, 0, 6, 0, 0]

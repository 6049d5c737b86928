import csv
import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from logicfit_compare import Benchmark
from logicfit_compare.benchmark.figures import bounds, profile
from logicfit_compare.benchmark.files import write_results
from logicfit_compare.benchmark.plan import read_plan
from logicfit_compare.benchmark.runs import Event, Row


def benchmark(rows, **settings):
    plan = {
        "instances": {row.instance: {"generate": {"nodes": 4}} for row in rows},
        "solvers": {name: {} for name in "abc"} | {"peer": {"caspo": sys.executable}},
        "settings": settings,
        "baseline": ["b", "c"],
        "time_limit": 10,
    }
    return Benchmark.of(read_plan(plan), rows)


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


def test_the_virtual_best_takes_the_quickest_solver_of_each_case():
    best = benchmark(ROWS).virtual_best
    assert (best.solved, best.runs) == (6, 8)
    assert best.par2 == (0.5 + 1 + 20 + 0.5 + 0.3125 + 5 + 1 + 20) / 8


def test_a_paired_test_counts_each_instance_once_and_allows_for_the_other_pairs():
    times = {"a": 1, "b": 4, "c": "time-limit"}
    rows = [
        replace(run(solver, seconds, f"i{n}"), settings=named)
        for solver, seconds in times.items()
        for n in range(7)
        for named in ("x", "y")
    ]
    first, second, _ = benchmark(rows, x={}, y={}).pairings
    assert (first.first, first.second, first.wins, first.losses) == ("a", "b", 7, 0)
    assert first.speed == (pytest.approx(4), 14) and first.interval == pytest.approx((4, 4))
    assert first.p_value == 3 * 2 / 2**7 and second.speed.value == pytest.approx(10)


def traced(solver, outcome, *steps, **columns):
    events = tuple(Event(seconds, error, 3, bound, solver) for seconds, error, bound in steps)
    last = {"error": steps[-1][1], "size": 3, "bound": steps[-1][2]} if steps else {}
    return run(solver, outcome, events=events, states=1, **last, **columns)


TRACED = [
    traced("a", 3.0, (1, 100, 0), (2, 50, 10), (3, 50, 50), statistics={"nodes": 7, "cuts": 2}),
    traced("b", "time-limit", (2, None, 20), (4, 200, 40), (11, 80, 40)),
    traced("c", "time-limit"),
]


def test_the_primal_integral_is_the_area_under_the_gap_to_the_best_model_of_any_run():
    a, b, c = benchmark(TRACED).rows
    assert (a.gap, a.primal_integral) == (0, 1 + 0.5)
    assert (b.gap, b.primal_integral) == (0.5, 4 + 6 * 0.75)
    assert (c.gap, c.primal_integral) == (None, 10)


def test_the_csv_files_have_every_event_and_statistic(tmp_path):
    write_results(benchmark(TRACED), tmp_path)
    runs, events = (
        list(csv.DictReader((tmp_path / name).read_text().splitlines()))
        for name in ("runs.csv", "events.csv")
    )
    assert [runs[0][name] for name in ("nodes", "solver_nodes", "cuts", "cores")] == [
        "",
        "7",
        "2",
        "",
    ]
    assert [(e["solver"], e["seconds"], e["error"], e["bound"]) for e in events][2:4] == [
        ("a", "3", "50", "50"),
        ("b", "2", "", "20"),
    ]


def test_a_profile_starts_at_a_solvers_wins_and_ends_at_the_cases_that_it_solves(monkeypatch):
    monkeypatch.setattr("logicfit_compare.benchmark.figures._chart", lambda *given, **_: given[3])
    a, b, *_ = ([(p.x, round(p.y * 6 / 100)) for p in s.points] for s in profile(benchmark(ROWS)))
    assert a == [(1, 4), (10, 4)] and b == [(1, 1), (8, 3), (10, 3)]
    ((_, _, upper, lower, *_),) = bounds(benchmark(TRACED))
    assert [point[:2] for point in upper.points] == [(4, 200), (11, 80), (11, 80)]
    assert [point[:2] for point in lower.points] == [(2, 20), (4, 40), (11, 40)]


NONE, SAME = {"compress": "none", "connected": False}, {"compress": "none"}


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
        (run("b", "time-limit", bound=6), {}, "disagree", "b has the bound 6, but a has"),
        (run("b", error=None, size=None), {}, "disagree", "b says that there is no model"),
        (run("b", "time-limit", error=4, size=9), {"penalty": 0.01}, "inconclusive", ""),
        (run("b", "time-limit", error=9, size=2), {"penalty": 0.01}, "disagree", "a calls"),
        (run("b", fingerprint="g", found_by="unknown"), {}, "agree", ""),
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
    write_results(benchmark(rows), tmp_path)
    page = (tmp_path / "bench.html").read_text()
    assert not re.search(r"<script|<link|\b(src|href)=", page)
    assert "Disagreement on &lt;script&gt;" in page
    _, cactus, *scatters = map(ElementTree.fromstring, re.findall(r"<svg.*?</svg>", page, re.S))
    assert len(cactus.findall(".//{*}circle/{*}title")) == 5 + 4 + 2
    assert [len(svg.findall(".//{*}circle")) for svg in scatters] == [7, 6, 0, 6, 0, 0]


def test_latex_keeps_names_as_text(tmp_path):
    write_results(benchmark([run("a", 1, "[x] a_b & 5%\n\\input{y}")]), tmp_path)
    escaped = r"{[}x] a\_b \& 5\% \textbackslash{}input\{y\} & \textbf{1.00} & - & - & - \\"
    assert escaped in (tmp_path / "tables/times.tex").read_text().splitlines()


def test_each_figure_is_saved_as_svg_and_pdf_and_none_is_left_from_an_earlier_plan(tmp_path):
    write_results(benchmark(TRACED), tmp_path)
    assert (tmp_path / "figures/bounds-1.pdf").read_bytes().startswith(b"%PDF")
    assert "lower bound" in (tmp_path / "figures/bounds-1.svg").read_text()
    write_results(benchmark(ROWS), tmp_path)
    assert (
        not list(tmp_path.glob("figures/bounds*")) and (tmp_path / "figures/profile.pdf").exists()
    )

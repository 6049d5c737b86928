from dataclasses import replace
from xml.etree import ElementTree

import pytest
from benchmarks.study.conclusions import conclusions, rank_correlation
from benchmarks.study.design import SHAPES, SOLVERS, Design, Shape
from benchmarks.study.page import write_study
from benchmarks.study.running import Study, run_study

from logicfit import learn
from logicfit_compare import Benchmark, generate
from logicfit_compare.benchmark.plan import read_plan
from logicfit_compare.benchmark.runs import Row


def test_one_call_runs_the_study_and_writes_its_page_and_figures(tmp_path):
    design = Design(
        solvers={name: SOLVERS[name] for name in ("ASP", "CBC")},
        shapes={"feedback": Shape("signalling", (10,), 0.3, feedback=0.3)},
        per_study=1,
        seeds=(0,),
        time_limit=60,
        paper_network={"nodes": 10},
        noises=(0.3,),
        listed_noise=0.3,
        fits=(50,),
        sizes=(2,),
    )
    for name in "ms-1", "ms-2":
        generate(nodes=8).save(tmp_path / "studies" / name)
    page = tmp_path / "study.md"
    write_study(run_study(design, tmp_path / "runs", tmp_path / "studies"), page)

    instance = generate(nodes=10, noise=0.3)

    def family(**tolerance):
        space = {"compress": "none", "connected": False, "discretization": "floor"}
        return learn(instance.network, instance.dataset, **space, **tolerance)

    text, best = page.read_text(), family()
    discrete = best.error / 100**2 / instance.dataset.observations
    assert f"| {best.models}; {best.size}; {best.mse:.4f}; {discrete:.4f} |\n" in text
    assert f"| 0.3 | {family(fit=0.5).models:,} | {family(size=2).models:,} |" in text
    assert "agree on 7 cases and disagree on 0" in text
    assert "| saezlab/combiMS | ms-1 |" in text
    for name in "generated", "published", "fit", "size":
        assert f"(study/{name}.svg)" in text
        assert ElementTree.parse(tmp_path / f"study/{name}.svg").findall(".//{*}polyline")


def test_the_design_has_thirty_generated_networks():
    assert sum(len(set(shape.sizes)) for shape in SHAPES.values()) >= 30


def concluded(seconds):
    """The conclusions on ten networks, of which number n has n cycles."""
    names = [f"sparse-{n}" for n in range(10)]
    instances = {name: {"generate": {"nodes": 4}} for name in names}
    plan = read_plan({"instances": instances, "solvers": {s: {} for s in seconds}, "time_limit": 4})
    rows = [
        Row(name, "default", solver, 0, 1, "solved" if time(n) < 4 else "time-limit", time(n))
        for n, name in enumerate(names)
        for solver, time in seconds.items()
    ]
    rows = [replace(row, cycles=names.index(row.instance)) for row in rows]
    part = Benchmark(plan, tuple(rows))
    return " ".join(conclusions(Study(Design(), part, part, part, part, None)))


def test_the_conclusions_follow_the_runs_whoever_wins():
    text = concluded({"ASP": lambda n: 0.1, "CBC": lambda n: 0.5 * (n + 1)})
    assert "**ASP proves the most generated networks.** Of 10, within 4 s: ASP 10 and CBC 7" in text
    assert "ASP wins 10 and loses 0" in text and "ranges from 5.00 to 35.0. On 3 that only" in text
    assert "quickest solver on none of the 10" in text and "ASP gains with more cycles" in text

    text = concluded({"ASP": lambda n: 1, "CBC": lambda n: 9, "HiGHS": lambda n: 0.5})
    assert "ILP is quicker than ASP" in text and "its speed is 2.00 [2.00, 2.00] times" in text
    assert "quickest solver on 10 of the 10" in text and "No one feature is seen" in text

    text = concluded({"ASP": lambda n: 1, "CBC": lambda n: 0.5 if n >= 5 else 2})
    assert "CBC is the quickest on 5 instances, with medians of 7 cycles" in text
    assert "The runs do not show whether ASP or ILP is quicker" in text


def test_rank_correlation_is_spearmans():
    rho, (low, high) = rank_correlation([1, 2, 3, 4, 500], [2, 1, 4, 3, 5])
    assert rho == pytest.approx(1 - 6 * 4 / (5 * 24)) and low < 0 < rho < high < 1

from xml.etree import ElementTree

from logicfit import learn
from logicfit_compare import generate
from logicfit_compare.study.grid import Grid, run_study
from logicfit_compare.study.page import MARK, write_study


def test_the_study_rewrites_its_results_and_keeps_the_prose(tmp_path):
    grid = Grid(14, 0, (0.3,), (0.3,), (50,), (2,), {"asp": {}, "reference": {}}, time_limit=60)
    page = tmp_path / "study.md"
    page.write_text(f"# Prose\n\n{MARK}stale")
    write_study(run_study(grid, tmp_path / "runs"), page)

    instance = generate(nodes=14, noise=0.3)

    def family(**tolerance):
        return learn(
            instance.network, instance.dataset, compress="none", discretization="floor", **tolerance
        )

    text, best = page.read_text(), family()
    assert text.startswith(f"# Prose\n\n{MARK}") and "stale" not in text
    discrete = best.error / 100**2 / instance.dataset.observations
    assert f"| {best.models}; {best.size}; {best.mse:.4f}; {discrete:.4f} |\n" in text
    assert f"| 0.3 | {family(fit=0.5).models:,} | {family(size=2).models:,} |" in text
    assert "agree on 5 cases and disagree on 0" in text
    for name in "times", "fit", "size":
        assert f"(study/{name}.svg)" in text
        assert len(ElementTree.parse(tmp_path / f"study/{name}.svg").findall("{*}circle")) == 2

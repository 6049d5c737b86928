"""Writing the study's page from page.md.jinja, with its figures in a folder of the page's name."""

from __future__ import annotations

from collections import Counter
from pathlib import Path
from textwrap import fill

from benchmarks.study import contest, paper
from benchmarks.study.conclusions import conclusions
from benchmarks.study.design import MIDDLE
from benchmarks.study.running import Study
from jinja2 import StrictUndefined, Template

from logicfit.formats.common.writing import atomic
from logicfit.messages import count
from logicfit_compare.benchmark.figures import profile


def write_study(study: Study, page: Path) -> None:
    figures = {"generated": profile(study.generated), **paper.figures(study)}
    if study.published:
        figures["published"] = profile(study.published)
    rows = [row for benchmark in study.benchmarks for row in benchmark.rows]
    network, dataset = next(iter(study.optima.plan.instances.values()))
    text = Path(__file__).with_name("page.md.jinja").read_text(encoding="utf-8")
    template = Template(
        text, undefined=StrictUndefined, trim_blocks=True, keep_trailing_newline=True
    )
    content = template.render(
        study=study,
        design=study.design,
        conclusions=[_bullet(one) for one in conclusions(study)],
        contest=contest,
        paper=paper,
        folder=page.stem,
        count=count,
        middle=MIDDLE,
        network=network,
        dataset=dataset,
        candidates=max(row.candidates or 0 for row in study.optima.rows),
        runs=len(rows),
        failed=sum(row.status not in ("solved", "time-limit") for row in rows),
        minutes=sum(row.wall or 0 for row in rows) / 60 / study.design.jobs,
        verdicts=Counter(one.verdict for b in study.benchmarks for one in b.agreements.values()),
        machines="; ".join(sorted({row.machine for row in rows})),
        versions="; ".join(sorted({row.version for row in rows if row.version})),
    )
    for name, figure in figures.items():
        figure.save(page.with_suffix("") / f"{name}.svg")
    with atomic(page) as file:
        file.write(content)


def _bullet(text: str) -> str:
    return fill(text, 100, initial_indent="- ", subsequent_indent="  ", break_on_hyphens=False)

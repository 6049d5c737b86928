"""`report`: one page that shows a result, with nothing outside it."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from html import escape
from os import PathLike
from pathlib import Path

from logicfit.drawing.figure import Figure
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.solving.backend import start_run
from logicfit.workflows.control.strategies import Strategies
from logicfit.workflows.crossval.outcome import CrossValidation
from logicfit.workflows.design.designs import Designs
from logicfit.workflows.diagnose.diagnosis import Diagnosis
from logicfit.workflows.evidence.evidence import Evidence
from logicfit.workflows.front.front import Front
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import read_result, result_fingerprint
from logicfit.workflows.report.draft import Draft
from logicfit.workflows.report.findings import add_findings
from logicfit.workflows.report.followups import add_followups
from logicfit.workflows.report.pages import render
from logicfit.workflows.report.saving import Origin, reserve_page, save_figures, save_page
from logicfit.workflows.report.sections import add_family, caveats

FIGURES = (
    *("evidence", "network", "best", "prior", "fit", "courses", "front", "sizes", "gates"),
    *("diagnosis", "behaviors", "design", "control", "crossval", "bootstrap"),
)
SECONDS = 5


@dataclass(frozen=True)
class Report:
    """A finished page. A notebook shows it whole, or any of its figures alone.

    Attributes:
        figures: Those of `FIGURES` that the page has, by name. It always has `network`, `best`,
            `fit` and `sizes`.
        notices: What was left out of the page, and why.
    """

    html: str = field(repr=False)
    figures: Mapping[str, Figure]
    notices: tuple[str, ...]
    origin: Origin = field(repr=False)

    def save(self, path: FilePath) -> None:
        save_page(self.html, path, self.origin)

    def save_figures(self, folder: FilePath, format: str = "svg") -> list[Path]:
        """Write each figure as NAME.svg, NAME.png or NAME.pdf, and return the paths."""
        return save_figures(self.figures, folder, format, self.origin, FIGURES)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles away from the notebook's.
        size = "width:100%;height:720px;border:0"
        return f'<iframe srcdoc="{escape(self.html)}" style="{size}"></iframe>'


def report(
    result: Result | FilePath,
    path: FilePath | None = None,
    *,
    evidence: Evidence | None = None,
    front: Front | None = None,
    diagnosis: Diagnosis | None = None,
    design: Designs | None = None,
    control: Strategies | None = None,
    crossval: CrossValidation | None = None,
    time_limit: float | None = SECONDS,
    solve: bool = True,
    progress: Callable[[str], None] = lambda step: None,
) -> Report:
    """Make the report on a result.

    Args:
        result: What `learn` returned, or the folder that it wrote.
        path: An HTML file to write.
        evidence: What `evidence` returned. By default, the one that the folder holds, if any.
        front: The same for `front`.
        diagnosis: The same for `diagnose`.
        design: The same for `design`.
        control: The same for `control`.
        crossval: The same for `crossval`, with its bootstrap.
        time_limit: The seconds to spend on finding behaviors, and again on solving. The page
            says what it had to leave out.
        solve: Whether to run the default backend for evidence or a front that is not at hand.
        progress: Called a few times a second during long steps, with the step in words.
    """
    folder = None
    if not isinstance(result, Result):
        folder = result_folder(result)
        result = read_result(folder)
    if result.status == "infeasible":
        raise InputError("there is nothing to report: no model meets the demands")
    if not result.family:
        raise InputError("there is nothing to report: the search stopped before it had a model")
    origin = Origin(result_fingerprint(result), folder, result.inputs.files)
    if path is not None:
        reserve_page(path, origin)
    draft = Draft(caveats(result))
    add_family(draft, result, start_run(time_limit, report=partial(progress, "behaviors")))
    run = start_run(time_limit, report=partial(progress, "evidence and front")) if solve else None
    findings = {"evidence": evidence, "front": front, "diagnosis": diagnosis}
    add_findings(draft, result, folder, findings, run)
    plans = {"design": design, "control": control}
    given: dict[str, object] = {name: found.summary() for name, found in plans.items() if found}
    if crossval:
        given |= {"crossval": crossval.trial_rows(), "bootstrap": crossval.bootstrap_rows()}
    add_followups(draft, result, folder, given)
    facts = {"result": result, "figures": draft.figures, "notices": draft.notices, **draft.facts}
    html = render(__package__, "page.html", facts)
    made = Report(html, draft.figures, tuple(draft.notices), origin)
    if path is not None:
        made.save(path)
    return made


def result_folder(source: FilePath) -> Path:
    """The folder that holds result.json, given either."""
    if not isinstance(source, str | PathLike):
        raise InputError(f"expected a Result or its folder, not a {type(source).__name__}")
    path = Path(source).expanduser()
    folder = path.parent if path.name == "result.json" else path
    if not (folder / "result.json").is_file():
        raise InputError(
            f"{path} is not a folder with a result.json, such as `logicfit learn --out` writes"
        )
    return folder

"""`report`: one page that shows a result, with nothing outside it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from html import escape
from pathlib import Path

from logicfit import __version__
from logicfit.drawing.figure import Figure
from logicfit.drawing.templates import templates
from logicfit.errors import InputError
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.writing import atomic, refuse_overwriting
from logicfit.messages import count, listing
from logicfit.solving.backend import start_run
from logicfit.workflows.control.strategies import Strategies
from logicfit.workflows.crossval.outcome import CrossValidation
from logicfit.workflows.design.designs import Designs
from logicfit.workflows.learn.result import Result
from logicfit.workflows.learn.storage import FILES, read_result
from logicfit.workflows.report.followups import add_followups
from logicfit.workflows.report.sections import Draft, add_family
from logicfit.workflows.report.wording import chain, number, percent, rule, term

BEHAVIOR_SECONDS = 5


@dataclass(frozen=True)
class Report:
    """A finished page. A notebook shows it whole, or any of its figures alone.

    Attributes:
        figures: By name: `network`, `best`, `fit` and `sizes`, and those of `prior`, `gates`,
            `behaviors`, `design`, `control`, `crossval` and `bootstrap` that the page has.
        notices: What was left out of the page, and why.
    """

    html: str = field(repr=False)
    figures: Mapping[str, Figure]
    notices: tuple[str, ...]

    def save(self, path: FilePath) -> None:
        with atomic(path) as file:
            file.write(self.html)

    def save_figures(self, folder: FilePath) -> list[Path]:
        """Write each figure as NAME.svg, and return the paths."""
        paths = {Path(folder, f"{name}.svg"): figure for name, figure in self.figures.items()}
        for path, figure in paths.items():
            figure.save(path)
        return list(paths)

    def _repr_html_(self) -> str:
        # A frame keeps the page's styles away from the notebook's.
        size = "width:100%;height:720px;border:0"
        return f'<iframe srcdoc="{escape(self.html)}" style="{size}"></iframe>'


def report(
    result: Result | FilePath,
    path: FilePath | None = None,
    *,
    design: Designs | None = None,
    control: Strategies | None = None,
    crossval: CrossValidation | None = None,
    time_limit: float | None = BEHAVIOR_SECONDS,
) -> Report:
    """Make the report on a result.

    Args:
        result: What `learn` returned, or the folder that it wrote.
        path: An HTML file to write.
        design: What `design` returned. By default, the one that the folder holds, if any.
        control: The same for `control`.
        crossval: The same for `crossval`, with its bootstrap.
        time_limit: The seconds to spend on finding behaviors. Past that, the page leaves them out
            and shows the best model's predictions in place of the family's.
    """
    folder = None
    if not isinstance(result, Result):
        folder = result_folder(result)
        result = read_result(folder)
    if path is not None:
        inputs = [file["name"] for file in result.inputs.files.values()]
        refuse_overwriting([path], [*inputs, *(folder / name for name in FILES if folder)])
    if not result.family:
        raise InputError("there is nothing to report: the search stopped before it had a model")
    draft = Draft()
    add_family(draft, result, start_run(time_limit))
    plans = {"design": design, "control": control}
    given: dict[str, object] = {name: found.summary() for name, found in plans.items() if found}
    if crossval:
        given |= {"crossval": crossval.trial_rows(), "bootstrap": crossval.bootstrap_rows()}
    add_followups(draft, result, folder, given)
    pages = templates(__package__)
    pages.filters |= {f.__name__: f for f in (count, listing, percent, number, rule, term, chain)}
    html = pages.get_template("page.html").render(
        result=result,
        version=__version__,
        figures=draft.figures,
        notices=draft.notices,
        **draft.facts,
    )
    made = Report(html, draft.figures, tuple(draft.notices))
    if path is not None:
        made.save(path)
    return made


def result_folder(source: FilePath) -> Path:
    """The folder that holds result.json, given either."""
    path = Path(source).expanduser()
    folder = path.parent if path.name == "result.json" else path
    if not (folder / "result.json").is_file():
        raise InputError(
            f"{path} is not a folder with a result.json, such as `logicfit learn --out` writes"
        )
    return folder

"""The results of later commands on the page, where they belong to this family.

Each is read as its summary, which is the same from a Python result and from its JSON file.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

from logicfit.analyses.designs.finding import score_design
from logicfit.errors import InputError
from logicfit.readers.caspo import read_json
from logicfit.reporting import plans
from logicfit.reporting.sections import Draft
from logicfit.result import Result

Summary = Mapping[str, Any]


class Summarized(Protocol):
    def summary(self) -> dict[str, Any]: ...


class _Unfit(Exception):
    """Why a later result cannot be shown with this family."""


class _Kind(NamedTuple):
    command: str
    table: str
    summary: str
    add: Callable[[Draft, Result, Summary], None]


def add_followups(
    draft: Draft, result: Result, folder: Path | None, given: Mapping[str, Summarized | None]
) -> None:
    """Add the results given under their command's name, and else those in the folder."""
    for kind in _KINDS:
        source = f"The result of `{kind.command}`" if given[kind.command] else kind.table
        try:
            if (found := given[kind.command]) is not None:
                kind.add(draft, result, found.summary())
            elif folder and (folder / kind.table).exists():
                _add_stored(draft, result, folder, kind)
        except _Unfit as cause:
            draft.notices.append(f"{source} is left out: {cause}.")


def _add_stored(draft: Draft, result: Result, folder: Path, kind: _Kind) -> None:
    path, again = folder / kind.summary, f"Run `logicfit {kind.command}` again"
    if not path.exists():
        raise _Unfit(f"without {kind.summary}, nothing says which models it is for. {again}")
    if path.stat().st_mtime_ns < (folder / "result.json").stat().st_mtime_ns:
        raise _Unfit(f"it is older than result.json, so it may be for other models. {again}")
    try:
        kind.add(draft, result, read_json(path))
    except (InputError, LookupError, TypeError, AttributeError):
        raise _Unfit(f"{kind.summary} is not as logicfit wrote it. {again}") from None


def _add_design(draft: Draft, result: Result, found: Summary) -> None:
    family, setup = result.family, result.family.setup
    if not draft.facts["behaviors"]:
        raise _Unfit("it rests on the behaviors")
    if found["behaviors"] not in (None, draft.facts["behaviors"]):
        raise _Unfit("it is for other behaviors than this family's")
    keys = "status stopped designs experiments pairs separated confused inseparable limits"
    facts = {key: found[key] for key in keys.split()}
    if experiments := found["best"]:
        conditions = [
            [int(name in e["stimuli"]) for name in setup.stimuli]
            + [int(name in e["inhibitors"]) for name in setup.inhibitors]
            for e in experiments
        ]
        design = score_design(family, conditions)
        if (design.pairs, design.differences) != (found["separated"], found["differences"]):
            raise _Unfit("its experiments do not give its figures with this family")
        draft.figures["design"] = plans.design_figure(design, setup)
    draft.facts["design"] = facts


def _add_control(draft: Draft, result: Result, found: Summary) -> None:
    strategies = found["interventions"]
    forced = {node for strategy in strategies for node in strategy}
    if found["models"] != result.models or not forced <= set(result.problem.network.nodes):
        raise _Unfit("it is for other models than this family's")
    facts = {key: found[key] for key in ("stopped", "strategies", "scenarios", "size")}
    if forced:
        draft.figures["control"] = plans.strategies_figure(strategies)
    draft.facts["control"] = facts | {"shown": plans.MOST_STRATEGIES}


_KINDS = (
    _Kind("design", "designs.csv", "designs.json", _add_design),
    _Kind("control", "strategies.csv", "strategies.json", _add_control),
)

"""The results of later commands on the page, where they belong to this family.

Each is taken in its plain form, which is the same from a Python result and from a folder's files.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from logicfit.formats.caspo import read_json
from logicfit.formats.common.table import read_table
from logicfit.messages import switched
from logicfit.values.labels import parse_label
from logicfit.workflows.design.design import score_design
from logicfit.workflows.learn.result import Result
from logicfit.workflows.report import plans, validation
from logicfit.workflows.report.draft import Draft
from logicfit.workflows.report.family_charts import gates_figure
from logicfit.workflows.report.validation import Row


class _Unfit(Exception):
    """Why a later result cannot be shown with this family."""


class _Kind(NamedTuple):
    """A later result. Where `table` is in a folder, `source` is the file to read."""

    command: str
    table: str
    source: str
    add: Callable[[Draft, Result, Any], None]


def add_followups(
    draft: Draft, result: Result, folder: Path | None, given: Mapping[str, Any]
) -> None:
    """Add what is given under a key of `_KINDS`, and for the other keys what the folder holds."""
    for name, kind in _KINDS.items():
        try:
            if given.get(name):
                kind.add(draft, result, given[name])
            elif name not in given and folder and (folder / kind.table).exists():
                _add_stored(draft, result, folder, kind)
        except _Unfit as cause:
            source = f"The result of {kind.command}" if name in given else kind.table
            draft.notices.append(f"{source} is left out: {cause}.")


def _add_stored(draft: Draft, result: Result, folder: Path, kind: _Kind) -> None:
    path, again = folder / kind.source, f"Run `logicfit {kind.command}` again"
    if not path.exists():
        raise _Unfit(f"without {kind.source}, nothing says which models it is for. {again}")
    try:
        kind.add(draft, result, read_json(path) if path.suffix == ".json" else _rows(path))
    except (ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        raise _Unfit(f"{kind.source} is not as logicfit wrote it. {again}") from None


def _rows(path: Path) -> list[Row]:
    table = read_table(path, r"^complete$", "a column named complete")
    return [dict(zip(table.header, cells, strict=True)) for _, cells in table.rows]


def _add_design(draft: Draft, result: Result, found: Mapping[str, Any]) -> None:
    family, setup = result.family, result.family.setup
    if not draft.facts["behaviors"]:
        raise _Unfit("it rests on the behaviors")
    same_models = found.get("fingerprint", family.fingerprint) == family.fingerprint
    if not same_models or found["behaviors"] not in (None, draft.facts["behaviors"]):
        raise _Unfit("it is for other models than this family's")
    keys = "status stopped designs experiments pairs separated confused inseparable limits"
    facts = {key: found[key] for key in keys.split()}
    facts["repeats"] = []
    if experiments := found["best"]:
        conditions = [
            [int(name in e["stimuli"]) for name in setup.stimuli]
            + [int(name in e["inhibitors"]) for name in setup.inhibitors]
            + [int(one.name in e.get("treatments", ())) for one in setup.treatments]
            for e in experiments
        ]
        times = [e["time"] for e in experiments] if setup.times else None
        design = score_design(family, conditions, times=times)
        if (design.pairs, design.differences) != (found["separated"], found["differences"]):
            raise _Unfit("its experiments do not give its figures with this family")
        done = {
            (condition, setup.times[step] if setup.times else None)
            for condition, step in draft.facts["fit"].observed
        }
        measured = [(one.condition, one.time) in done for one in design.experiments]
        facts["repeats"] = [number for number, old in enumerate(measured, 1) if old]
        doubt = "a better design may exist" if found["status"] != "optimal" else ""
        notes = [*draft.caveats, *_cut_short(doubt)]
        draft.figures["design"] = plans.design_figure(design, setup, measured, notes)
    draft.facts["design"] = facts


def _add_control(draft: Draft, result: Result, found: Mapping[str, Any]) -> None:
    strategies = found["interventions"]
    # Older files hold only the first part of the fingerprint.
    if not result.family.fingerprint.startswith(found["fingerprint"]):
        raise _Unfit("it is for other models than this family's")
    facts = {key: found[key] for key in ("stopped", "strategies", "scenarios", "size")}
    facts["undriven"] = found.get("undriven", ())
    pairs = zip(found["constraints"], found["goals"], strict=True)
    facts["cases"] = [[_in_words(values) for values in pair] for pair in pairs]
    if any(strategies):
        doubt = "there may be more strategies" if found["stopped"] else ""
        notes = [*draft.caveats, *_cut_short(doubt)]
        draft.figures["control"] = plans.strategies_figure(strategies, notes)
    draft.facts["control"] = facts | {"shown": plans.MOST_STRATEGIES}


def _cut_short(doubt: str) -> list[str]:
    return [f"Incomplete: the search stopped, so {doubt}."] if doubt else []


def _in_words(values: Mapping[str, int]) -> str:
    return ", ".join(switched(node, sign) for node, sign in values.items() if sign)


def _require_same_inputs(result: Result, rows: Sequence[Row]) -> None:
    if rows[0]["inputs"] != result.inputs.fingerprint:
        raise _Unfit("it is for another network or other data than this family's")


def _add_crossval(draft: Draft, result: Result, trials: Sequence[Row]) -> None:
    _require_same_inputs(result, trials)
    best = max(trials, key=lambda row: int(row["best"]))
    facts = {
        "by": best["by"],
        "folds": int(best["folds"]),
        "mse": float(best["mse"]),
        "best": validation.flags(best),
        "whole": int(best["complete"]),
        "loses": validation.loses(best),
        "complete": all(int(row["complete"]) for row in trials),
        "trials": len(trials),
        "shown": validation.MOST_TRIALS,
    }
    draft.figures["crossval"] = validation.crossval_figure(trials)
    draft.facts["crossval"] = facts


def _add_bootstrap(draft: Draft, result: Result, rows: Sequence[Row]) -> None:
    _require_same_inputs(result, rows)
    # Older files rate the gates among all models only.
    lean = "lean_confidence" in rows[0]
    key = "lean_confidence" if lean else "confidence"
    gates = {parse_label(row["mapping"]): row for row in sorted(rows, key=lambda r: -float(r[key]))}
    confidence = {gate: float(row[key]) for gate, row in gates.items()}
    draft.facts["bootstrap"] = {
        "samples": int(rows[0]["samples"]),
        "complete": int(rows[0]["complete"]),
        "settings": validation.flags(rows[0]),
        "sure": sum(float(row["in_all"]) == 1 for row in rows),
        "confidence": confidence,
    }
    in_all = {g: float(row["confidence"]) for g, row in gates.items() if float(row["in_all"]) < 1}
    if unsure := {gate: confidence[gate] for gate, share in in_all.items() if share}:
        notes = _cut_short("" if int(rows[0]["complete"]) else "some families were cut short")
        title, of = "Bootstrap confidence", f"the {'lean ' * lean}models, over the samples"
        draft.figures["bootstrap"] = gates_figure(
            title, unsure, of, in_all if lean else None, notes
        )


_KINDS = {
    "design": _Kind("design", "designs.csv", "designs.json", _add_design),
    "control": _Kind("control", "strategies.csv", "strategies.json", _add_control),
    "crossval": _Kind("crossval", "crossval.csv", "crossval.csv", _add_crossval),
    "bootstrap": _Kind("crossval --bootstrap", "bootstrap.csv", "bootstrap.csv", _add_bootstrap),
}

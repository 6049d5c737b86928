"""What can be said of a network and its data before any solving."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property
from typing import Any, Unpack

from logicfit.formats.inputs import (
    DataSource,
    Inputs,
    NetworkSource,
    ReadingKeywords,
    Time,
    read_inputs,
)
from logicfit.formats.midas_columns import Column
from logicfit.formats.reach import idle_cues, unreached
from logicfit.formats.times import times_of
from logicfit.messages import count, listing
from logicfit.problem.problem import Problem, compile_problem
from logicfit.problem.settings import ProblemKeywords, split_settings
from logicfit.values.treatments import EFFECTS


@dataclass(frozen=True, repr=False)
class Overview:
    """The inputs as read, and the problem that `learn` would solve. Print it to read it."""

    inputs: Inputs
    problem: Problem

    @property
    def removed(self) -> tuple[str, ...]:
        """The nodes that compression removed."""
        return tuple(sorted(set(self.inputs.network.nodes) - set(self.problem.network.nodes)))

    @property
    def candidates(self) -> int:
        """The number of gates that a model may choose from."""
        return len(self.problem.candidates)

    @cached_property
    def unreached(self) -> tuple[str, ...]:
        """The readouts to which the network has no path from a stimulus."""
        return unreached(self.inputs.network, self.inputs.dataset.setup)

    @cached_property
    def idle(self) -> tuple[str, ...]:
        """The cues from which the network has no path to a readout."""
        return idle_cues(self.inputs.network, self.inputs.dataset.setup)

    @property
    def least_error(self) -> int | Decimal:
        """The error of the best Boolean value for each readout in each condition.

        No model of any network does better, and the optimum may do worse.
        """
        return self.problem.reported(self.problem.least_error)

    @cached_property
    def least_mse(self) -> float:
        """The same bound as a mean squared error, on the values as written."""
        costs = self.problem.exact_costs
        error = replace(self.problem, costs=costs).least_error
        return error / int(costs.factor**2 * max(self.inputs.dataset.observations, 1))

    def summary(self) -> dict[str, object]:
        """All of it in the types of JSON."""
        inputs, dataset, error = self.inputs, self.inputs.dataset, self.least_error
        return {
            "columns": [column._asdict() for column in inputs.columns],
            "stimuli": list(dataset.setup.stimuli),
            "inhibitors": list(dataset.setup.inhibitors),
            "readouts": list(dataset.setup.readouts),
            "treatments": dataset.setup.as_json().get("treatments", []),
            "cell_line": inputs.cell_line,
            "time": None if dataset.time is None else str(dataset.time),
            "times": list(map(str, times_of(dataset))),
            "rows": len(dataset.values),
            "rest_rows": inputs.rest_rows,
            "conditions": len(set(dataset.conditions)),
            "observations": dataset.observations,
            "nodes": len(self.problem.network.nodes),
            "edges": len(self.problem.network.edges),
            "removed": list(self.removed),
            "candidates": self.candidates,
            "unreached": list(self.unreached),
            "idle": list(self.idle),
            "least_error": error if isinstance(error, int) else float(error),
            "least_mse": self.least_mse,
            "notices": list(inputs.notices),
        }

    def to_frame(self) -> Any:
        """A pandas frame that says how each column of the data was read."""
        import pandas

        return pandas.DataFrame(self.inputs.columns, columns=list(Column._fields))

    def __str__(self) -> str:
        from textwrap import fill

        lines = ["Columns", *self._column_lines(), ""] if self.inputs.columns else []
        for label, text in self._findings().items():
            lines.append(
                fill(
                    text,
                    width=100,
                    initial_indent=f"{label:<13}",
                    subsequent_indent=" " * 13,
                    break_on_hyphens=False,
                )
            )
        return "\n".join(lines)

    def __repr__(self) -> str:
        return f"Overview(candidates={self.candidates}, least_error={self.least_error})"

    def _column_lines(self) -> list[str]:
        dataset = self.inputs.dataset
        setup, rows = dataset.setup, count(len(dataset.values), "row")
        cues = [("stimulus", name) for name in setup.stimuli]
        cues += [("inhibitor", name) for name in setup.inhibitors]
        cues += [("treatment", one.name) for one in setup.treatments]
        uses: dict[tuple[str, str], str] = {
            cue: f"applied in {sum(doses)} of {rows}"
            for cue, doses in zip(cues, zip(*dataset.conditions, strict=True), strict=True)
        }
        for one in setup.treatments:
            acts = (f"{e} {listing(getattr(one, e))}" for e in EFFECTS if getattr(one, e))
            uses["treatment", one.name] += f": {'; '.join(acts)}"
        for name, values in zip(setup.readouts, zip(*dataset.values, strict=True), strict=True):
            uses["readout", name] = f"measured in {sum(v is not None for v in values)} of {rows}"
        table = [
            (header or "(no header)", f"{role} {name}", uses.get((role, name), ""))
            for header, role, name in self.inputs.columns
            if role != "time"
        ]
        first, second = (max(len(row[i]) for row in table) for i in (0, 1))
        lines = [f"  {a:<{first}}  {b:<{second}}  {c}".rstrip() for a, b, c in table]
        if times := [header for header, role, _ in self.inputs.columns if role == "time"]:
            lines.append(f"  Times from {listing(times, 4)}")
        return lines

    def _findings(self) -> dict[str, str]:
        inputs, dataset, settings = self.inputs, self.inputs.dataset, self.problem.settings
        times = times_of(dataset)
        data = [
            *([f"cell line {inputs.cell_line}"] if inputs.cell_line else []),
            *([_when(times)] if times else []),
            count(len(dataset.values), "row")
            + (f" ({inputs.rest_rows:,} of time 0, as untreated)" if inputs.rest_rows else ""),
            count(len(set(dataset.conditions)), "condition"),
            count(dataset.observations, "observation"),
        ]
        before, after = (
            f"{count(len(network.nodes), 'node')}, {count(len(network.edges), 'edge')}"
            + (f", {count(len(network.gates), 'declared gate')}" if network.gates else "")
            for network in (inputs.network, self.problem.network)
        )
        targets = Counter(gate.target for gate in self.problem.candidates).most_common(3)
        most = ", ".join(f"{name} {number:,}" for name, number in targets)
        return {
            "Data": ", ".join(data),
            "Network": before,
            "Compressed": f"{after} ({settings.compress})",
            "Removed": listing(self.removed, 200) or "no node",
            "Candidates": f"{self.candidates:,}" + (f" (most on {most})" if most else ""),
            "Unreached": f"no stimulus reaches {listing(self.unreached, 200)}"
            if self.unreached
            else "none: a stimulus reaches every readout",
            "Idle cues": f"no readout is downstream of {listing(self.idle, 200)}"
            if self.idle
            else "none: every cue reaches a readout",
            "Least error": f"{self.least_error} (mse {self.least_mse:.4f}): no Boolean model of"
            " any network fits better",
        }


def _when(times: Sequence[Decimal]) -> str:
    return f"times {listing(times[:-1], 40)} and {times[-1]}" if times[1:] else f"time {times[0]}"


class CheckKeywords(ProblemKeywords, ReadingKeywords, total=False):
    """The keywords of `check`."""


def check(
    network: NetworkSource, data: DataSource, time: Time = None, **keywords: Unpack[CheckKeywords]
) -> Overview:
    """Read a network and its data as `learn` would, and describe them without solving.

    The keywords are those of `read_inputs` and the fields of `Settings`.
    """
    settings, reading = split_settings(keywords)
    inputs = read_inputs(network, data, time, **reading)
    return Overview(inputs, compile_problem(inputs.network, inputs.dataset, settings))

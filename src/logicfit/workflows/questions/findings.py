"""What the results of `evidence` and `front` have in common, in memory and in a folder."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any, ClassVar

from logicfit.formats.common.cells import as_text
from logicfit.formats.common.ledger import file_hash, read_ledger
from logicfit.formats.common.reading import FilePath
from logicfit.formats.common.table import write_rows
from logicfit.formats.common.writing import atomic, reserve_folder, writing
from logicfit.formats.inputs import Inputs
from logicfit.problem.problem import Problem
from logicfit.solving.solve import status_of
from logicfit.values.digests import digest
from logicfit.values.model import Model
from logicfit.workflows.learn.result import plain
from logicfit.workflows.questions.questions import Questions


@dataclass(frozen=True, kw_only=True)
class Findings(ABC):
    """The optimum of a problem, and a table of further optima.

    Attributes:
        status: What is known of the problem's own optimum, as in `Result`.
        stopped: Why the work ended early, such as `time-limit` or `interrupt`.
        best: The optimum or, unless the status is `optimal`, the best model found.
        bound: As in `Result`, and so is `conflict`.
        inputs: What was read. None where a compiled problem was given.
    """

    FILES: ClassVar[tuple[str, ...]]
    """The files that `save` writes: the summary, the table, and then any others."""
    COLUMNS: ClassVar[tuple[str, ...]]
    """The keys of `rows` that make up the table."""

    status: str
    stopped: str | None
    best: Model | None
    bound: int | Decimal
    conflict: tuple[str, ...]
    backend: str
    problem: Problem = field(repr=False)
    inputs: Inputs | None = field(default=None, repr=False)

    @property
    def complete(self) -> bool:
        """Whether every answer is proved."""
        return self.stopped is None

    @abstractmethod
    def rows(self) -> list[dict[str, Any]]:
        """The further optima, in plain values."""

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "status": self.status,
            "complete": self.complete,
            "stopped": self.stopped,
            **figures(self.best),
            "bound": plain(self.bound),
            "penalty": float(self.problem.settings.penalty),
            "backend": self.backend,
            "problem": problem_fingerprint(self.problem),
            **({"conflict": list(self.conflict)} if self.conflict else {}),
        }

    def to_frame(self) -> Any:
        """The table as a pandas frame."""
        import pandas

        return pandas.DataFrame(self.rows(), columns=list(self.COLUMNS))

    def save(self, folder: FilePath) -> list[Path]:
        """Write the files of `--out`, and return their paths."""
        inputs = self.inputs
        paths = reserve_folder(folder, self.FILES, files=inputs.files if inputs else None)
        source = inputs.fingerprint if inputs else problem_fingerprint(self.problem)
        with writing(folder, self.FILES, source):
            self._write(paths)
        return paths

    def _write(self, paths: Sequence[Path]) -> None:
        with atomic(paths[0]) as file:
            print(json.dumps(self.summary()), file=file)
        cells = ([row[key] for key in self.COLUMNS] for row in self.rows())
        texts = ([as_text(c) if isinstance(c, str) else c for c in row] for row in cells)
        write_rows(self.COLUMNS, texts, paths[1])


def common_fields(questions: Questions) -> dict[str, Any]:
    """The fields of `Findings`, from the questions that were asked."""
    problem, (best, proved, bound) = questions.problem, questions.answer(())
    return {
        "status": status_of(best is not None, proved),
        "stopped": questions.stopped,
        "best": questions.model(best) if best else None,
        "bound": problem.reported(bound),
        "conflict": tuple(demand.describe(problem.settings) for demand in questions.conflict),
        "backend": questions.backend.name,
        "problem": problem,
    }


def scores(model: Model | None) -> dict[str, Any]:
    """A model's error, size and mse, in plain values. Each is None if there is no model."""
    if model is None:
        return dict.fromkeys(("error", "size", "mse"))
    return {"error": plain(model.error), "size": plain(model.size), "mse": model.mse}


def figures(model: Model | None) -> dict[str, Any]:
    """The same, with its gates under `best`."""
    return scores(model) | {"best": None if model is None else list(map(str, model))}


def problem_fingerprint(problem: Problem) -> str:
    """The same for the same compressed network, data, and settings that decide the optimum."""
    settings = problem.settings
    return digest(
        Inputs(problem.network, problem.dataset, (), {}).fingerprint,
        (settings.discretization, problem.costs.factor, Fraction(settings.penalty)),
        (problem.candidates, settings.connected, problem.knowledge.max_size),
        *(sorted(map(repr, s)) for s in (settings.require, settings.forbid, settings.constraints)),
    )


def saved_summary(path: Path, problem: Problem) -> dict[str, Any] | None:
    """The summary in a file, if logicfit saved it for this problem and it is unchanged."""
    entry = read_ledger(path.parent).get(path.name)
    if not entry or entry.sha256 != file_hash(path):
        return None
    summary: dict[str, Any] = json.loads(path.read_bytes())
    return summary if summary.get("problem") == problem_fingerprint(problem) else None

"""What a comparison gives back."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from textwrap import indent
from typing import Any

from logicfit.messages import count


@dataclass(frozen=True)
class Fault:
    """Something that a backend is shown to have got wrong.

    Attributes:
        kind: `failed` (it crashed, or logicfit's check refused its answer), `false-optimum`,
            `false-infeasible`, `false-bound`, `lost`, `invalid`, `behaviors`, `lean`, `conflict`
            or `late`.
        witness: The gates of the model that shows it, the experiments of the design, or the
            forced values of the strategy. None where the reason says all.
    """

    backend: str
    kind: str
    reason: str
    witness: tuple[str, ...] | None = None

    def __str__(self) -> str:
        text = f"{self.backend} is wrong: {self.reason}"
        if self.witness is None:
            return text
        return f"{text}\n  witness: {', '.join(self.witness) or '(empty)'}"


@dataclass(frozen=True)
class Outcome:
    """One backend's run.

    Attributes:
        figures: What it found, such as `error`, `size` and `models`. Empty if it failed.
        stopped: Why it ended early: a limit, `interrupt`, `failed`, or None.
    """

    backend: str
    figures: Mapping[str, Any]
    stopped: str | None
    seconds: float

    def __str__(self) -> str:
        parts = [f"{name} {value}" for name, value in self.figures.items() if value is not None]
        if self.stopped:
            parts.append("FAILED" if self.stopped == "failed" else f"STOPPED ({self.stopped})")
        return f"{', '.join(parts)} ({self.seconds:.2f} s)"


@dataclass(frozen=True)
class Comparison:
    """Several backends' runs on one problem, and each fault that was shown."""

    runs: tuple[Outcome, ...]
    faults: tuple[Fault, ...]
    notices: tuple[str, ...] = ()

    @property
    def agree(self) -> bool | None:
        """True if all finished with the same answer, and False if one is wrong.

        None is inconclusive: no fault was found, but a run stopped early.
        """
        if self.faults:
            return False
        return None if any(run.stopped for run in self.runs) else True

    @property
    def culprits(self) -> list[str]:
        """The backends that are wrong."""
        return list(dict.fromkeys(fault.backend for fault in self.faults))

    @property
    def interrupted(self) -> bool:
        """Whether Ctrl-C ended a run. The backends after it were not run."""
        return any(run.stopped == "interrupt" for run in self.runs)

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {
            "agree": self.agree,
            "verdict": {True: "agree", False: "disagree", None: "inconclusive"}[self.agree],
            "culprits": self.culprits,
            "faults": [asdict(fault) for fault in self.faults],
            "runs": [
                {"backend": r.backend, **r.figures, "stopped": r.stopped, "seconds": r.seconds}
                for r in self.runs
            ],
        }

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _lines(self) -> Iterator[str]:
        width = max(len(run.backend) for run in self.runs)
        yield from (f"{run.backend:<{width}}  {run}" for run in self.runs)
        if self.agree:
            yield f"\nAgree: {count(len(self.runs), 'run')} gave the same answer."
        elif self.faults:
            yield "\nDISAGREE"
            yield from (indent(str(fault), "  ") for fault in self.faults)
        else:
            stopped = ", ".join(run.backend for run in self.runs if run.stopped)
            yield f"\nINCONCLUSIVE: {stopped} did not finish. No fault shows in what was found."

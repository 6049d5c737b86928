"""Perturbation data, at one time or over a time course."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from decimal import Decimal
from typing import Any

from logicfit.errors import InputError
from logicfit.values.treatments import EFFECTS, B, Clamps, Treatment

TIME_HEADER = "DA:ALL"
"""The column of the time in the tables that logicfit writes, as in MIDAS."""


@dataclass(frozen=True)
class Setup:
    """What an experiment can apply, and what it measures and when.

    Attributes:
        stimuli: The cues that are named after the one node that they stimulate.
        inhibitors: The cues that are named after the one node that they inhibit.
        treatments: The cues that have names of their own.
        times: The times of a time course, in order. Empty where there is only one time.
    """

    stimuli: tuple[str, ...]
    inhibitors: tuple[str, ...]
    readouts: tuple[str, ...]
    _: KW_ONLY
    treatments: tuple[Treatment, ...] = ()
    times: tuple[Decimal, ...] = ()

    @property
    def cues(self) -> tuple[str, ...]:
        """The stimuli, inhibitors and treatments: the order of the numbers in a condition."""
        return (*self.stimuli, *self.inhibitors, *[one.name for one in self.treatments])

    @property
    def effects(self) -> tuple[Treatment, ...]:
        """Each of `cues` as a treatment, which says what it does."""
        return (
            *(Treatment(name, stimulates=(name,)) for name in self.stimuli),
            *(Treatment(name, inhibits=(name,)) for name in self.inhibitors),
            *self.treatments,
        )

    @property
    def stimulated(self) -> tuple[str, ...]:
        """The nodes that some cue stimulates. They have no rule."""
        return self._targets(self.stimuli, "stimulates")

    @property
    def inhibited(self) -> tuple[str, ...]:
        """The nodes that some cue inhibits."""
        return self._targets(self.inhibitors, "inhibits")

    @property
    def activated(self) -> tuple[str, ...]:
        """The nodes that some treatment activates."""
        return self._targets((), "activates")

    @property
    def nodes(self) -> tuple[str, ...]:
        """The nodes that are perturbed or measured, each once."""
        named = *self.stimulated, *self.inhibited, *self.activated, *self.readouts
        return tuple(dict.fromkeys(named))

    @property
    def steps(self) -> int:
        """The number of times. A *step* is the number of a time, counted from 0."""
        return len(self.times) or 1

    @property
    def headers(self) -> list[str]:
        """The cues' columns: `TR:EGF` and `TR:MEKi`, with the role in full where `i` misleads."""
        names, treatments = {*self.cues, *self.readouts}, [one.name for one in self.treatments]
        return [
            *(
                f"TR:{n}:Stimuli" if n.endswith("i") or n in treatments else f"TR:{n}"
                for n in self.stimuli
            ),
            *(f"TR:{n}:Inhibitors" if f"{n}i" in names else f"TR:{n}i" for n in self.inhibitors),
            *(f"TR:{name}" for name in treatments),
        ]

    def clamps(self, applied: Sequence[B]) -> Clamps[B]:
        """What the cues do to the nodes, given for each of `cues` where it is applied."""
        first = len(self.stimuli) + len(self.inhibitors)
        stimulated = dict(zip(self.stimuli, applied, strict=False))
        inhibited = dict(zip(self.inhibitors, applied[len(self.stimuli) : first], strict=True))
        activated: dict[str, B] = {}
        for treatment, where in zip(self.treatments, applied[first:], strict=True):
            for effect, nodes in zip(EFFECTS, (stimulated, inhibited, activated), strict=True):
                for node in getattr(treatment, effect):
                    nodes[node] = nodes[node] | where if node in nodes else where
        return Clamps(stimulated, inhibited, activated)

    def as_json(self) -> dict[str, Any]:
        """The content of a setup.json: caspo's keys, then any treatments and times."""
        roles = {role: list(getattr(self, role)) for role in ("stimuli", "inhibitors", "readouts")}
        treatments = [
            {"name": one.name, **{effect: list(getattr(one, effect)) for effect in EFFECTS}}
            for one in self.treatments
        ]
        further = {"treatments": treatments, "times": list(map(str, self.times))}
        return roles | {key: value for key, value in further.items() if value}

    def __repr__(self) -> str:
        """Without the fields that are not in use. Saved fingerprints of inputs are hashes of it."""
        shown = (
            f"{k}={v!r}" for k, v in vars(self).items() if v or k not in ("treatments", "times")
        )
        return f"Setup({', '.join(shown)})"

    def _targets(self, plain: tuple[str, ...], effect: str) -> tuple[str, ...]:
        if not self.treatments:
            return plain
        treated = (node for treatment in self.treatments for node in getattr(treatment, effect))
        return tuple(dict.fromkeys([*plain, *treated]))


Condition = tuple[int, ...]
"""For each of a setup's cues, 1 if it is applied and 0 if not."""


@dataclass(frozen=True)
class Dataset:
    """Rows of observations. Replicates are separate rows.

    Attributes:
        conditions: Each row's condition.
        values: Each row's value for each readout, in [0, 1] and as written. None is missing.
        time: The one time that the rows were taken from, if known. None in a time course.
        steps: In a time course, the position of each row's time in `setup.times`.
    """

    setup: Setup
    conditions: tuple[Condition, ...]
    values: tuple[tuple[Decimal | None, ...], ...]
    time: Decimal | None = None
    steps: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        if (self.steps or self.setup.steps > 1) and not (
            len(self.steps) == len(self.conditions)
            and set(self.steps) <= set(range(self.setup.steps))
        ):
            raise InputError(
                "steps must give, for each row of the data set, the position of its time in"
                " setup.times"
            )

    @property
    def observations(self) -> int:
        """The number of values that are not missing."""
        return sum(value is not None for row in self.values for value in row)

    @property
    def row_steps(self) -> tuple[int, ...]:
        """The step of each row, which is 0 throughout where there is one time."""
        return self.steps or (0,) * len(self.conditions)

    def take(self, rows: Iterable[int]) -> Dataset:
        """The data set of these rows, in this order."""
        rows = list(rows)
        return replace(
            self,
            conditions=tuple(self.conditions[row] for row in rows),
            values=tuple(self.values[row] for row in rows),
            steps=tuple(self.steps[row] for row in rows if self.steps),
        )

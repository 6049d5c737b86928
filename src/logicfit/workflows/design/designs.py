"""What `design` gives back. A behavior is named by its position in `Designs.behaviors`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from math import comb
from typing import Any

from logicfit.family.behaviors import Behavior
from logicfit.values.dataset import TIME_HEADER, Condition, Setup
from logicfit.workflows.design.points import Point, Price

Classes = tuple[tuple[int, ...], ...]
"""Equivalence classes of two or more behaviors. No pair within a class is told apart."""


@dataclass(frozen=True)
class Experiment:
    """One condition, measured at one time, and what it tells apart.

    Attributes:
        differences: For each readout, the number of pairs of behaviors that differ on it.
        pairs: The number of pairs that differ on any readout.
        treatments: The named treatments that it applies, beside `stimuli` and `inhibitors`.
        time: When to measure, in a time course.
        point: The same condition and time, as the search holds them.
        price: How many of its cues count as stimuli and how many as inhibitors. In a time course,
            then the step of its time.
    """

    condition: Condition
    stimuli: tuple[str, ...]
    inhibitors: tuple[str, ...]
    differences: Mapping[str, int] = field(compare=False, repr=False)
    pairs: int
    treatments: tuple[str, ...]
    time: Decimal | None
    point: Point = field(repr=False)
    price: Price = field(repr=False)

    def summary(self) -> dict[str, Any]:
        """The experiment as `--json` prints it."""
        return {
            "stimuli": list(self.stimuli),
            "inhibitors": list(self.inhibitors),
            **({"treatments": list(self.treatments)} if self.treatments else {}),
            **({} if self.time is None else {"time": float(self.time)}),
            "pairs": self.pairs,
        }


@dataclass(frozen=True)
class Design:
    """Experiments that are run together.

    Attributes:
        pairs: The number of pairs of behaviors that some experiment tells apart.
        confused: The behaviors that give the same readouts in all the experiments.
    """

    experiments: tuple[Experiment, ...]
    pairs: int
    confused: Classes

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(experiment.condition for experiment in self.experiments)

    @property
    def points(self) -> tuple[Point, ...]:
        return tuple(experiment.point for experiment in self.experiments)

    @property
    def differences(self) -> int:
        """The (pair, readout) differences, summed over the experiments."""
        return sum(sum(experiment.differences.values()) for experiment in self.experiments)

    @cached_property
    def cost(self) -> tuple[int, ...]:
        """What optimal designs minimize, in order.

        Pairs not told apart, experiments, minus the differences, stimuli, inhibitors. In a time
        course, last the sum of the times' steps, so that earlier times are preferred.
        """
        prices = [experiment.price for experiment in self.experiments] or [(0, 0)]
        totals = map(sum, zip(*prices, strict=True))
        return pairs_within(self.confused), len(self.experiments), -self.differences, *totals

    def to_frame(self) -> Any:
        """A pandas frame with a row for each experiment."""
        import pandas

        rows = pandas.DataFrame([experiment.summary() for experiment in self.experiments])
        return rows.map(lambda cell: ", ".join(cell) if isinstance(cell, list) else cell)


@dataclass(frozen=True)
class Designs:
    """The optimal designs, with what is proved about them.

    Attributes:
        status: `optimal` where the designs are proved optimal, `feasible` where a better one may
            exist, `infeasible` where it is proved that there is none, and otherwise `unknown`.
        stopped: Why the search ended early: `time-limit`, `max-designs`, `memory`, `interrupt`, or
            None.
        behaviors: None where the search stopped before they were known.
        inseparable: The behaviors that no allowed experiment tells apart.
        family_complete: `Family.complete` of the models given.
        settings: The limits on the experiments, and the backend.
        fingerprint: `Family.fingerprint` of the models given. None where `behaviors` is.
    """

    designs: tuple[Design, ...]
    status: str
    stopped: str | None
    setup: Setup = field(repr=False)
    behaviors: tuple[Behavior, ...] | None = field(repr=False)
    inseparable: Classes
    family_complete: bool | None
    settings: Mapping[str, Any]
    seconds: Mapping[str, float]
    fingerprint: str | None

    @property
    def complete(self) -> bool:
        """Whether it is proved that these are all the optimal designs for the models given."""
        return self.stopped is None

    @property
    def best(self) -> Design | None:
        """The first design. The others are as good."""
        return self.designs[0] if self.designs else None

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints. It numbers the behaviors from 1."""
        best, behaviors = self.best, self.behaviors
        return {
            "status": self.status,
            "complete": self.complete,
            "stopped": self.stopped,
            "designs": len(self.designs),
            "experiments": best and len(best.experiments),
            "behaviors": None if behaviors is None else len(behaviors),
            "pairs": None if behaviors is None else comb(len(behaviors), 2),
            "separated": best and best.pairs,
            "differences": best and best.differences,
            "stimuli": best and best.cost[3],
            "inhibitors": best and best.cost[4],
            "inseparable": _numbered(self.inseparable),
            "confused": best and _numbered(best.confused),
            "family_complete": self.family_complete,
            "fingerprint": self.fingerprint,
            **self.settings,
            "seconds": dict(self.seconds),
            "best": best and [experiment.summary() for experiment in best.experiments],
        }

    def table(self) -> tuple[list[str], Iterator[list[object]]]:
        """The header and the rows of designs.csv. A row is one experiment of one design."""
        setup = self.setup
        timed = [TIME_HEADER] * bool(setup.times)
        header = ["id", *setup.headers, *timed, *(f"DIF:{n}" for n in setup.readouts), "pairs"]
        return header, (
            [number, *e.condition, *[e.time] * len(timed), *e.differences.values(), e.pairs]
            for number, design in enumerate(self.designs)
            for e in design.experiments
        )

    def to_frame(self) -> Any:
        """The same table as a pandas frame."""
        import pandas

        header, rows = self.table()
        frame = pandas.DataFrame(rows, columns=header)
        return frame.astype({TIME_HEADER: float}) if self.setup.times else frame


def pairs_within(classes: Classes) -> int:
    """The number of pairs that lie inside the classes."""
    return sum(comb(len(members), 2) for members in classes)


def alike(keys: Iterable[object]) -> Classes:
    """The positions of the keys that are equal."""
    classes: dict[object, list[int]] = {}
    for at, key in enumerate(keys):
        classes.setdefault(key, []).append(at)
    return tuple(tuple(members) for members in classes.values() if len(members) > 1)


def _numbered(classes: Classes) -> list[list[int]]:
    return [[at + 1 for at in members] for members in classes]

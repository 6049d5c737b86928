"""What `design` gives back. A behavior is named by its position in `Designs.behaviors`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import comb
from typing import Any

from logicfit.family.behaviors import Behavior
from logicfit.values.dataset import Condition, Setup

Groups = tuple[tuple[int, ...], ...]
"""Sets of two or more behaviors, within each of which no pair is told apart."""


@dataclass(frozen=True)
class Experiment:
    """One condition, and what it tells apart.

    Attributes:
        differences: For each readout, the number of pairs of behaviors that differ on it.
        pairs: The number of pairs that differ on any readout.
    """

    condition: Condition
    stimuli: tuple[str, ...]
    inhibitors: tuple[str, ...]
    differences: Mapping[str, int] = field(compare=False, repr=False)
    pairs: int


@dataclass(frozen=True)
class Design:
    """Experiments that are run together.

    Attributes:
        pairs: The number of pairs of behaviors that some experiment tells apart.
        confused: The behaviors that give the same readouts in all the experiments.
    """

    experiments: tuple[Experiment, ...]
    pairs: int
    confused: Groups

    @property
    def conditions(self) -> tuple[Condition, ...]:
        return tuple(experiment.condition for experiment in self.experiments)

    @property
    def differences(self) -> int:
        """The (pair, readout) differences, summed over the experiments."""
        return sum(sum(experiment.differences.values()) for experiment in self.experiments)

    @property
    def cost(self) -> tuple[int, int, int, int, int]:
        """What optimal designs minimize, in order.

        Pairs not told apart, experiments, minus the differences, stimuli, inhibitors.
        """
        return (
            pairs_within(self.confused),
            len(self.experiments),
            -self.differences,
            sum(len(experiment.stimuli) for experiment in self.experiments),
            sum(len(experiment.inhibitors) for experiment in self.experiments),
        )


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
    """

    designs: tuple[Design, ...]
    status: str
    stopped: str | None
    setup: Setup = field(repr=False)
    behaviors: tuple[Behavior, ...] | None = field(repr=False)
    inseparable: Groups
    family_complete: bool | None
    settings: Mapping[str, Any]
    seconds: Mapping[str, float]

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
            **self.settings,
            "seconds": dict(self.seconds),
            "best": best
            and [
                {"stimuli": list(e.stimuli), "inhibitors": list(e.inhibitors), "pairs": e.pairs}
                for e in best.experiments
            ],
        }


def pairs_within(groups: Groups) -> int:
    """The number of pairs that lie inside the groups."""
    return sum(comb(len(group), 2) for group in groups)


def alike(keys: Iterable[object]) -> Groups:
    """The positions of the keys that are equal."""
    groups: dict[object, list[int]] = {}
    for at, key in enumerate(keys):
        groups.setdefault(key, []).append(at)
    return tuple(tuple(group) for group in groups.values() if len(group) > 1)


def _numbered(groups: Groups) -> list[list[int]]:
    return [[at + 1 for at in group] for group in groups]

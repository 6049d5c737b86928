"""What `control` gives back."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from logicfit.formats.scenarios import Scenario

Strategy = Mapping[str, int]
"""The nodes to force, each on (1) or off (-1)."""


@dataclass(frozen=True)
class Strategies:
    """Subset-minimal strategies, the smallest first. Each works and is minimal even after a stop.

    Attributes:
        stopped: Why the search ended early: `time-limit`, `interrupt`, or None.
        models: How many models were given.
        family_complete: `Family.complete` of those models.
        fingerprint: `Family.fingerprint` of those models.
        settings: The size limit, what may be intervened on, and the backend.
        undriven: The goals that some model has no rule for, and that may not be forced. They stay
            unknown, so there is no strategy. In a cohort, that holds for some of its samples.
        samples: Those of a cohort that have models. Empty for a single family.
        works_in: In a cohort, for each strategy, the samples in whose every model it works.
    """

    strategies: tuple[Strategy, ...]
    stopped: str | None
    scenarios: tuple[Scenario, ...] = field(repr=False)
    models: int
    family_complete: bool | None
    fingerprint: str
    notices: tuple[str, ...]
    settings: Mapping[str, Any]
    seconds: Mapping[str, float]
    undriven: tuple[str, ...] = ()
    samples: tuple[str, ...] = field(default=(), repr=False)
    works_in: tuple[tuple[str, ...], ...] = field(default=(), repr=False)

    @property
    def complete(self) -> bool:
        """Whether it is proved that there is no other strategy for the models given."""
        return self.stopped is None

    @property
    def most(self) -> int:
        """In how many samples of a cohort each strategy works. None works in more."""
        return len(self.works_in[0]) if self.works_in else 0

    def frequencies(self) -> dict[tuple[str, int], float]:
        """For each forced value, the share of the strategies that have it, greatest first."""
        counts = Counter(fact for strategy in self.strategies for fact in strategy.items())
        ranked = sorted(counts, key=lambda fact: (-counts[fact], fact))
        return {fact: counts[fact] / len(self.strategies) for fact in ranked}

    @property
    def nodes(self) -> list[str]:
        """The nodes that some strategy forces."""
        return sorted({node for strategy in self.strategies for node in strategy})

    def to_frame(self) -> Any:
        """A pandas frame with a row for each strategy: for each node 1 (on), -1 (off) or 0.

        For a cohort, the column `works_in` has the samples.
        """
        import pandas

        nodes = self.nodes
        rows = [[strategy.get(node, 0) for node in nodes] for strategy in self.strategies]
        frame = pandas.DataFrame(rows, columns=nodes)
        return frame.assign(works_in=list(self.works_in)) if self.samples else frame

    def summary(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        cohort = {
            "samples": list(self.samples),
            "most": self.most,
            "works_in": list(map(list, self.works_in)),
        }
        return {
            "complete": self.complete,
            "stopped": self.stopped,
            "strategies": len(self.strategies),
            "models": self.models,
            "family_complete": self.family_complete,
            "fingerprint": self.fingerprint,
            "scenarios": len(self.scenarios),
            "constraints": [dict(scenario.constraints) for scenario in self.scenarios],
            "goals": [dict(scenario.goals) for scenario in self.scenarios],
            **self.settings,
            "seconds": dict(self.seconds),
            "undriven": list(self.undriven),
            "notices": list(self.notices),
            "interventions": list(map(dict, self.strategies)),
            **(cohort if self.samples else {}),
        }


@dataclass(frozen=True)
class StrategyCheck:
    """What simulation says about one strategy.

    Attributes:
        failure: The positions of a model and a scenario in which a goal is missed, or None.
        smaller: Where the strategy works, a proper subset of it that works too, or None.
    """

    failure: tuple[int, int] | None
    smaller: Strategy | None

    @property
    def works(self) -> bool:
        """Whether it reaches every goal of every scenario in every model."""
        return self.failure is None

    @property
    def minimal(self) -> bool:
        """Whether it works and no proper subset does."""
        return self.works and self.smaller is None

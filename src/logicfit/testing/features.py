"""What a random problem can have beyond the plain problem of the paper."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace
from decimal import Decimal
from random import Random

from logicfit.compiling.formulation import CHOICES, Formulation
from logicfit.errors import InputError
from logicfit.problem.constraints import Constraint, On
from logicfit.problem.settings import Settings
from logicfit.testing.definitions import Judge
from logicfit.values.dataset import Setup
from logicfit.values.labels import label
from logicfit.values.network import Network, edges_of
from logicfit.values.treatments import EFFECTS, Treatment

FEATURES = (
    *("require", "forbid", "constraints", "max_size", "costs", "penalty"),
    *("treatments", "times", "compression", "formulation"),
)


def random_features(seed: int, among: Collection[str] = FEATURES) -> tuple[str, ...]:
    """Some features. Over many seeds, they come alone, together and not at all."""
    random = Random(f"features {seed}")
    share = random.choice((0, 0.15, 0.3, 0.3, 0.6))
    allowed = valid_features(among)
    return tuple(one for one in FEATURES if random.random() < share and one in allowed)


def valid_features(given: Collection[str]) -> set[str]:
    """The features in a collection, or in a text that joins them by commas."""
    features = set(given.replace(",", " ").split() if isinstance(given, str) else given)
    if unknown := features.difference(FEATURES):
        raise InputError(f"there is no feature {min(unknown)!r}. There are: {', '.join(FEATURES)}")
    return features


class Varying:
    """Adds the chosen features to the parts of one random problem."""

    def __init__(self, seed: int, features: Collection[str]) -> None:
        # A generator of its own, so that a seed with no feature always gives the same problem.
        self.random, self.features = Random(f"varying {seed}"), valid_features(features)

    def setup(self, setup: Setup, names: list[str]) -> Setup:
        """With treatments, which may share targets with each other and with plain cues."""
        random = self.random
        if "treatments" in self.features:
            treatments = []
            for name in "XYZ"[: random.randint(1, 3)]:
                targets: dict[str, list[str]] = {effect: [] for effect in EFFECTS}
                for node in sorted(random.sample(names, random.choice((1, 1, 2)))):
                    upstream = node in names[: len(setup.stimuli) + 1]
                    effects = ["stimulates"] * 3 * upstream + ["inhibits", "activates", "activates"]
                    targets[random.choice(effects)].append(node)
                treatments.append(Treatment(name, *map(tuple, targets.values())))
            setup = replace(setup, treatments=tuple(treatments))
        if "times" in self.features:
            times = (5, 30, 180, 600)[: random.choice((2, 2, 3, 4))]
            setup = replace(setup, times=tuple(map(Decimal, times)))
        return setup

    def settings(self, settings: Settings) -> Settings:
        """With the settings that name no part of the network."""
        random = self.random
        if "times" in self.features:
            delay, connected = random.choice((0, 1, 1, 1, 1, 2, 9)), random.random() < 0.6
            settings = replace(settings, delay=delay, connected=connected)
        if "penalty" in self.features:
            penalty = random.choice(("0.001", "0.05", "0.2", "0.25", "0.5", "1", "1", "3"))
            settings = replace(settings, penalty=Decimal(penalty))
        if "max_size" in self.features:
            settings = replace(settings, max_size=Decimal(random.choice((0, 1, 2, 2, 3, 4, 6))))
        if "compression" in self.features:
            settings = replace(settings, compress="structural", connected=random.random() < 0.6)
        if "formulation" in self.features:
            choices = {part: random.choice(values) for part, values in CHOICES.items()}
            settings = replace(settings, formulation=Formulation(**choices))
        return settings

    def costs(self, network: Network) -> Network:
        """With costs on some edges, either all whole or not."""
        if "costs" not in self.features:
            return network
        costs = self.random.choice((("1", "1", "2", "3"), ("1", "0.5", "0.25", "1.5", "2", "0.1")))
        return replace(
            network, costs={e: Decimal(self.random.choice(costs)) for e in network.edges}
        )

    def knowledge(self, judge: Judge) -> Settings:
        """The judge's settings, with demands on the parts of its network."""
        random = self.random
        gates = [gate for node in judge.network.nodes for gate in judge.candidates(node)]

        def several(feature: str) -> range:
            return range(random.choice((1, 1, 2, 3)) if gates and feature in self.features else 0)

        def gate_or_edge() -> str:
            gate = random.choice(gates)
            return label(gate) if random.random() < 0.4 else str(random.choice(edges_of(gate)))

        def constraint() -> Constraint:
            terms = tuple(
                (
                    random.choice((-2, -1, -1, 1, 1, 3)),
                    gate_or_edge() if random.random() < 0.5 else self._value(judge),
                )
                for _ in range(random.randint(1, 4))
            )
            # A limit that some of the statements together would just keep to.
            return Constraint(terms, sum(w for w, _ in terms if random.random() < 0.5))

        return replace(
            judge.settings,
            require=[gate_or_edge() for _ in several("require")],
            forbid=[gate_or_edge() for _ in several("forbid")],
            constraints=[constraint() for _ in several("constraints")],
        )

    def _value(self, judge: Judge) -> On:
        random, setup = self.random, judge.setup
        cues = setup.stimuli, setup.inhibitors, [one.name for one in setup.treatments]
        stimuli, inhibitors, treatments = ([n for n in c if random.random() < 0.5] for c in cues)
        time = random.choice([None, *setup.times])
        return On(random.choice(judge.network.nodes), stimuli, inhibitors, treatments, time)

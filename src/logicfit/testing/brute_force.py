"""The oracle: a small problem's family, found by trying every model."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import combinations

from logicfit.errors import InputError
from logicfit.problem.compression import compress
from logicfit.problem.settings import Settings
from logicfit.testing.definitions import Judge, Score, longest_delay, redundant
from logicfit.testing.demands import demands_of
from logicfit.testing.experiments import Gates, Table, in_order
from logicfit.values.dataset import Dataset
from logicfit.values.network import Edge, Network

MAX_CHOICES = 1_000_000
_MAX_INPUTS = 12


@dataclass(frozen=True)
class Truth:
    """The right answer to a learning problem.

    Attributes:
        optimum: None if no model meets the demands.
        family: Each model of the family, as its set of gates, with its error and size.
        models: The same for every model that meets the demands.
        unconstrained: The same for every model, whatever the demands.
    """

    optimum: Score | None
    family: dict[Gates, Score]
    models: dict[Gates, Score] = field(repr=False)
    unconstrained: dict[Gates, Score] = field(repr=False)
    judge: Judge = field(repr=False)

    def behaviors(self) -> dict[Table, list[Gates]]:
        """The family's models by truth table."""
        behaviors: dict[Table, list[Gates]] = {}
        for gates in self.family:
            behaviors.setdefault(self.judge.behavior(gates), []).append(gates)
        return behaviors

    def lean(self) -> set[Gates]:
        """The family's models whose predictions for the observations no smaller one makes."""
        predictions = {gates: self.judge.predictions(gates) for gates in self.family}
        largest_first = sorted(self.family, key=self.judge.size, reverse=True)
        least = {predictions[gates]: self.family[gates].size for gates in largest_first}
        return {g for g, score in self.family.items() if score.size == least[predictions[g]]}

    def evidence(self) -> dict[Edge, Score | None]:
        """For each edge of the compressed network, the optimum when it is forbidden, if any."""
        judge = self.judge
        return {
            edge: _best(judge, (s for g, s in self.models.items() if not judge.has(g, edge)))
            for edge in judge.network.edges
        }

    def front(self) -> list[Score]:
        """Each size at which the least error falls, up to the optimum, with that error."""
        front: list[Score] = []
        for score in sorted(set(self.models.values()), key=lambda s: (s.size, s.error)):
            if not front or (score.error < front[-1].error and front[-1] != self.optimum):
                front.append(score)
        return front

    def conflicts(self) -> list[frozenset[str]]:
        """The smallest sets of demands that no model meets. There are none if a model meets all."""
        broken = set(map(self.judge.broken, self.unconstrained))
        demands = sorted(frozenset[str]().union(*broken))
        for number in range(1, len(demands) + 1):
            sets = map(frozenset, combinations(demands, number))
            if unmet := [some for some in sets if all(some & failed for failed in broken)]:
                return unmet
        return []


def oracle(network: Network, dataset: Dataset, settings: Settings) -> Truth:
    """Score every model and keep the family.

    Compression is the one step taken from the engine. With `compress="none"` nothing is.

    Raises:
        InputError: There are more than `MAX_CHOICES` ways to give each node a rule.
    """
    judge = judge_of(network, dataset, settings)
    if (rules := all_rules(judge, MAX_CHOICES)) is None:
        raise InputError(f"the oracle tries at most {MAX_CHOICES:,} models. Use a smaller network")
    acyclic: list[Gates] = [frozenset()]
    for own in rules:
        joined = (gates | rule for gates in acyclic for rule in own)
        acyclic = [gates for gates in joined if in_order(gates) is not None]
    return truth_among(judge, {g: judge.score(g) for g in acyclic if not judge.loose(g)})


def truth_among(judge: Judge, unconstrained: Mapping[Gates, Score]) -> Truth:
    """The answer where these are all the models, before the judge's demands are applied."""
    models = {gates: score for gates, score in unconstrained.items() if not judge.broken(gates)}
    family = {}
    if optimum := _best(judge, models.values()):
        most = judge.limits(optimum)
        family = {g: s for g, s in models.items() if s.size <= most.size and s.error <= most.error}
    return Truth(optimum, family, models, dict(unconstrained), judge)


def _best(judge: Judge, scores: Iterable[Score]) -> Score | None:
    return min(set(scores), key=judge.rank, default=None)


def judge_of(network: Network, dataset: Dataset, settings: Settings) -> Judge:
    """A judge of the models on the compressed network."""
    demands = demands_of(settings, dataset.setup, network.nodes)
    network = compress(
        network,
        dataset.setup,
        settings.compress,
        connected=settings.connected,
        delay=longest_delay(dataset, settings),
        keep={node for demand in demands for node in demand.nodes},
        wanted=[part for demand in demands for part in demand.wanted],
    )
    return Judge(network, dataset, settings)


def all_rules(judge: Judge, most: int) -> list[list[Gates]] | None:
    """For each node, its sets of gates with none redundant. None if they combine past `most`."""
    rules = []
    for node in judge.network.nodes:
        if len(judge.inputs(node)) > _MAX_INPUTS:
            return None
        candidates = judge.candidates(node)
        # Any set of gates of one length is a rule.
        if any(2**n > most for n in Counter(len(gate.inputs) for gate in candidates).values()):
            return None
        own: list[Gates] = [frozenset()]
        for gate in candidates:
            own += [rule | {gate} for rule in own if not any(redundant(g, gate) for g in rule)]
            if len(own) > most:
                return None
        most //= len(own)
        rules.append(own)
    return rules

"""The oracle: a small problem's family, found by trying every model."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, field

from logicfit.errors import InputError
from logicfit.problem.compression import compress
from logicfit.problem.settings import Settings
from logicfit.testing.definitions import Gates, Judge, Score, Table, in_order, redundant
from logicfit.values.dataset import Dataset
from logicfit.values.network import Network

MAX_CHOICES = 1_000_000
_MAX_INPUTS = 12


@dataclass(frozen=True)
class Truth:
    """The right answer to a learning problem.

    Attributes:
        family: Each model of the family, as its set of gates, with its error and size.
        models: The same for every model that there is.
    """

    optimum: Score
    family: dict[Gates, Score]
    models: dict[Gates, Score] = field(repr=False)
    judge: Judge = field(repr=False)

    def behaviors(self) -> dict[Table, list[Gates]]:
        """The family's models by truth table."""
        behaviors: dict[Table, list[Gates]] = {}
        for gates in self.family:
            behaviors.setdefault(self.judge.behavior(gates), []).append(gates)
        return behaviors


def oracle(network: Network, dataset: Dataset, settings: Settings) -> Truth:
    """Score every model and keep the family.

    Compression is the one step taken from the core. With `compress="none"` nothing is.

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
    models = {gates: judge.score(gates) for gates in acyclic if not judge.loose(gates)}
    optimum = min(models.values())
    most = judge.limits(optimum)
    family = {g: s for g, s in models.items() if s.size <= most.size and s.error <= most.error}
    return Truth(optimum, family, models, judge)


def judge_of(network: Network, dataset: Dataset, settings: Settings) -> Judge:
    """A judge of the models on the compressed network."""
    if settings.compress != "none":
        network = compress(network, dataset.setup, settings.compress)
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

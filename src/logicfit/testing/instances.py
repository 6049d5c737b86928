"""Seeded random learning problems: small enough for the oracle, and as awkward as can be."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import asdict, dataclass, replace
from decimal import Decimal
from random import Random
from typing import Any

from logicfit.problem.settings import COMPRESSIONS, DISCRETIZATIONS, Settings
from logicfit.testing.brute_force import Truth, all_rules, judge_of, oracle
from logicfit.testing.definitions import Judge
from logicfit.testing.experiments import Gates, Table, in_order
from logicfit.testing.features import Varying
from logicfit.values.dataset import Dataset, Setup
from logicfit.values.model import Gate, Input
from logicfit.values.network import Edge, Network
from logicfit.workflows.learn.learn import learn
from logicfit.workflows.learn.result import Result

_FACTORS = (1, 2, 3, 10, 10, 100, 100, 100, 1000, 10**5, 10**12)
# Ties, the ends of the range, and values that binary floats round the wrong way.
_AWKWARD = ("0", "1", "0.5", "0.5", "0.25", "0.05", "0.15", "0.29", "0.49", "0.495", "0.505")


@dataclass(frozen=True)
class Instance:
    """One learning problem."""

    network: Network
    dataset: Dataset
    settings: Settings

    def learn(self, **keywords: Any) -> Result:
        """`logicfit.learn` on this problem. Keywords add to the settings or replace them."""
        return learn(self.network, self.dataset, **asdict(self.settings) | keywords)

    def oracle(self) -> Truth:
        """The right answer, by brute force."""
        return oracle(self.network, self.dataset, self.settings)


def random_instance(seed: int, models: int = 2000, features: Collection[str] = ()) -> Instance:
    """The problem with this seed. It has at most `models` models, in the family or not.

    Networks have loops, self-loops, two-signed edges, edges into stimuli, hidden nodes and
    declared gates. Data has replicates, missing values, and stimuli that are inhibited or
    measured. The settings of the plain problem vary, and the models may or may not be connected.

    Args:
        features: Which of `FEATURES` it has too. `random_features(seed)` draws some.
    """
    random, varying = Random(seed), Varying(seed, features)
    names = random.sample("abcdefgh", random.choice((3, 4, 5, 5, 6, 6, 6, 7, 7, 8)))
    setup = varying.setup(_setup(random, names), names)
    settings = varying.settings(_settings(random))
    empty = Dataset(setup, (), ())
    network = Network((), tuple(names))
    for edge in _edges(random, names, setup):
        grown = Network((*network.edges, edge), network.nodes, network.gates)
        if random.random() < 0.1:
            grown = _declaring(random, grown, edge.target)
        judges = Judge(grown, empty, settings), judge_of(grown, empty, settings)
        if all(all_rules(judge, models) for judge in judges):
            network = grown
    # Pure noise mostly leaves the empty model best, so the data follows a lively model.
    judge = Judge(network, empty, settings)
    table = max((judge.behavior(_gold(random, judge)) for _ in range(6)), key=_liveliness)
    settings = varying.knowledge(judge)
    # Where `caspo` compression keeps the named nodes, it can leave more models than before.
    if all_rules(judge_of(network, empty, settings), models) is None:
        settings = replace(settings, compress="none")
    return Instance(varying.costs(network), _dataset(random, setup, table), settings)


def _setup(random: Random, names: list[str]) -> Setup:
    """Stimuli come first among the names and readouts mostly last, with hidden nodes between."""
    stimuli = names[: random.randint(1, min(3, len(names) - 2))]
    others = names[len(stimuli) :]
    inhibitors = random.sample(names if random.random() < 0.35 else others, random.randint(0, 2))
    measurable = names if random.random() < 0.2 else others
    readouts = {names[-1], *random.sample(measurable, random.choice((0, 1, 1, 2, 2)))}
    return Setup(tuple(stimuli), tuple(inhibitors), tuple(sorted(readouts)))


def _settings(random: Random) -> Settings:
    method, factor = random.choice(DISCRETIZATIONS), random.choice(_FACTORS)
    unit = 1 if method in ("binary", "exact") else factor**2
    tolerant = random.random() < 0.75

    def tolerance(*values: str) -> Decimal:
        return Decimal(random.choice(values) if tolerant and random.random() < 0.65 else 0)

    return Settings(
        discretization=method,
        factor=factor,
        length=random.choice((0, 0, 0, 1, 1, 2)),
        fit=tolerance("0.02", "0.1", "0.29", "0.5", "1"),
        fit_abs=tolerance("0.05", "0.3", "1", "2") * unit,
        size=int(tolerance("1", "1", "2", "3", "20")),
        connected=random.random() < 0.3,
        compress=random.choice(COMPRESSIONS) if random.random() < 0.15 else "none",
        presolve=random.random() < 0.8,
    )


def _edges(random: Random, names: list[str], setup: Setup) -> list[Edge]:
    """An input for each node from just before it, and then edges of every kind."""
    first = len(setup.stimuli)
    pairs = [(random.choice(names[:at][-2:]), names[at]) for at in range(first, len(names))]
    for _ in range(random.randint(len(names), 3 * len(names))):
        kind = random.random()
        if kind < 0.2:
            pairs.append(random.choice(pairs)[::-1])
        else:
            pairs.append((random.choice(names), random.choice(names[first:])))
    if random.random() < 0.3:
        # One node gets its inputs early, so that it has many before the network is full.
        hub = random.choice(names[-2:])
        pairs[len(names) - first :] = sorted(pairs[len(names) - first :], key=lambda p: p[1] != hub)
    both = random.choice((0, 0.1, 0.1, 0.5))
    return [
        Edge(source, sign, target)
        for source, target in pairs
        for sign in ((1, -1) if random.random() < both else [random.choice((1, 1, -1))])
    ]


def _declaring(random: Random, network: Network, target: str) -> Network:
    signs = {source: sign for source, sign, other in network.edges if other == target}
    if len(signs) < 2:
        return network
    sources = sorted(random.sample(sorted(signs), random.randint(2, len(signs))))
    if target in sources:
        return network
    gate = Gate(target, tuple(Input(source, signs[source]) for source in sources))
    return Network(network.edges, network.nodes, (*network.gates, gate))


def _gold(random: Random, judge: Judge) -> Gates:
    gates: Gates = frozenset()
    for node in random.sample(judge.network.nodes, len(judge.network.nodes)):
        candidates = judge.candidates(node)
        for gate in random.sample(candidates, min(len(candidates), random.randint(1, 2))):
            if in_order(gates | {gate}) is not None:
                gates |= {gate}
    return gates


def _liveliness(table: Table) -> tuple[int, int]:
    """How many readouts differ, and how few of them are on in a plain half or in all conditions."""
    return len(set(filter(None, table))), sum(len(on).bit_count() for on in table)


def _dataset(random: Random, setup: Setup, table: Table) -> Dataset:
    places = random.choice((1, 2, 2, 3, 20))
    noise, missing = random.choice((0, 0.1, 0.3, 0.6)), random.choice((0, 0.1, 0.3))

    def observe(on: bool, required: bool) -> Decimal | None:
        if random.random() < missing and not required:
            return None
        if random.random() >= noise:
            gap = random.randrange(10**places // 2) if noise else 0
            return Decimal(10**places - gap if on else gap).scaleb(-places)
        if random.random() < 0.5:
            return Decimal(random.choice(_AWKWARD))
        return Decimal(random.randint(0, 10**places)).scaleb(-places)

    shares = [0.6] * len(setup.stimuli) + [0.3] * (len(setup.cues) - len(setup.stimuli))
    conditions, values, steps, width = [], [], [], len(setup.readouts)
    for row in range(random.choice((1, 3, 5, 6, 8, 10, 12, 16))):
        condition = tuple(int(random.random() < share) for share in shares)
        number = int("".join(map(str, condition)), 2)
        for step in range(setup.steps):
            # Only the first condition of a time course is sure to be measured at every time.
            if row == 0 or not setup.times or random.random() < 0.8:
                predicted = table[step * width : (step + 1) * width]
                values.append(tuple(observe(number in on, row == 0) for on in predicted))
                conditions.append(condition)
                steps.append(step)
    if not setup.times:
        return Dataset(setup, tuple(conditions), tuple(values))
    course = Dataset(setup, tuple(conditions), tuple(values), steps=tuple(steps))
    # In the order of time, which is how a file is read.
    return course.take(sorted(range(len(steps)), key=steps.__getitem__))

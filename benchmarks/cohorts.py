"""Measure the false positives and the power of the test between groups, on generated cohorts.

Each cohort has a network and a gold model of its own, and two groups of equal size. Every sample
lacks one random gate of the gold model, so samples differ within the groups too. In a cohort with a
planted difference, one group also lacks the rule of one readout. docs/cohorts.md has the figures.
"""

import argparse
from dataclasses import replace
from decimal import Decimal
from random import Random

from logicfit import Dataset, Model
from logicfit.values.simulation import Plate
from logicfit.workflows.cohort.cohort import cohort
from logicfit_compare import generate


def simulated(model: Model, design: Dataset, noise: float, random: Random) -> Dataset:
    """The model's predictions for the design's conditions, with Gaussian noise, cut to [0, 1]."""
    vectors = Plate(design.setup, design.conditions).values(model)

    def observe(readout: str, row: int) -> Decimal:
        value = random.gauss(vectors.get(readout, 0) >> row & 1, noise)
        return Decimal(f"{min(1, max(0, value)):.2f}")

    rows = range(len(design.conditions))
    values = tuple(tuple(observe(name, row) for name in design.setup.readouts) for row in rows)
    return replace(design, values=values)


def trial(seed: int, planted: bool, size: int, nodes: int, noise: float) -> bool:
    """Whether the test reports the planted difference or, with none planted, any difference."""
    random, made = Random(seed), generate(nodes=nodes, noise=0, seed=seed)
    gold, design = sorted(made.gold), made.dataset
    columns = zip(design.setup.readouts, zip(*design.values, strict=True), strict=True)
    silenced = random.choice([readout for readout, values in columns if any(values)])
    data, groups = {}, {}
    for number in range(2 * size):
        name, second = str(number), number >= size
        lost = {random.choice(gold)}
        lost.update(gate for gate in gold if planted and second and gate.target == silenced)
        data[name] = simulated(Model(frozenset(gold) - lost), design, noise, random)
        groups[name] = "second" if second else "first"
    found = cohort(made.network, data, groups=groups, evidence=False, jobs=1, seed=seed)
    assert found.comparison
    differing = [test.edge for test in found.comparison.edges if test.differs]
    return any(edge.target == silenced for edge in differing) if planted else bool(differing)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=100, help="cohorts of each kind")
    parser.add_argument("--size", type=int, default=10, help="samples in each group")
    parser.add_argument("--nodes", type=int, default=12)
    parser.add_argument("--noise", type=float, default=0.3)
    args = parser.parse_args()
    for kind, words in (False, "no difference: one reported"), (True, "planted: found"):
        hits = sum(
            trial(seed, kind, args.size, args.nodes, args.noise) for seed in range(args.runs)
        )
        print(f"{words} in {hits} of {args.runs} runs", flush=True)

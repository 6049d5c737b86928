"""Small cohorts for tests."""

from dataclasses import replace
from decimal import Decimal
from random import Random

from logicfit.testing import random_instance
from logicfit.testing.features import random_features

NETWORK = [("a", 1, "x"), ("b", 1, "x"), ("a", 1, "y"), ("x", 1, "y")]
"""Both stimuli may drive x, and y may follow a or x."""


def write_cohort(folder, samples):
    """Write the network, and data in which each sample's x and y are functions of a and b."""
    (folder / "pkn.sif").write_text("".join(f"{u}\t{sign}\t{v}\n" for u, sign, v in NETWORK))
    lines = ["ID:CellLine,TR:a,TR:b,DA:ALL,DV:x,DV:y"]
    for name, respond in samples.items():
        for a, b in (0, 0), (0, 1), (1, 0), (1, 1):
            lines.append(",".join(map(str, [f'"{name}"', a, b, 10, *respond(a, b)])))
    (folder / "data.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    return folder / "pkn.sif", folder / "data.csv"


def follows_a(a, b):
    return a, a


def follows_b(a, b):
    return 0.8 * b, a


def random_cohort(seed, samples, models):
    """Instances on one random network, with some values changed or missing in each."""
    first, random = random_instance(seed, models, random_features(seed)), Random(seed)

    def changed(value):
        if value is None or random.random() < 0.6:
            return value
        return random.choice([1 - value, Decimal("0.5"), Decimal("0.125"), Decimal(1)])

    def another():
        values = tuple(tuple(map(changed, row)) for row in first.dataset.values)
        return replace(first, dataset=replace(first.dataset, values=values))

    return {f"s{number}": another() for number in range(samples)}
